//! A garment's pattern as ground to lay fragments on: where its cloth is, and how it runs on over the seams.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_pattern::{Pattern, PatternMesh, PieceId, Place};
use selvedge_project::records::Garment;

use super::fit::{fitted_so, inverse};
use super::region::Region;
use crate::{Footprint, Result, Work, outfit};

/// Seams and edges are followed in steps of this length. A fragment runs on over a seam that it covers for two.
const STEP_M: f64 = 0.012;
/// Where a seam turns by more than this, as at an armpit, each stretch of it is crossed by itself.
const MOST_BEND_DEG: f64 = 40.0;
/// Two ways round to one piece that end nearer than this are the same way.
const SAME_WAY_M: f64 = 0.03;
/// More than any real fragment lies on, and a stop to one that would wind round a narrow cuff for ever.
const MOST_PARTS: usize = 12;

pub struct Ground {
    pub pieces: BTreeMap<PieceId, Plot>,
}

pub struct Plot {
    pub region: Region,
    /// The way the warp runs, anticlockwise from the x axis.
    pub grain: f64,
    /// The side that is drawn faces the body.
    pub is_turned_over: bool,
    /// Along all its edges.
    pub(super) rim: Vec<RimStep>,
    /// For each seam and each piece across it, the places that are sewn together: its own, then the other's.
    seams: Vec<(PieceId, Vec<[Stitch; 2]>)>,
}

impl Plot {
    /// 1 where the side that is drawn is outermost, and otherwise -1.
    pub(super) fn facing(&self) -> f64 {
        if self.is_turned_over { -1.0 } else { 1.0 }
    }
}

pub(super) struct RimStep {
    pub ends: [Point2<f64>; 2],
    pub is_sewn: bool,
}

#[derive(Clone, Copy)]
struct Stitch {
    place: Point2<f64>,
    /// Towards the piece's cloth.
    inwards: Vector2<f64>,
}

/// A piece that something lies on, and the way there from the frame that the thing was given in.
pub(super) type Way = (PieceId, Matrix3<f64>);

impl Footprint for Ground {
    fn bytes(&self) -> usize {
        self.pieces.values().map(|plot| 200 * plot.rim.len()).sum()
    }
}

impl Ground {
    pub fn of(work: &Work, garment: &Garment) -> Result<Arc<Self>> {
        work.cache.get_or_make(&garment.pattern, || Ok(Self::new(outfit::draft(work, garment)?.pattern())))
    }

    pub fn new(pattern: &Pattern) -> Self {
        let whole = pattern.opened_out();
        let plot = |piece: &selvedge_pattern::Piece| {
            let ring = |edges: &Vec<selvedge_pattern::Edge>| -> Vec<_> {
                edges.iter().flat_map(|edge| edge.track().points()[1..].to_vec()).collect()
            };
            let rings: Vec<_> = std::iter::once(&piece.outline).chain(&piece.holes).map(ring).collect();
            let is_turned_over = matches!(piece.place, Place::Body(place) if place.turned_over);
            let rim = piece.edges().flat_map(|(id, edge)| rim_of(&whole, id, edge)).collect();
            (piece.id, Plot { region: Region::new(&rings), grain: piece.grain, is_turned_over, rim, seams: Vec::new() })
        };
        let mut ground = Self { pieces: whole.pieces.iter().map(plot).collect() };
        // A pattern that cannot be meshed cannot be sewn either, so nothing runs on over its seams.
        PatternMesh::new(pattern, STEP_M).iter().for_each(|mesh| ground.sew(mesh));
        ground
    }

    fn sew(&mut self, mesh: &PatternMesh) {
        let mut inwards = vec![Vector2::zeros(); mesh.flat.len()];
        for corners in &mesh.triangles {
            let sum: Vector2<f64> = corners.iter().map(|&vertex| mesh.flat[vertex as usize].coords).sum();
            corners
                .iter()
                .for_each(|&vertex| inwards[vertex as usize] += sum / 3.0 - mesh.flat[vertex as usize].coords);
        }
        let stitch = |vertex: u32| Stitch {
            place: mesh.flat[vertex as usize],
            inwards: inwards[vertex as usize].try_normalize(0.0).unwrap_or_default(),
        };
        for seam in &mesh.seams {
            let mut runs: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (side, pair) in seam.pairs.iter().flat_map(|&[a, b]| [(0, [a, b]), (1, [b, a])]) {
                let [own, other] = pair.map(|vertex| mesh.pieces[mesh.piece_of(vertex)].id);
                runs.entry((side, own, other)).or_default().push(pair.map(stitch));
            }
            for ((_, own, other), stitches) in runs {
                self.pieces.get_mut(&own).into_iter().for_each(|plot| plot.seams.push((other, stitches.clone())));
            }
        }
    }

