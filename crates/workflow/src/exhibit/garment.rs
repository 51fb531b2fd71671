//! A draped garment with the fragments that lie on it.

use std::sync::Arc;

use selvedge_formats::scan::Node;
use selvedge_formats::scan::show::{self, Key, Part};
use selvedge_pattern::Standing;
use selvedge_project::Id;
use selvedge_project::records::{Drape, Fragment, Reconstruction};

use super::fragments::{self, Layer};
use super::pictures::Quality;
use super::shapes::{NAMES, STAGES, Stages};
use super::{Contents, Staging, Variant, cloth};
use crate::chart::Chart;
use crate::laying::{Dressing, Laid};
use crate::{Result, Work, derived, evidence, wording};

#[derive(Default)]
pub(super) struct Dressed {
    /// The cloth, and then each fragment.
    pub parts: Vec<Part>,
    /// For each part after the first: which it is, and how well its place is known.
    pub fragments: Vec<(Id<Fragment>, Standing)>,
    pub variants: Vec<show::Variant>,
}

pub(crate) fn dressing(work: &Work, rival: Id<Reconstruction>) -> Result<Arc<Dressing>> {
    work.cache.get_or_make(&Dressing::key(&work.snapshot, rival), || Dressing::of(work, rival))
}

/// Those of the laid fragments that are wanted, and lie on the drape.
pub(super) fn laid<'a>(
    work: &Work,
    stored: &Drape,
    dressing: &'a Dressing,
    contents: &Contents,
) -> Result<Vec<&'a Laid>> {
    let chart = Chart::of(work, stored)?;
    for &id in &dressing.lapsed {
        let name = &work.get(work.get(id)?.fragment)?.name;
        work.warn(name, "it has changed since it was laid on the garment, and is not shown there. Lay it again");
    }
    let is_on = |one: &Laid| {
        one.parts.iter().any(|on| !on.triangles.is_empty() && chart.piece(one.garment, on.piece).is_some())
    };
    Ok(dressing.laid.iter().filter(|one| is_on(one) && !contents.left_off.contains(&one.fragment.fragment())).collect())
}

/// `others` are the nodes that share the budget of pixels with it.
pub(super) fn dressed(
    work: &Work,
    (stored, name): (&Drape, &str),
    laid: &[&Laid],
    staging: &Staging,
    others: &[Node],
    drawn_per_metre: Option<u32>,
) -> Result<(Dressed, Quality)> {
    let (chart, variants) = (Chart::of(work, stored)?, staging.variants());
    let pieces = cloth::pieces(work, stored, &chart)?;
    let carried = pieces.iter().filter(|_| !laid.is_empty() && variants.contains(&Variant::Reconstructed));
    let sizes = laid.iter().copied().map(fragments::picture_size).chain(carried.map(cloth::Piece::picture_size));
    let quality = Quality { drawn_per_metre, ..Quality::within(staging, sizes.collect(), others) };
    let stages = staging.is_animated().then(|| Stages::of(work, stored, &chart)).transpose()?;
    let names =
        |count: usize| NAMES[..count].iter().filter(|_| stages.is_some()).map(|&name| name.to_owned()).collect();

    let layers_of = |work: &Work, laid: &&Laid| {
        let mut layers = fragments::layers(work, &chart, laid, &variants, quality)?;
        stages.iter().for_each(|stages| stages.shape_fragment(&mut layers, laid.fragment.size()));
        Ok(layers)
    };
    let layered = work.each("Laying the fragments", laid, layers_of)?;
    let layered: Vec<_> = laid
        .iter()
        .copied()
        .zip(layered)
        .filter_map(|(laid, own)| Some((laid, own.filter(|own| !own.is_empty())?)))
        .collect();
    work.progress.report("Weaving the cloth", 0.0)?;
    let mut surfaces = cloth::surfaces(work, (stored, &chart), &pieces, &variants, quality)?;
    for (surface, piece) in surfaces.iter_mut().zip(&pieces) {
        surface.shapes = stages.as_ref().map(|stages| stages.of_piece(piece.charted, surface)).unwrap_or_default();
    }

    let covered = layered.iter().map(|(_, layers)| layers[0].surface.mesh.area()).sum::<f64>() / chart.cloth.area();
    let mut dressed = Dressed {
        parts: vec![Part { name: name.to_owned(), surfaces, shape_names: names(STAGES), ..Part::default() }],
        fragments: layered.iter().map(|(laid, _)| (laid.fragment.fragment(), laid.evidence.standing)).collect(),
        variants: variants.iter().map(|&variant| described(variant, &pieces, &layered, covered)).collect(),
    };
    dressed.parts.extend(layered.into_iter().map(|(laid, layers)| {
        let name = match laid.evidence.standing {
            Standing::Surviving => laid.name.clone(),
            doubt => format!("{} (place {})", laid.name, doubt.word()),
        };
        let name = name + &work.snapshot.get(laid.fragment.capture).map(derived::marks).unwrap_or_default();
        let surfaces = layers.into_iter().map(|layer| layer.surface).collect();
        Part { name, surfaces, shape_names: names(NAMES.len()), ..Part::default() }
    }));
    Ok((dressed, quality))
}

