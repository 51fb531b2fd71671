//! A posable body from measurements, and other things to show a garment on.
//!
//! The figure is a coarse cage of quadrilaterals (`anatomy`), sized until a tape agrees with the measurements, bent at
//! its joints (`rig`), smoothed (`subdivision`) and given its finer modelling (`relief`).

mod anatomy;
mod cage;
mod error;
mod estimate;
mod mannequin;
mod measurements;
mod pose;
mod relief;
mod rig;
mod section;
mod sizing;
mod skeleton;
mod subdivision;
mod supports;
#[cfg(test)]
mod tests;

pub use error::MannequinError;
pub use mannequin::Mannequin;
pub use measurements::{Build, Measurements};
pub use pose::{Angle, ArmPose, LegPose, NeckPose, Pose};
pub use skeleton::{Figure, FigureKind, Skeleton};
