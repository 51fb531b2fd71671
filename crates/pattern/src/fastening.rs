//! What holds a garment besides its seams.

use nalgebra::{Point2, Point3};

use crate::{Evidence, Level, PieceId};

/// A belt or sash. It is draped as a strip of cloth, joined end to end round everything on a lower layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Belt {
    pub name: String,
    pub level: Level,
    /// How far below that level its middle is put on.
    pub drop_m: f64,
    /// Once fastened. `None` draws it snug round the figure.
    pub length_m: Option<f64>,
    pub width_m: f64,
    pub layer: i32,
    /// `None` takes the pattern's fabric.
    pub fabric: Option<String>,
    pub evidence: Evidence,
}

/// A point on a piece, in the piece's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub piece: PieceId,
    pub point: Point2<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PinnedTo {
    /// Other cloth, as a brooch or a tie holds it.
    Cloth(Spot),
    /// The figure, at the nearest place to where the cloth is put on.
    Body,
    /// A point in the body's frame.
    Point(Point3<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub name: String,
    pub spot: Spot,
    pub to: PinnedTo,
}

impl Pin {
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let other = if let PinnedTo::Cloth(other) = self.to { Some(other) } else { None };
        [self.spot].into_iter().chain(other)
    }

    pub(crate) fn spots_mut(&mut self) -> impl Iterator<Item = &mut Spot> {
        let other = if let PinnedTo::Cloth(other) = &mut self.to { Some(other) } else { None };
        [&mut self.spot].into_iter().chain(other)
    }
}
