//! Each rival: how it looks, its pattern, and the evidence that it rests on.

use selvedge_formats::dossier::{Block, Figure, Table};
use selvedge_pattern::{Draft, Evidence, Standing};
use selvedge_project::Id;
use selvedge_project::records::{Garment, Reconstruction};

use super::{capitalised, facts, patterns, plate, private};
use crate::exhibit::{self, Contents, Disclosure, Variant};
use crate::laying::Laid;
use crate::{Result, Work, drape, evidence, outfit, still, support, wording};

// The heights of pictures: each is 220 to 290 pixels an inch on a printed page.
const COVER_PX: u32 = 1200;
const WHOLE_WIDTH_PX: u32 = 800;
const HALF_WIDTH_PX: u32 = 560;

/// `None` until it is draped.
pub fn frontispiece(work: &Work, rival: Id<Reconstruction>) -> Result<Option<Figure>> {
    let Some((_, stored)) = drape::of(&work.snapshot, rival) else { return Ok(None) };
    let doubt = drape::mark_of(work, stored).map(|mark| format!(" The drape is {mark}.")).unwrap_or_default();
    let views = still::of_garment(work, &Contents::of_reconstruction(rival), None, &[still::THREE_QUARTER], COVER_PX)?;
    let caption = format!("Reconstruction: {}. {}{doubt}", work.get(rival)?.name, views.variant.caption);
    plate::figure(&views.picture, caption).map(Some)
}

pub fn blocks(work: &Work, disclosure: Disclosure) -> Result<Vec<Block>> {
    let (rivals, mut blocks): (Vec<_>, _) = (work.snapshot.all::<Reconstruction>().collect(), Vec::new());
    for (done, &(id, rival)) in rivals.iter().enumerate() {
        work.progress.report("Picturing the reconstructions", done as f32 / rivals.len() as f32)?;
        let (outfit, dressing) = (outfit::of(&work.snapshot, id)?.1, exhibit::dressing(work, id)?);
        if outfit.garments.is_empty() {
            continue;
        }
        blocks.extend([Block::Heading(rival.name.clone()), Block::Paragraph(private(&rival.notes, disclosure.notes))]);
        blocks.extend(views(work, id, !dressing.laid.is_empty())?);
        for (index, garment) in outfit.garments.iter().enumerate() {
            let draft = outfit::draft(work, garment)?;
            let figure = Block::Figures(patterns::figure(work, outfit, index, &dressing)?.into_iter().collect());
            blocks.extend([
                Block::Together(vec![figure, key_to_pattern()]),
                Block::Paragraph(draft.description().to_owned()),
            ]);
            blocks.push(cloth(garment, &draft, support::name(&outfit.support)));
            blocks.push(Block::Cautions(garment.doubts.iter().map(|doubt| capitalised(doubt)).collect()));
            blocks.extend([
                laid(&draft, dressing.laid.iter().filter(|laid| laid.garment == index)),
                dimensions(&draft),
                pieces(&draft),
            ]);
        }
        let lapsed = wording::count(dressing.lapsed.len(), "fragment");
        blocks.extend(
            (!dressing.lapsed.is_empty())
                .then(|| Block::Cautions(vec![format!("Not shown, as out of date: {lapsed}.")])),
        );
    }
    Ok(blocks)
}

fn key_to_pattern() -> Block {
    Block::Key(Standing::ALL.map(|standing| (capitalised(standing.word()), evidence::pale(standing))).into())
}

