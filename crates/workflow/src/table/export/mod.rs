//! An arrangement as a picture, as outlines, as a list of joins and as surfaces in space.

mod joins;
mod picture;
mod surfaces;

use std::path::Path;

use selvedge_formats::arrangement::{self, Outlined, Plan};
use selvedge_formats::extension_of;
use selvedge_project::records::{Arrangement, Form, JoinStanding};

pub(crate) use picture::of_solids;
pub use surfaces::write_placed;
pub(crate) use surfaces::{UNCONFIRMED, nodes};

use super::{Stock, Table};
use crate::export::Format;
use crate::{Result, Work, WorkError, wording};

/// Which table to export.
pub type Which = (Arrangement, Form);

pub(crate) fn table_of(work: &Work, (arrangement, form): Which) -> Result<Table> {
    Ok(Table::new(&work.snapshot, &Stock::of(work)?, arrangement, form))
}

/// Anything but a 3D file.
pub(crate) fn write(work: &Work, path: &Path, which: Which) -> Result<()> {
    let table = table_of(work, which)?;
    match Format::of(path)? {
        Format::Table => Ok(selvedge_formats::list::write(path, &joins::list(&table))?),
        Format::Picture => picture::write(work, path, &table),
        _ if extension_of(path) == "svg" && table.form == Form::Flat => {
            let plan = plan(work, &table, path)?;
            Ok(arrangement::write_svg(path, &plan)?)
        }
        _ => Err(WorkError::about(
            path.display(),
            "an arrangement is written as a picture, a 3D file, a CSV of joins or, if it is flat, SVG outlines",
        )),
    }
}

/// The outlines, names and seams of what is on show.
fn plan(work: &Work, table: &Table, path: &Path) -> Result<Plan> {
    let bounds =
        table.bounds_of(table.shown()).ok_or_else(|| WorkError::about(path.display(), "nothing lies on the table"))?;
    if !table.is_scaled() {
        work.warn(
            path.display(),
            "not every fragment's scale is known, so it is not at true scale and has no scale bar",
        );
    }
    for one in table.joins.iter().filter(|one| one.holds() && !one.is_current) {
        work.warn(
            format!("{} and {}", table.name(one.join.a), table.name(one.join.b)),
            "an outline has been changed since they were joined",
        );
    }
    let outlined = |(at, pose): (usize, super::Pose)| {
        let piece = &table.items[at].piece;
        let matrix = piece.plane_matrix(&pose);
        let ring = |ring: &Vec<_>| ring.iter().map(|at| matrix.transform_point(at)).collect();
        let name = table.name_on_plan(at, &pose);
        Outlined { name, middle: (pose * piece.centre()).xy(), rings: piece.shape.rings.iter().map(ring).collect() }
    };
    let seams = table
        .joins
        .iter()
        .filter(|one| one.holds())
        .filter_map(|one| Some((table.spot_of(&one.join)?.xy(), one.standing == JoinStanding::Confirmed)));
    let bar = wording::round_length(bounds.size().x / 4.0);
    Ok(Plan {
        corners: [bounds.min.xy(), bounds.max.xy()],
        pieces: table.shown().map(outlined).collect(),
        joins: seams.collect(),
        bar: table.is_scaled().then(|| (bar, wording::length(bar))),
    })
}

impl Table {
    /// Where a join is marked: in the middle of its seam. `None` unless both pieces are on show.
    pub fn spot_of(&self, join: &super::Join) -> Option<nalgebra::Point3<f64>> {
        let [a, b] = [join.a, join.b].map(|at| self.items[at].pose.filter(|_| !self.items[at].is_hidden));
        let (a, b) = (a?, b?);
        let middle: nalgebra::Vector3<f64> =
            join.seam.iter().map(|spot| spot.place.coords / join.seam.len() as f64).sum();
        let nearest = join
            .seam
            .iter()
            .map(|spot| spot.place)
            .min_by(|p, q| (p.coords - middle).norm().total_cmp(&(q.coords - middle).norm()));
        let between =
            || nalgebra::center(&(a * self.items[join.a].piece.centre()), &(b * self.items[join.b].piece.centre()));
        Some(nearest.map_or_else(between, |place| a * place))
    }
}
