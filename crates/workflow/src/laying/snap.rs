//! Draws a bundle on to the grain, and its marked edges on to the pattern's.

use nalgebra::{Point2, Vector2, vector};
use selvedge_project::records::MarkKind;

use super::clues::{nearest_edge, turn_between};
use super::ground::Plot;
use super::{Bundle, Hold};

/// Within these of the grain, or of an edge, a fragment is drawn on to it.
const SNAP_TURN_DEG: f64 = 10.0;
const SNAP_REACH_M: f64 = 0.035;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snap {
    Grain,
    Edge(MarkKind),
}

/// How a marked edge lies against the nearest edge of the piece.
struct Pull {
    kind: MarkKind,
    middle: Point2<f64>,
    turn: f64,
    along: Vector2<f64>,
    gap: Vector2<f64>,
}

impl Bundle {
    /// Drawn on to the grain, and a marked hem, selvedge or seam on to an edge, where it is near. It turns about `pivot`.
    pub fn snapped(&self, hold: Hold, pivot: &Point2<f64>) -> (Hold, Vec<Snap>) {
        let Some(plot) = self.ground.pieces.get(&hold.piece) else { return (hold, Vec::new()) };
        let turn = self.clues.moved(&hold.piece_from_bundle).turn_to(plot.grain);
        let turn = turn.filter(|turn| turn.abs() < SNAP_TURN_DEG.to_radians());
        let (mut hold, mut snaps) =
            (hold.turned(turn.unwrap_or(0.0), pivot), Vec::from_iter(turn.map(|_| Snap::Grain)));
        // A first edge turns it and draws it in. Another, at an angle to that, may still slide it along.
        let mut slide: Option<Vector2<f64>> = None;
        for _ in 0..2 {
            let Some(Pull { kind, middle, turn, along, gap }) = self.nearest_pull(plot, &hold, slide) else { break };
            let across = vector![-along.y, along.x];
            hold = match slide.replace(along) {
                None => hold.turned(turn, &middle).shifted(&(across * across.dot(&gap))),
                Some(free) => hold.shifted(&(free * across.dot(&gap) / across.dot(&free))),
            };
            snaps.push(Snap::Edge(kind));
        }
        (hold, snaps)
    }

    fn nearest_pull(&self, plot: &Plot, hold: &Hold, slide: Option<Vector2<f64>>) -> Option<Pull> {
        let pull = |(kind, line): &(MarkKind, Vec<Point2<f64>>)| {
            let middle = Point2::from(line.iter().map(|point| point.coords).sum::<Vector2<f64>>() / line.len() as f64);
            let (nearest, along) = nearest_edge(plot, *kind, &middle)?;
            let (turn, along) = (turn_between(&(line.last()? - line.first()?), &along), along.try_normalize(0.0)?);
            Some(Pull { kind: *kind, middle, turn, along, gap: nearest - middle })
        };
        let is_near = |pull: &Pull| {
            let is_new = slide.is_none_or(|free| free.perp(&pull.along).abs() > 0.5);
            is_new && pull.gap.norm() < SNAP_REACH_M && pull.turn.abs() < SNAP_TURN_DEG.to_radians()
        };
        let edges = self.clues.moved(&hold.piece_from_bundle).edges;
        edges.iter().filter_map(pull).filter(is_near).min_by(|a, b| a.gap.norm().total_cmp(&b.gap.norm()))
    }
}
