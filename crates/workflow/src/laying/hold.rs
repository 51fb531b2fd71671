//! Where a bundle is held over a pattern, and the ways in which a hand moves it.

use nalgebra::{Matrix3, Point2, Vector2, vector};
use selvedge_pattern::{PieceId, Spot};
use selvedge_project::Id;
use selvedge_project::records::Fragment;

use super::fit::inverse;
use super::{Bundle, Snap};

/// Where a bundle is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub piece: PieceId,
    pub piece_from_bundle: Matrix3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// The place that is at `grip` on its piece goes to `to`, which may be on another.
    Carry {
        grip: Point2<f64>,
        to: Spot,
    },
    /// Anticlockwise on the piece, about its middle.
    Turn(f64),
    TurnOver,
}

impl Bundle {
    /// With its middle at the spot, the face that is up on the table outermost, and its threads on the grain.
    pub fn fresh_at(&self, spot: &Spot) -> Hold {
        let plot = self.ground.pieces.get(&spot.piece);
        let across = plot.map_or(1.0, |plot| plot.facing());
        let facing = Matrix3::new_nonuniform_scaling(&vector![across, 1.0]);
        let turn = plot.and_then(|plot| self.clues.moved(&facing).turn_to(plot.grain)).unwrap_or(0.0);
        Hold {
            piece: spot.piece,
            piece_from_bundle: (Matrix3::new_rotation(turn) * facing).append_translation(&spot.point.coords),
        }
    }

    /// The hold in which one of its fragments lies so.
    pub fn hold_of(&self, fragment: Id<Fragment>, piece: PieceId, piece_from_pixels: &Matrix3<f64>) -> Option<Hold> {
        let (_, way) = self.members.iter().find(|(member, _)| member.fragment() == fragment)?;
        Some(Hold { piece, piece_from_bundle: piece_from_pixels * inverse(way) })
    }

    /// On another piece it keeps its angle to the grain, and its outer face.
    pub fn moved(&self, hold: Hold, motion: Motion, snaps: bool) -> (Hold, Vec<Snap>) {
        let (moved, pivot) = match motion {
            Motion::Turn(angle) => (hold.turned(angle, &hold.middle()), hold.middle()),
            Motion::TurnOver => (hold.turned_over(), hold.middle()),
            Motion::Carry { grip, to } => {
                let lie = |piece: &PieceId| {
                    let (grain, facing) =
                        self.ground.pieces.get(piece).map_or((0.0, 1.0), |plot| (plot.grain, plot.facing()));
                    Matrix3::new_rotation(grain) * Matrix3::new_nonuniform_scaling(&vector![1.0, facing])
                };
                let turned = hold.changed(&(lie(&to.piece) * lie(&hold.piece).transpose()), &grip);
                (Hold { piece: to.piece, ..turned.shifted(&(to.point - grip)) }, to.point)
            }
        };
        if snaps { self.snapped(moved, &pivot) } else { (moved, Vec::new()) }
    }
}

impl Hold {
    pub fn middle(&self) -> Point2<f64> {
        self.piece_from_bundle.transform_point(&Point2::origin())
    }

    pub fn shifted(self, by: &Vector2<f64>) -> Self {
        Self { piece_from_bundle: self.piece_from_bundle.append_translation(by), ..self }
    }

    /// Anticlockwise on the piece.
    pub fn turned(self, angle: f64, pivot: &Point2<f64>) -> Self {
        self.changed(&Matrix3::new_rotation(angle), pivot)
    }

    /// Left for right.
    pub fn turned_over(self) -> Self {
        self.changed(&Matrix3::new_nonuniform_scaling(&vector![-1.0, 1.0]), &self.middle())
    }

    fn changed(self, change: &Matrix3<f64>, pivot: &Point2<f64>) -> Self {
        let about = change.prepend_translation(&-pivot.coords).append_translation(&pivot.coords);
        Self { piece_from_bundle: about * self.piece_from_bundle, ..self }
    }
}
