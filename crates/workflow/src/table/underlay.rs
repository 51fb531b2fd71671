//! What lies under the fragments: a drawing or an older photograph, or a whole shape for solids.

use std::path::Path;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Translation3, vector};
use selvedge_formats::{photo, read_whole};
use selvedge_imaging::Picture;
use selvedge_project::records::{Form, Original, Underlay};
use selvedge_project::{Edit, Id};

use super::{Pose, Table, stored};
use crate::error::About;
use crate::{Result, Work, input};

pub fn of(table: &Table) -> Option<(Id<Underlay>, &Underlay)> {
    table.snapshot.find(|underlay: &Underlay| underlay.form == table.form)
}

/// From its pixels or its own coordinates to the table.
pub fn matrix_of(underlay: &Underlay) -> Matrix4<f64> {
    stored::pose_of(&underlay.table_from_own, 1.0).to_homogeneous() * Matrix4::new_scaling(underlay.size)
}

/// Clockwise, for a picture.
pub fn turn_deg(underlay: &Underlay) -> f64 {
    stored::pose_of(&underlay.table_from_own, 1.0).rotation.euler_angles().2.to_degrees()
}

/// It begins as wide as what is on the table, and under the middle of it.
pub fn lay_picture(work: &Work, table: &Table, path: &Path) -> Result<Edit> {
    let (main, bytes) = (input::name_of(path), read_whole(path)?);
    let (width, height) = photo::parse(&bytes).about(path.display())?.picture.dimensions();
    let all_pieces = 2.0 * table.items.iter().map(|item| item.piece.radius().powi(2)).sum::<f64>().sqrt();
    let (middle, across) =
        table.bounds_of(table.shown()).map_or((Point3::origin(), all_pieces), |all| (all.centre(), all.size().x));
    let size = if across > 0.0 { across / f64::from(width) } else { 1.0 };
    let corner = middle - vector![width, height, 0].cast() * size / 2.0;
    let mut edit = work.edit(format!("Lay {main} under the fragments"));
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    record(table, &mut edit, original, size, &Translation3::from(corner).into());
    Ok(edit)
}

pub(super) fn record(table: &Table, edit: &mut Edit, original: Original, size: f64, pose: &Pose) {
    let underlay = Underlay { form: table.form, original, size, table_from_own: stored::record_of(pose) };
    edit.put_or_insert(of(table).map(|(id, _)| id), underlay);
}

pub fn picture(work: &Work, underlay: &Underlay) -> Result<Arc<Picture>> {
    crate::photograph::as_taken(work, &underlay.original)
}

/// Moves it, and enlarges it by `zoom` about `pivot`.
pub fn adjust(table: &Table, motion: &Pose, zoom: f64, pivot: &Point3<f64>) -> Edit {
    let mut edit =
        table.edit(if table.form == Form::Flat { "Adjust the drawing underneath" } else { "Move the reference shape" });
    if let Some((id, _)) = of(table) {
        edit.update(id, |underlay| {
            let mut pose = stored::pose_of(&underlay.table_from_own, 1.0);
            pose.translation.vector = pivot.coords + (pose.translation.vector - pivot.coords) * zoom;
            (underlay.table_from_own, underlay.size) = (stored::record_of(&(motion * pose)), underlay.size * zoom);
        });
    }
    edit
}
