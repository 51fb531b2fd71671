//! The stiffnesses that a fabric is stepped with.
//!
//! An explicit step must be shorter the stiffer the cloth, and woven cloth is thousands of times stiffer than its own
//! weight needs. So each face is given only the stiffness that keeps its strain small under its present load, and a
//! multiplier (as in an augmented Lagrangian) takes up the rest. At rest the two add up to the fabric's true law.

use crate::{Fabric, GRAVITY};

/// The softest stretch is the weight of a strip this long, so a metre of hanging cloth gives by under 2% at first.
const SOFTEST_STRETCH_M: f64 = 57.0;
const SHEAR_TO_STRETCH: f32 = 0.4;
/// Real cloth buckles at a scale that the mesh cannot show. A face gives way instead, or coarse meshes would lock.
const SOFTEST_COMPRESSION_M: f64 = 5.7;
/// In bending stiffness over edge squared: enough for a fine mesh to buckle before it shrinks.
const COMPRESSION_TO_BENDING: f64 = 50.0;

/// How the cloth is being handled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    /// It gives easily, so that it can be drawn over the body, and is starched by this factor, so that it stays smooth.
    Sewing {
        starch: f32,
    },
    Wearing,
}

/// Triples are stretch along the warp, stretch along the weft, and shear, in N/m.
#[derive(Clone, Copy, Debug)]
pub struct Stiffness {
    pub softest: [f32; 3],
    pub firmest: [f32; 3],
    /// Acts in compression, and in tension on top of the others.
    pub compression: f32,
    /// Along the warp, along the weft and in twist, in N·m.
    pub bending: [f32; 3],
}

impl Stiffness {
    pub fn new(fabric: &Fabric, edge: f32, handling: Handling) -> Self {
        let weight = fabric.mass_kg_m2 * GRAVITY;
        let ([warp, weft], stretch) = (fabric.bending_n_m, fabric.stretch_n_m);
        let buckling = COMPRESSION_TO_BENDING * warp.max(weft) / f64::from(edge).powi(2);
        let compression = (weight * SOFTEST_COMPRESSION_M).max(buckling).min(stretch[0].min(stretch[1]) / 2.0) as f32;
        let firmest = [stretch[0] as f32 - compression, stretch[1] as f32 - compression, fabric.shear_n_m as f32];
        let within =
            |soft: f32| [soft.min(firmest[0]), soft.min(firmest[1]), (SHEAR_TO_STRETCH * soft).min(firmest[2])];
        let soft = ((weight * SOFTEST_STRETCH_M) as f32).max(compression);
        let bending = [warp, weft, 2.0 * (warp * weft).sqrt()].map(|value| value as f32);
        match handling {
            Handling::Wearing => Self { softest: within(soft), firmest, compression, bending },
            Handling::Sewing { starch } => {
                // Starch stops short of making bending the stiffest thing, which would only slow the sewing.
                let starch = starch.min(2.0 * soft / buckling as f32).max(1.0);
                let softest = within(2.0 * soft);
                Self { softest, firmest: softest, compression, bending: bending.map(|value| starch * value) }
            }
        }
    }
}