    /// Every piece that a thing reaches from `first` by crossing seams, the nearest first. `covers` and `middle` are in
    /// the thing's own frame.
    pub(super) fn spread(&self, first: Way, middle: &Point2<f64>, covers: impl Fn(&Point2<f64>) -> bool) -> Vec<Way> {
        let mut ways = vec![first];
        let mut next = 0;
        while let Some((plot, piece_from_own)) = ways.get(next).and_then(|(id, way)| Some((self.pieces.get(id)?, *way)))
        {
            let own_from_piece = inverse(&piece_from_own);
            for (other, stitches) in &plot.seams {
                let is_covered = |[own, _]: &[Stitch; 2]| covers(&own_from_piece.transform_point(&own.place));
                let covered: Vec<_> = stitches.iter().copied().filter(is_covered).collect();
                for way in straight_runs(&covered).into_iter().filter_map(across).map(|over| over * piece_from_own) {
                    let is_known = |(id, known): &Way| {
                        id == other && (known.transform_point(middle) - way.transform_point(middle)).norm() < SAME_WAY_M
                    };
                    if ways.len() < MOST_PARTS && !ways.iter().any(is_known) {
                        ways.push((*other, way));
                    }
                }
            }
            next += 1;
        }
        ways
    }

    /// Which of the ways is the first to have cloth at a point of the thing.
    pub(super) fn holding(&self, ways: &[Way], point: &Point2<f64>) -> Option<usize> {
        let has_cloth =
            |(id, way): &Way| self.pieces.get(id).is_some_and(|plot| plot.region.contains(&way.transform_point(point)));
        ways.iter().position(has_cloth)
    }
}

fn rim_of(pattern: &Pattern, id: selvedge_pattern::EdgeId, edge: &selvedge_pattern::Edge) -> Vec<RimStep> {
    let sewn: Vec<_> = pattern.seams.iter().flat_map(|seam| seam.stretches()).filter(|one| one.edge == id).collect();
    let track = edge.track();
    let steps = (track.length() / STEP_M).ceil().max(1.0);
    let step = |index: u32| {
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|along| (f64::from(index) + along) / steps);
        let is_sewn = sewn.iter().any(|one| (one.from - middle) * (one.to - middle) <= 0.0);
        RimStep { ends: [track.at(from), track.at(to)], is_sewn }
    };
    (0..steps as u32).map(step).collect()
}

/// The stretches of these stitches that are nearly straight on both sides, the longest first.
fn straight_runs(mut stitches: &[[Stitch; 2]]) -> Vec<&[[Stitch; 2]]> {
    let mut runs = Vec::new();
    while let Some(first) = stitches.first() {
        let is_in_line = |next: &&[Stitch; 2]| {
            (0..2).all(|side| next[side].inwards.angle(&first[side].inwards) < MOST_BEND_DEG.to_radians())
        };
        runs.extend(stitches.split_off(..stitches.iter().take_while(is_in_line).count().max(1)));
    }
    runs.retain(|run| run.len() > 1);
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs
}

/// The motion that best lays one piece's side of these stitches on the other's, with their cloth on opposite sides.
fn across(stitches: &[[Stitch; 2]]) -> Option<Matrix3<f64>> {
    let agreement = |[from, to]: &[[Stitch; 2]; 2]| {
        (0..2).map(|side| (to[side].place - from[side].place).perp(&from[side].inwards).signum()).product::<f64>()
    };
    let pairs: Vec<_> = stitches.iter().map(|pair| pair.map(|stitch| stitch.place)).collect();
    fitted_so(&pairs, stitches.array_windows().map(agreement).sum::<f64>() > 0.0)
}
