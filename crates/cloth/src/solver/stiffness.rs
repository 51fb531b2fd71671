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
/// In steps. Bending is taken this far ahead, which stops gathers from buzzing.
pub const BENDING_LEAD: f32 = 1.0;
/// In bending stiffness over edge squared: about what a face's bending is to a node, as stretch is.
const BENDING_AS_STRETCH: f64 = 40.0;
/// Bending forces are held for as many steps as keep them no stiffer than the softest stretch.
const LONGEST_BENDING_INTERVAL: usize = 4;
/// Starch stops short of making bending the stiffest thing, which would only slow the sewing.
const STARCH_LIMIT: f32 = 1.6;
/// In the softest stretch. A pin may bear a garment's weight on one node.
const STITCH_STIFFNESS: f32 = 2.0;
const PIN_STIFFNESS: f32 = 10.0;

/// How the cloth is being handled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    /// It gives easily, so that it can be drawn over the body, and is starched by this factor, so that it stays smooth.
    Sewing {
        starch: f32,
    },
    Wearing,
    /// As `Wearing`, for cloth that has fallen already. Its sway is hastened, which a fall could not keep up with.
    Settling,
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
    /// How many steps bending forces are held for.
    pub bending_interval: usize,
    pub thread: f32,
}

impl Stiffness {
    pub fn new(fabric: &Fabric, edge: f32, handling: Handling) -> Self {
        let weight = fabric.mass_kg_m2 * GRAVITY;
        let ([warp, weft], stretch) = (fabric.bending_n_m, fabric.stretch_n_m);
        let per_face = warp.max(weft) / f64::from(edge).powi(2);
        let (buckling, as_stretch) = (COMPRESSION_TO_BENDING * per_face, (BENDING_AS_STRETCH * per_face) as f32);
        let compression = (weight * SOFTEST_COMPRESSION_M).max(buckling).min(stretch[0].min(stretch[1]) / 2.0) as f32;
        let firmest = [stretch[0] as f32 - compression, stretch[1] as f32 - compression, fabric.shear_n_m as f32];
        let within =
            |soft: f32| [soft.min(firmest[0]), soft.min(firmest[1]), (SHEAR_TO_STRETCH * soft).min(firmest[2])];
        let soft = ((weight * SOFTEST_STRETCH_M) as f32).max(compression);
        let (softest, firmest, starch, thread) = match handling {
            Handling::Wearing | Handling::Settling => (within(soft), firmest, 1.0, PIN_STIFFNESS),
            Handling::Sewing { starch } => (
                within(2.0 * soft),
                within(2.0 * soft),
                starch.min(STARCH_LIMIT * soft / as_stretch).max(1.0),
                STITCH_STIFFNESS,
            ),
        };
        let bending = [warp, weft, 2.0 * (warp * weft).sqrt()].map(|value| starch * value as f32);
        let affordable = |steps: &usize| Self::cost_of_holding(*steps) * starch * as_stretch <= softest[0];
        let bending_interval = (1..=LONGEST_BENDING_INTERVAL).rev().find(affordable).unwrap_or(1);
        Self { softest, firmest, compression, bending, bending_interval, thread: thread * softest[0] }
    }

    /// How much more mass a stiffness needs when its force is taken ahead and held for some steps.
    pub fn cost_of_holding(steps: usize) -> f32 {
        steps as f32 * (steps as f32 + 2.0 * BENDING_LEAD + 0.3) / 1.3
    }
}
