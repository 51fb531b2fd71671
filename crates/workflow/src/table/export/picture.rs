//! The table as one picture.

use std::path::Path;

use image::RgbaImage;
use nalgebra::Matrix3;
use selvedge_formats::arrangement;
use selvedge_imaging::{Scan, collage};
use selvedge_project::records::Form;

use crate::table::Table;
use crate::{Result, Work, WorkError, scan, still};

/// Larger than this, few programs will open it.
const MOST_PIXELS: f64 = 100e6;
/// Smaller than this, the labels could not be read.
const LEAST_PIXELS: f64 = 1e6;
const SOLIDS_PIXELS: u32 = 1600;

/// Flat fragments keep the fineness of the finest of them, where the picture's size allows.
pub(super) fn write(work: &Work, path: &Path, table: &Table) -> Result<()> {
    if table.form == Form::Solid {
        let (picture, mask) = collage::parted(of_solids(work, table)?);
        return Ok(selvedge_formats::photo::write(path, &picture, Some(&mask))?);
    }
    let plan = super::plan(work, table, path)?;
    let (corner, size) = plan.page();
    let finest = table.shown().map(|(piece, _)| table.items[piece].piece.size()).fold(f64::INFINITY, f64::min);
    let zoom = (finest.powi(-2).clamp(LEAST_PIXELS / size.product(), MOST_PIXELS / size.product())).sqrt();
    let mut canvas = RgbaImage::new((size.x * zoom).ceil() as u32, (size.y * zoom).ceil() as u32);
    let canvas_from_table = Matrix3::new_scaling(zoom) * Matrix3::new_translation(&-corner.coords);
    for (done, (piece, pose)) in table.shown().enumerate() {
        work.progress.report("Laying the fragments out", done as f32 / table.items.len() as f32)?;
        let piece = &table.items[piece].piece;
        let flat = piece.recipe.as_ref().ok_or(WorkError::Gone)?.flat(work)?;
        collage::paste(&mut canvas, (&flat.picture, &flat.mask), &(canvas_from_table * piece.plane_matrix(&pose)));
    }
    Ok(arrangement::write_picture(path, &plan, canvas, zoom)?)
}

pub(crate) fn of_solids(work: &Work, table: &Table) -> Result<RgbaImage> {
    let placed = |node: &selvedge_formats::scan::Node| Scan {
        mesh: node.scan.mesh.transformed(&node.placement),
        materials: node.scan.materials.clone(),
    };
    let scans = super::nodes(work, table, |_| true)?.into_iter().flatten().map(|(_, node)| placed(&node)).collect();
    let whole = scan::together(scans).ok_or_else(|| WorkError::about("The picture", "nothing lies on the table"))?;
    still::of_scan(work, &whole, SOLIDS_PIXELS)
}
