//! Where a fragment, as it is laid, speaks against the garment.

use nalgebra::Point2;
use selvedge_project::records::MarkKind;

use super::clues::nearest_edge;
use super::laid::Laid;
use crate::sheet::area_of;
use crate::{marks, wording};

/// Overlap is counted on a grid of so many places a side.
const SAMPLES_A_SIDE: u32 = 48;
/// Frayed edges interleave, and a curved seam leaves a sliver: a smaller share of a fragment than this says nothing.
pub const SLIGHT_SHARE: f64 = 0.04;
/// Buried cloth is about this much askew.
pub const SLIGHT_TURN_DEG: f64 = 6.0;
/// A hem's own depth, or a seam allowance.
pub const SLIGHT_OFFSET_M: f64 = 0.02;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults {
    /// What lies beyond the garment's edges.
    pub overhang_m2: f64,
    /// What lies where another fragment does too.
    pub overlap_m2: f64,
    /// Up to 90, or to 45 where the warp is not known. `None` where nothing shows how its threads run.
    pub off_grain_deg: Option<f64>,
    /// Each marked hem, selvedge and seam, with its mean distance from the nearest edge of the pattern that it could be.
    /// Infinite where the piece has no such edge.
    pub marks_off_m: Vec<(MarkKind, f64)>,
}

pub(super) fn of(laid: &Laid, all: &[Laid]) -> Faults {
    let main = &laid.parts[0];
    let on_piece = laid.clues.moved(&main.piece_from_pixels);
    let turn = laid.ground.pieces.get(&main.piece).and_then(|plot| on_piece.turn_to(plot.grain));
    Faults {
        overhang_m2: laid.overhang.iter().map(area_of).sum::<f64>() * laid.fragment.size().powi(2),
        overlap_m2: laid.area_m2 * overlapped_share(laid, all),
        off_grain_deg: turn.map(|turn| turn.abs().to_degrees()),
        marks_off_m: laid
            .clues
            .edges
            .iter()
            .map(|(kind, line)| (*kind, distance_from_edges(laid, *kind, line)))
            .collect(),
    }
}

fn overlapped_share(laid: &Laid, all: &[Laid]) -> f64 {
    let reach = |one: &Laid, part: &super::Part| {
        (part.piece, part.piece_from_pixels.transform_point(&one.fragment.shape.centre.xy()), one.fragment.radius())
    };
    let is_near = |other: &&Laid| {
        let pairs =
            laid.parts.iter().flat_map(|own| other.parts.iter().map(|its| (reach(laid, own), reach(other, its))));
        other.id != laid.id
            && other.garment == laid.garment
            && pairs.into_iter().any(|(own, its)| own.0 == its.0 && (own.1 - its.1).norm() < own.2 + its.2)
    };
    let (others, [low, high]): (Vec<_>, _) = (all.iter().filter(is_near).collect(), laid.region.bounds);
    let place = |index: u32| {
        let shares = nalgebra::vector![index % SAMPLES_A_SIDE, index / SAMPLES_A_SIDE].cast::<f64>().add_scalar(0.5);
        low + (high - low).component_mul(&shares) / f64::from(SAMPLES_A_SIDE)
    };
    let own: Vec<_> = (0..SAMPLES_A_SIDE.pow(2)).map(place).filter(|pixel| laid.region.contains(pixel)).collect();
    let spots = own.iter().filter_map(|pixel| laid.spot_of(pixel));
    spots.filter(|spot| others.iter().any(|other| other.pixel_at(spot).is_some())).count() as f64
        / own.len().max(1) as f64
}

fn distance_from_edges(laid: &Laid, kind: MarkKind, line: &[Point2<f64>]) -> f64 {
    let middles = line.array_windows().map(|[from, to]| nalgebra::center(from, to));
    let distance = |pixel: Point2<f64>| {
        let on_part = |part: &super::Part| {
            let place = part.piece_from_pixels.transform_point(&pixel);
            Some((nearest_edge(laid.ground.pieces.get(&part.piece)?, kind, &place)?.0 - place).norm())
        };
        laid.parts.iter().filter_map(on_part).fold(f64::INFINITY, f64::min)
    };
    line.iter().copied().chain(middles).map(distance).sum::<f64>() / (2 * line.len()).saturating_sub(1).max(1) as f64
}

impl Laid {
    /// Those that are more than slight, each as the end of a sentence that begins with the fragment's name.
    pub fn objections(&self) -> Vec<String> {
        let Faults { overhang_m2, overlap_m2, off_grain_deg, marks_off_m } = &self.faults;
        let share =
            |area_m2: f64| Some(area_m2 / self.area_m2).filter(|share| *share > SLIGHT_SHARE).map(wording::percent);
        let of_mark = |(kind, off_m): &(MarkKind, f64)| {
            let kind = marks::kind_name(*kind).to_lowercase();
            match off_m.is_finite() {
                true => format!("has a {kind} {} from any edge that could be one", wording::length(*off_m)),
                false => format!("has a {kind}, and its piece has no edge that could be one"),
            }
        };
        (share(*overhang_m2).map(|share| format!("hangs over the garment's edge by {share}")).into_iter())
            .chain(share(*overlap_m2).map(|share| format!("overlaps another fragment by {share}")))
            .chain(
                off_grain_deg.filter(|turn| *turn > SLIGHT_TURN_DEG).map(|turn| format!("is {turn:.0}° off the grain")),
            )
            .chain(marks_off_m.iter().filter(|(_, off_m)| *off_m > SLIGHT_OFFSET_M).map(of_mark))
            .collect()
    }
}
