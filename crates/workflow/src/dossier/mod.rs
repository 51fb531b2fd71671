//! The whole project as one document: what was found, how it was joined, restored and reconstructed, how the rivals
//! were weighed, and who decided what.

mod answers;
mod catalogue;
mod decisions;
mod evaluation;
mod joins;
mod patterns;
mod plate;
mod reconstructions;
mod restorations;

use std::path::Path;

use selvedge_formats::dossier::{self, Block, Dossier, Section};
use selvedge_project::Entry;
use selvedge_project::records::{Find, Fragment, Reconstruction};

use crate::evaluate::Assessment;
use crate::exhibit::{self, Disclosure};
use crate::wording::capitalised;
use crate::{Result, Work, drape, wording};

pub fn write(work: &Work, path: &Path, journal: &[Entry], disclosure: Disclosure) -> Result<()> {
    let assessment = Assessment::of(&work.snapshot);
    let sections = [
        ("Catalogue", catalogue::blocks(work, disclosure)?),
        ("Joins", joins::blocks(work, disclosure)?),
        ("Restorations", restorations::blocks(work)?),
        ("Reconstructions", reconstructions::blocks(work, disclosure)?),
        ("Evaluation", assessment.iter().flat_map(evaluation::blocks).collect()),
        (
            "Matrices, grades and measures",
            assessment.as_ref().map_or(Ok(Vec::new()), |one| answers::blocks(work, one))?,
        ),
        ("Record of decisions", decisions::blocks(journal, disclosure)),
    ];
    let title = Some(exhibit::label(&work.snapshot, None).title).filter(|title| !title.is_empty());
    let dossier = Dossier {
        title: title.unwrap_or("Untitled find".into()),
        cover: cover(work, assessment.as_ref(), disclosure)?,
        sections: sections.map(|(title, blocks)| Section { title, blocks }).into(),
        colophon: colophon(journal, disclosure),
    };
    work.progress.report("Writing", 1.0)?;
    Ok(dossier::write(path, &dossier)?)
}

fn cover(work: &Work, assessment: Option<&Assessment>, disclosure: Disclosure) -> Result<Vec<Block>> {
    let (snapshot, label) = (&work.snapshot, exhibit::label(&work.snapshot, None));
    let rivals: Vec<_> = snapshot.all::<Reconstruction>().map(|(id, _)| id).collect();
    let ranked = assessment.filter(|one| one.evaluation.ranking.len() > 1);
    let leader = ranked.and_then(|one| rivals.get(one.evaluation.ranking[0].alternative));
    let shown = leader.or_else(|| rivals.iter().find(|&&rival| drape::of(snapshot, rival).is_some()));
    let frontispiece = shown.map(|&rival| reconstructions::frontispiece(work, rival)).transpose()?;
    let counts = [(snapshot.all::<Fragment>().count(), "fragment"), (rivals.len(), "reconstruction")];
    let counts =
        Vec::from_iter(counts.into_iter().filter(|one| one.0 > 0).map(|(number, noun)| wording::count(number, noun)));
    let notes =
        snapshot.all::<Find>().next().map(|(_, find)| private(&find.notes, disclosure.notes)).unwrap_or_default();

    let mut blocks =
        vec![Block::Paragraph(label.caption), Block::Figures(frontispiece.into_iter().flatten().collect())];
    blocks.extend(ranked.map(Assessment::verdict).map(|verdict| Block::Finding(verdict.headline, verdict.grounds)));
    blocks.push(facts([
        ("Subject", counts.join(" and ")),
        ("Credit", label.credit),
        ("Licence", label.licence),
        ("Notes", notes),
    ]));
    Ok(blocks)
}

fn colophon(journal: &[Entry], Disclosure { findspots, notes }: Disclosure) -> String {
    let state = journal
        .last()
        .map(|last| format!(", as it stood at step {} on {}", last.number, last.time.strftime("%-d %B %Y")));
    let withheld = match (findspots, notes) {
        (false, false) => " Findspots and private notes are withheld.",
        (false, true) => " Findspots are withheld.",
        (true, false) => " Private notes are withheld.",
        (true, true) => "",
    };
    format!(
        "Written by Selvedge {} from the project{}.{withheld}",
        env!("CARGO_PKG_VERSION"),
        state.unwrap_or_default()
    )
}

fn private(text: &str, is_disclosed: bool) -> String {
    if is_disclosed { text.to_owned() } else { String::new() }
}

fn facts<const N: usize>(all: [(&str, String); N]) -> Block {
    Block::Facts(all.map(|(name, value)| (name.to_owned(), value)).into())
}
