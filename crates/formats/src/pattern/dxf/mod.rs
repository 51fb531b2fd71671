//! DXF: the garment trade's AAMA and ASTM D6673 files, which number their layers, and plain CAD drawings.

mod blocks;
mod geometry;
mod read;
mod records;
mod text;
mod write;

use super::drawing::Role;
pub(super) use read::parse;
pub(super) use write::write;

/// The trade's layers. Those not listed hold grading, stripe, text and validation data.
const LAYERS: [(u8, Role); 14] = [
    (1, Role::Outline),
    (2, Role::Corner),
    (6, Role::Mirror),
    (7, Role::Grain),
    (8, Role::Inner),
    (11, Role::Cut),
    (14, Role::Sew),
    // Drill holes, and the kinds of notch.
    (13, Role::Mark),
    (4, Role::Mark),
    (80, Role::Mark),
    (81, Role::Mark),
    (82, Role::Mark),
    (83, Role::Mark),
    (ANNOTATION_LAYER, Role::Furniture),
];
const ANNOTATION_LAYER: u8 = 15;
