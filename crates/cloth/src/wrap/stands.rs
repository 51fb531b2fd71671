//! A T-bar or a table of the right size for a garment.

use selvedge_geometry::Progress;
use selvedge_mannequin::{Figure, MannequinError};
use selvedge_pattern::{BodyPlace, Pattern, PatternMesh, Piece, Place, Site};

use super::{span, wrap};

/// Coarse, since only the outline matters.
const EDGE_M: f64 = 0.05;
/// The length and width of a garment that cannot be laid out. Draping it will say why not.
const USUAL_SIZE_M: [f64; 2] = [1.2, 1.5];
const TABLE_MARGIN_M: f64 = 0.2;
/// The bar shows this far beyond each cuff, and the hem clears the foot by this much.
const BAR_MARGIN_M: f64 = 0.03;
const HEM_CLEARANCE_M: f64 = 0.35;
/// Cloth this near to the top lies along the bar.
const ALONG_BAR_M: f64 = 0.2;
/// A hood has no openings for the bar, which must fit inside it.
const BAR_INSET_M: f64 = 0.05;

pub fn t_bar_for(pattern: &Pattern) -> Result<Figure, MannequinError> {
    let [length, width] = size_lying_flat(pattern, ALONG_BAR_M);
    let is_hood = |piece: &Piece| matches!(piece.place, Place::None | Place::Body(BodyPlace { site: Site::Head, .. }));
    let margin = if pattern.pieces.iter().all(is_hood) { -BAR_INSET_M } else { BAR_MARGIN_M };
    Figure::t_bar((length + HEM_CLEARANCE_M).clamp(0.8, 4.0), (width + 2.0 * margin).clamp(0.2, 4.0))
}

pub fn table_for(pattern: &Pattern) -> Result<Figure, MannequinError> {
    let [length, width] = size_lying_flat(pattern, f64::INFINITY).map(|side| (side + 2.0 * TABLE_MARGIN_M).min(10.0));
    Figure::table(length, width)
}

/// The length, and the width within `depth` of the top.
fn size_lying_flat(pattern: &Pattern, depth: f64) -> [f64; 2] {
    let laid_out = || {
        let (mesh, table) = (PatternMesh::new(pattern, EDGE_M).ok()?, Figure::table(2.0, 2.0).ok()?);
        let points = wrap(&mesh, &table, &Progress::default()).ok()?;
        let [top, hem] = span(points.iter().map(|point| point.z));
        let [right, left] = span(points.iter().filter(|point| point.z < top + depth).map(|point| point.x));
        Some([hem - top, left - right])
    };
    laid_out().unwrap_or(USUAL_SIZE_M)
}
