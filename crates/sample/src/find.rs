//! A find: the surviving pieces of some cloths, and the truth about them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use selvedge_geometry::Progress;
use selvedge_geometry::polygon::encloses;

use crate::noise::{Dice, Noise};
use crate::options::within;
use crate::tearing::Torn;
use crate::{Cloth, ClothOptions, FindOptions, Piece, SampleError, Side};

/// Two pieces that were neighbours. The seam may be very short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    /// The lower of the two pieces' numbers.
    pub a: usize,
    pub b: usize,
    /// The length of the tear between them.
    pub seam_m: f64,
    /// The mean width of what wear has taken, between the tips of the loose threads.
    pub gap_m: f64,
}

pub struct Find {
    pub cloths: Vec<Arc<Cloth>>,
    /// In an order that gives nothing away.
    pub pieces: Vec<Piece>,
    /// In the order of their pieces.
    pub joins: Vec<Join>,
}

impl Find {
    pub fn new(options: &FindOptions, progress: &Progress) -> Result<Self, SampleError> {
        options.check()?;
        let mut dice = Noise::new(options.seed).dice();
        let (mut cloths, mut ringed) = (Vec::new(), Vec::new());
        for (label, recipe) in options.cloths.iter().enumerate() {
            let count = options.torn_from(label);
            let cloth = Arc::new(weave(recipe, count, options, &mut dice.noise().dice())?);
            let torn = Torn::new(&cloth, count, &options.tearing, &mut dice.noise().dice(), progress)?;
            let mut kept: Vec<_> = (0..torn.rings.len()).collect();
            dice.0.shuffle(&mut kept);
            let holds = |index: usize, place| encloses(&torn.outline(index), place);
            kept.sort_by_cached_key(|&index| options.lost_at.iter().rev().rposition(|place| holds(index, place)));
            for index in kept.into_iter().take(options.surviving_of(label)) {
                let [least, most] = options.px_per_cm;
                let piece =
                    Piece::new(cloth.clone(), torn.outline(index), &options.wear, dice.scale(least, most), &mut dice);
                let side = if dice.chance(options.face_down) { Side::Back } else { Side::Front };
                let turn = dice.within(options.askew_deg.to_radians());
                ringed.push((Piece { cloth: label, side, turn, ..piece }, torn.rings[index].clone()));
            }
            cloths.push(cloth);
        }
        dice.0.shuffle(&mut ringed);
        let (pieces, rings): (Vec<_>, Vec<_>) = ringed.into_iter().unzip();
        Ok(Self { cloths, joins: joins(&pieces, &rings), pieces })
    }
}

/// A cloth to be torn into `count` pieces.
fn weave(recipe: &ClothOptions, count: usize, options: &FindOptions, dice: &mut Dice) -> Result<Cloth, SampleError> {
    let size_m = recipe.size_for(options.piece_size_m.powi(2) * count as f64, dice.scale(0.7, 1.6));
    let piece_cm = 100.0 * (size_m.product() / count as f64).sqrt();
    within("a fragment's width in centimetres", piece_cm, 0.1..=200.0)?;
    within("a cloth's length over its width", size_m.max() / size_m.min().max(0.0), 1.0..=20.0)?;
    for px_per_cm in options.px_per_cm {
        within("a fragment's width in pixels", (piece_cm * px_per_cm).round(), 24.0..=3000.0)?;
    }
    Ok(Cloth::new(recipe, size_m, piece_cm / 100.0, 0.01 / options.px_per_cm[1], dice))
}

fn joins(pieces: &[Piece], rings: &[Vec<u32>]) -> Vec<Join> {
    // A step that two pieces share sorts next to itself.
    let mut steps = Vec::new();
    for (index, (piece, ring)) in pieces.iter().zip(rings).enumerate() {
        let pairs = ring.iter().zip(ring.iter().cycle().skip(1)).zip(0_u32..);
        steps.extend(
            pairs.map(|((&from, &to), at)| ([piece.cloth as u32, from.min(to), from.max(to)], index as u32, at)),
        );
    }
    steps.par_sort_unstable();
    let mut seams = BTreeMap::<_, (f64, f64)>::new();
    for pair in steps.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [a, b, at] = [pair[0].1, pair[1].1, pair[0].2].map(|index| index as usize);
        let (place, outline) = (&pieces[a].outline[at], &pieces[a].outline);
        let (step_m, (length, lost)) =
            ((outline[(at + 1) % outline.len()] - place).norm(), seams.entry((a, b)).or_default());
        *length += step_m;
        *lost += step_m * (pieces[a].ageing.lost_at(place) + pieces[b].ageing.lost_at(place));
    }
    seams.into_iter().map(|((a, b), (seam_m, lost))| Join { a, b, seam_m, gap_m: lost / seam_m }).collect()
}
