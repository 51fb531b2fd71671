//! A T-bar or a table of the right size for a garment.

use selvedge_geometry::Progress;
use selvedge_mannequin::{Figure, MannequinError};
use selvedge_pattern::{Pattern, PatternMesh};

use super::{span, wrap};

/// Coarse, since only the outline matters.
const EDGE_M: f64 = 0.05;
/// The length and width of a garment that cannot be laid out. Draping it will say why not.
const USUAL_SIZE_M: [f64; 2] = [1.2, 1.5];
const TABLE_MARGIN_M: f64 = 0.2;
/// The bar shows this far beyond each cuff, and the hem clears the foot by this much.
const BAR_MARGIN_M: f64 = 0.03;
const HEM_CLEARANCE_M: f64 = 0.35;

pub fn t_bar_for(pattern: &Pattern) -> Result<Figure, MannequinError> {
    let [length, width] = size_lying_flat(pattern);
    Figure::t_bar((length + HEM_CLEARANCE_M).clamp(0.8, 4.0), (width + 2.0 * BAR_MARGIN_M).clamp(0.2, 4.0))
}

pub fn table_for(pattern: &Pattern) -> Result<Figure, MannequinError> {
    let [length, width] = size_lying_flat(pattern).map(|side| (side + 2.0 * TABLE_MARGIN_M).min(10.0));
    Figure::table(length, width)
}

fn size_lying_flat(pattern: &Pattern) -> [f64; 2] {
    let laid_out = || {
        let (mesh, table) = (PatternMesh::new(pattern, EDGE_M).ok()?, Figure::table(2.0, 2.0).ok()?);
        let points = wrap(&mesh, &table, &Progress::default()).ok()?;
        Some([2, 0].map(|axis| span(points.iter().map(|point| point[axis]))).map(|[low, high]| high - low))
    };
    laid_out().unwrap_or(USUAL_SIZE_M)
}