/// `covered` is the share of the cloth that the fragments lie on.
fn described(
    variant: Variant,
    pieces: &[cloth::Piece],
    layered: &[(&Laid, Vec<Layer>)],
    covered: f64,
) -> show::Variant {
    let key = |colour, meaning: &str| Key { colour, meaning: meaning.to_owned() };
    let share = if covered < 0.01 {
        "under 1%".to_owned()
    } else {
        wording::percent((100.0 * covered.min(1.0)).round() / 100.0)
    };
    let doubt = doubt_of_places(layered.iter().map(|(laid, _)| laid.evidence.standing).collect());
    let (caption, legend) = match variant {
        Variant::AsFound | Variant::Reconstructed if layered.is_empty() => {
            ("This garment is a reconstruction. None of the cloth that is shown on it survives.".to_owned(), Vec::new())
        }
        Variant::AsFound => (
            format!(
                "The fragments are the cloth that survives, and cover {share} of the garment.{doubt} The plain, paler cloth stands in for what is lost."
            ),
            pieces.first().map(|piece| key(evidence::mount(piece.colour), "Lost cloth")).into_iter().collect(),
        ),
        Variant::Reconstructed => (
            format!(
                "How it may have looked. The fragments cover {share} of it: all the rest is reconstruction.{doubt}"
            ),
            Vec::new(),
        ),
        Variant::Evidence => {
            let fills = || layered.iter().flat_map(|(_, layers)| layers).filter_map(|layer| layer.fill);
            let surviving =
                Standing::ALL.into_iter().filter(|&one| layered.iter().any(|(laid, _)| laid.evidence.standing == one));
            let lost = Standing::ALL
                .into_iter()
                .filter(|&one| pieces.iter().map(|piece| piece.standing).chain(fills()).any(|other| other == one));
            let surviving =
                surviving.map(|one| key(evidence::colour(one), &format!("Survives; place {}", sureness(one))));
            let lost = lost.map(|one| key(evidence::pale(one), &format!("Lost; form {}", sureness(one))));
            (
                "Strong colours are cloth that survives, and pale ones cloth that is lost.".to_owned(),
                surviving.chain(lost).collect(),
            )
        }
    };
    show::Variant { name: variant.name().to_owned(), caption, legend }
}

/// A sentence on the least certain of the fragments' places, unless all are known.
fn doubt_of_places(places: Vec<Standing>) -> String {
    let worst = [Standing::Conjectured, Standing::Inferred].into_iter().find(|standing| places.contains(standing));
    let Some(worst) = worst else { return String::new() };
    match places.iter().filter(|&&place| place == worst).count() {
        all if all == places.len() => format!(" Where they lie is {}.", worst.word()),
        1 => format!(" Where one of them lies is {}.", worst.word()),
        some => format!(" Where {} of them lie is {}.", wording::grouped(some), worst.word()),
    }
}

/// Of a place or a form, which is known and does not itself survive.
pub(super) fn sureness(standing: Standing) -> &'static str {
    if standing == Standing::Surviving { "known" } else { standing.word() }
}