fn views(work: &Work, rival: Id<Reconstruction>, has_fragments: bool) -> Result<Vec<Block>> {
    let Some((_, stored)) = drape::of(&work.snapshot, rival) else {
        return Ok(vec![Block::Remark("It has not been draped.".into())]);
    };
    let view = |variant, directions: &[_], height| {
        still::of_garment(work, &Contents::of_reconstruction(rival), Some(variant), directions, height)
    };
    let (all_round, both_sides) = ([still::FRONT, still::SIDE, still::BACK], [still::FRONT, still::BACK]);
    let found = view(Variant::AsFound, &all_round, WHOLE_WIDTH_PX)?;
    let caption = if has_fragments { found.variant.caption.as_str() } else { "No fragment is laid on it." };
    let mut others = Vec::new();
    if has_fragments {
        let whole = view(Variant::Reconstructed, &both_sides, HALF_WIDTH_PX)?;
        others.push(plate::figure(&whole.picture, "As it may have looked. Much of this is not evidence.")?);
    }
    let known = view(Variant::Evidence, &both_sides, if has_fragments { HALF_WIDTH_PX } else { WHOLE_WIDTH_PX })?;
    others.push(plate::figure(&known.picture, "How well each part is known.")?);
    let key = known.variant.legend.into_iter().map(|key| (key.meaning, key.colour));
    Ok(vec![
        Block::Figures(vec![plate::figure(&found.picture, caption)?]),
        Block::Together(vec![Block::Figures(others), Block::Key(key.collect())]),
        Block::Cautions(
            drape::mark_of(work, stored).map(|mark| format!("This drape is {mark}.")).into_iter().collect(),
        ),
    ])
}

fn cloth(garment: &Garment, draft: &Draft, support: &str) -> Block {
    let (fabric, pattern) = (&garment.fabric, draft.pattern());
    let cut =
        [wording::count(pattern.pieces.len(), "piece"), wording::count(pattern.seams.len(), "seam")].join(" and ");
    facts([
        ("Garment", garment.name.clone()),
        ("Cut", format!("{cut}, from {} m² of cloth", wording::figure(pattern.area()))),
        ("Fabric", format!("{}, {} g/m²", capitalised(&fabric.name), wording::figure(1000.0 * fabric.mass_kg_m2))),
        ("Its figures", capitalised(&fabric.source)),
        ("Shown on", support.to_owned()),
    ])
}

fn grounds(evidence: &Evidence) -> [String; 2] {
    [capitalised(evidence.standing.word()), capitalised(&evidence.source)]
}

fn laid<'a>(draft: &Draft, all: impl Iterator<Item = &'a Laid>) -> Block {
    let row = |laid: &Laid| {
        let pieces = laid
            .parts
            .iter()
            .filter(|part| !part.triangles.is_empty())
            .filter_map(|part| draft.pattern().piece(part.piece));
        let mut names: Vec<_> = pieces.map(|piece| piece.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let [standing, source] = grounds(&laid.evidence);
        vec![laid.name.clone(), names.join(", "), standing, source, capitalised(&laid.objections().join("; "))]
    };
    Block::Table(Table::new(["Fragments", "Lying on", "Their place is", "Grounds", "Against it"], merged(all.map(row))))
}

/// Rows that differ only in their first cell become one.
fn merged(rows: impl Iterator<Item = Vec<String>>) -> Vec<Vec<String>> {
    let mut merged: Vec<Vec<String>> = Vec::new();
    for row in rows {
        match merged.iter_mut().find(|other| other[1..] == row[1..]) {
            Some(other) => other[0] = format!("{}; {}", other[0], row[0]),
            None => merged.push(row),
        }
    }
    merged
}

fn dimensions(draft: &Draft) -> Block {
    let rows = draft.dimensions().iter().map(|dimension| {
        let name = if dimension.label.is_empty() { &dimension.name } else { &dimension.label };
        let value = format!("{}\u{a0}{}", wording::figure(dimension.value), outfit::unit_of(draft, dimension));
        [[name.clone(), value], grounds(&dimension.evidence())].concat()
    });
    Block::Table(Table::new(["Dimension", "Value", "Standing", "Grounds"], rows))
}

fn pieces(draft: &Draft) -> Block {
    let row = |name: &str, kind: &str, evidence| [[name.to_owned(), kind.to_owned()], grounds(evidence)].concat();
    let pieces = draft.pattern().pieces.iter().map(|piece| row(&piece.name, "Pieces", &piece.evidence));
    let seams = draft.pattern().seams.iter().map(|seam| match seam.name.is_empty() {
        true => row(&seam.label(), "Seams", &seam.evidence),
        false => row(&seam.name, "Seams", &seam.evidence),
    });
    Block::Table(Table::new(["Parts of the cut", "Kind", "Standing", "Grounds"], merged(pieces.chain(seams))))
}
