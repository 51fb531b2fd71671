//! What a tailor does to a pattern. Each operation keeps the ids of what it leaves, and carries seams and pins along.
//!
//! They are meant to be called within [`Pattern::edited`], which works on a copy and refuses what cannot be sewn.

mod copy;
mod cut;
mod divide;
mod gore;
mod lines;
mod pieces;
mod regions;
mod reshape;
mod sew;
mod sides;

use nalgebra::Point2;

pub use cut::Cutting;
pub use lines::thinned;
pub use reshape::Corner;

use crate::check::TOUCH_M;
use crate::{Edge, EdgeId, Evidence, Pattern, PatternError, Piece, PieceId, Pin, Standing, Stretch};

/// Dividing a curve moves its steps by less than this, and a slit that starts from it must not come adrift.
const ADRIFT_M: f64 = 10.0 * TOUCH_M;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("that is no longer in the pattern")]
    Gone,
    #[error("{0}")]
    Refused(&'static str),
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

pub type Edited<T = ()> = Result<T, EditError>;

impl Pattern {
    /// A copy with the change made, and what the change gave back. It may have no pieces, and is otherwise valid.
    pub fn edited<T>(&self, change: impl FnOnce(&mut Self) -> Edited<T>) -> Edited<(Self, T)> {
        let mut copy = self.clone();
        let made = change(&mut copy)?;
        copy.pieces.iter_mut().filter(|piece| self.piece(piece.id) != Some(piece)).for_each(Piece::root_slits);
        copy.keep_pins_on_cloth();
        match copy.validate() {
            Ok(()) | Err(PatternError::Empty) => Ok((copy, made)),
            Err(error) => Err(error.into()),
        }
    }

    pub fn piece_mut(&mut self, id: PieceId) -> Edited<&mut Piece> {
        self.pieces.iter_mut().find(|piece| piece.id == id).ok_or(EditError::Gone)
    }

    /// An edge's piece and a copy of its line.
    fn find(&self, id: EdgeId) -> Edited<(PieceId, Edge)> {
        self.edge(id).map(|(piece, edge)| (piece.id, edge.clone())).ok_or(EditError::Gone)
    }

    /// Puts what `replace` makes of each stretch in its place, in every seam.
    fn remap(&mut self, replace: impl Fn(Stretch) -> Vec<Stretch>) {
        for side in self.seams.iter_mut().flat_map(|seam| &mut seam.sides) {
            side.stretches = side.stretches.iter().copied().flat_map(&replace).collect();
        }
    }

    /// Takes out the seams and pins of cloth that has gone.
    fn drop_what_is_loose(&mut self) {
        let (mut seams, mut pins) = (std::mem::take(&mut self.seams), std::mem::take(&mut self.pins));
        seams.retain(|seam| seam.stretches().all(|stretch| self.edge(stretch.edge).is_some()));
        pins.retain(|pin| pin.spots().all(|spot| self.piece(spot.piece).is_some()));
        (self.seams, self.pins) = (seams, pins);
    }

    /// A pin whose cloth has been cut away moves to the nearest edge.
    fn keep_pins_on_cloth(&mut self) {
        let whole = self.opened_out();
        for spot in self.pins.iter_mut().flat_map(Pin::spots_mut) {
            let bare = whole.piece(spot.piece).filter(|piece| !piece.covers(&spot.point));
            let foot = bare.and_then(|piece| foot_on(piece.edges().map(|(_, edge)| edge), &spot.point));
            spot.point = foot.filter(|foot| !is_at(foot, &spot.point)).unwrap_or(spot.point);
        }
    }
}

impl Piece {
    /// The outline's edges, the holes' and each slit's line.
    pub fn lines(&self) -> impl Iterator<Item = &Edge> + Clone {
        self.rims().chain(self.slits.iter().map(|slit| &slit.line))
    }

    pub(crate) fn lines_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let rims = self.outline.iter_mut().chain(self.holes.iter_mut().flatten());
        rims.chain(self.slits.iter_mut().map(|slit| &mut slit.line))
    }

    /// The edges that have cloth on one side only.
    pub(crate) fn rims(&self) -> impl Iterator<Item = &Edge> + Clone {
        self.outline.iter().chain(self.holes.iter().flatten())
    }

    /// The outline or the hole that an edge is part of.
    pub fn chain_of(&self, id: EdgeId) -> Option<&Vec<Edge>> {
        [&self.outline].into_iter().chain(&self.holes).find(|chain| chain.iter().any(|edge| edge.id == id))
    }

    fn chain_mut(&mut self, id: EdgeId) -> Option<&mut Vec<Edge>> {
        [&mut self.outline].into_iter().chain(&mut self.holes).find(|chain| chain.iter().any(|edge| edge.id == id))
    }

    fn root_slits(&mut self) {
        let rooted = |end: Point2<f64>| {
            foot_on(self.rims(), &end).filter(|foot| (TOUCH_M / 100.0..ADRIFT_M).contains(&(foot - end).norm()))
        };
        let ends: Vec<_> = self.slits.iter().map(|slit| [slit.line.start, slit.line.end].map(rooted)).collect();
        for (slit, [start, end]) in self.slits.iter_mut().zip(ends) {
            (slit.line.start, slit.line.end) = (start.unwrap_or(slit.line.start), end.unwrap_or(slit.line.end));
        }
    }

    fn doubt(&mut self) {
        self.evidence.doubt("reshaped");
    }
}

impl Evidence {
    /// Whoever vouched for a piece or a seam did not vouch for what it has been made into.
    fn doubt(&mut self, change: &str) {
        let Self { standing, source } = self;
        if *standing != Standing::Conjectured {
            let grounds = if source.is_empty() { String::new() } else { format!(" ({source})") };
            let source = format!("{change} since it was marked {}{grounds}", standing.word());
            *self = Self { standing: Standing::Conjectured, source };
        }
    }
}

fn is_at(one: &Point2<f64>, other: &Point2<f64>) -> bool {
    (one - other).norm() <= TOUCH_M
}

/// The nearest point on any of the edges.
fn foot_on<'a>(edges: impl Iterator<Item = &'a Edge>, point: &Point2<f64>) -> Option<Point2<f64>> {
    let feet = edges.map(Edge::track).map(|track| track.at(track.nearest(point).0));
    feet.min_by(|a, b| (a - point).norm().total_cmp(&(b - point).norm()))
}
