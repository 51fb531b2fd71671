//! From a pattern to a garment at rest: arrange, sew, settle, inspect.

mod arrange;
mod fitting;
mod follow;
mod garment;
mod maps;
mod result;
mod settle;
mod sew;
mod warm;

use nalgebra::Point3;
use selvedge_geometry::{Mesh, Progress};
use selvedge_mannequin::Figure;
use selvedge_pattern::{Pattern, PatternMesh};

use crate::lanes::Vector;
use crate::{DrapeError, Fabric};
use fitting::Fitting;
use garment::Garment;
pub use result::{Drape, DrapedPiece};
use sew::Start;

/// What a garment is shown on.
#[derive(Clone, Copy, Debug)]
pub enum Support<'a> {
    /// Only the floor and the pattern's pins hold it.
    Nothing,
    /// Any mesh, in metres, with Y up and facing +Z.
    Body(&'a Mesh),
    Figure(&'a Figure),
}

impl<'a> Support<'a> {
    pub fn mesh(self) -> Option<&'a Mesh> {
        match self {
            Self::Nothing => None,
            Self::Body(mesh) => Some(mesh),
            Self::Figure(figure) => Some(&figure.mesh),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrapeOptions {
    /// The length of the mesh's edges. Halving it shows finer folds, and takes about eight times as long.
    pub edge_m: f64,
    /// The height of a level floor.
    pub floor_m: Option<f64>,
    /// Fabrics that pieces may name, besides the built-in ones.
    pub fabrics: Vec<Fabric>,
}

impl Default for DrapeOptions {
    fn default() -> Self {
        Self { edge_m: 0.015, floor_m: None, fabrics: Vec::new() }
    }
}

/// An earlier drape to start from. If too much has changed for that, the garment is simply put on afresh.
#[derive(Clone, Copy, Debug)]
pub struct Previous<'a> {
    pub drape: &'a Drape,
    /// Empty if the body is as it was. Otherwise the body that `drape` hangs on, and then any poses that it passes
    /// through on its way to the present one. Vertices move in straight lines from each to the next.
    pub poses: &'a [&'a Mesh],
}

/// The cloth at one moment. There are hundreds a second, so a watcher should skip those that it has no time for.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub stage: &'static str,
    pub mesh: &'a PatternMesh,
    pub positions: &'a [Point3<f32>],
}

/// Sews a pattern on a support and lets it come to rest. `fabric` is that of every piece that names none of its own.
pub fn drape(
    pattern: &Pattern,
    support: Support,
    fabric: &Fabric,
    options: &DrapeOptions,
    previous: Option<Previous>,
    progress: &Progress,
    mut on_frame: impl FnMut(Frame),
) -> Result<Drape, DrapeError> {
    progress.report("Cutting", 0.0)?;
    let mesh = PatternMesh::new(pattern, options.edge_m)?;
    let garment = Garment::new(pattern, &mesh, fabric, options)?;
    let mut fitting = Fitting::new(garment, support.mesh(), options, progress, &mut on_frame)?;
    if let Some(outcome) = previous.and_then(|previous| fitting.resume(previous)) {
        return outcome;
    }
    let body = support.mesh().and_then(Mesh::bounds);
    let armpit = fitting.obstacle.find_arms().map(|arms| arms.armpit_height);
    let arrangement = arrange::arrange(&mesh, body.map(|bounds| (bounds, armpit)))?;
    fitting.garment.skirts = arrangement.skirts;
    fitting.put_on(&arrangement.positions, Start::Hinted)
}

/// As [`drape`], for a pattern that is already meshed and wrapped round the body: `start` has a place for each vertex.
pub fn drape_from(
    (pattern, mesh, start): (&Pattern, &PatternMesh, &[Point3<f64>]),
    support: Support,
    fabric: &Fabric,
    options: &DrapeOptions,
    progress: &Progress,
    mut on_frame: impl FnMut(Frame),
) -> Result<Drape, DrapeError> {
    let garment = Garment::new(pattern, mesh, fabric, options)?;
    let start: Vec<_> = start.iter().map(|point| point.coords.cast()).collect();
    Fitting::new(garment, support.mesh(), options, progress, &mut on_frame)?.put_on(&start, Start::Wrapped)
}

impl Fitting<'_> {
    fn put_on(&mut self, positions: &[Vector], start: Start) -> Result<Drape, DrapeError> {
        let sewn = self.sew(positions, start)?;
        let settled = self.settle(&mut self.wear(&sewn))?;
        self.finish(positions, settled)
    }

    /// `None` where starting afresh might do better.
    fn resume(&mut self, Previous { drape, poses }: Previous) -> Option<Result<Drape, DrapeError>> {
        let same_body = poses.iter().all(|pose| self.body.is_some_and(|body| follow::is_same_body(pose, body)));
        if !same_body || drape.arrangement != warm::digest_of_arrangement(self.garment.pattern) {
            return None;
        }
        let start = warm::carried_over(self.garment.mesh, drape).filter(|start| self.check_seams(start).is_ok())?;
        let outcome = self.follow(self.garment.welded(&start), poses).and_then(|positions| {
            let settled = self.settle(&mut self.wear(&positions))?;
            self.finish(&start, settled)
        });
        matches!(outcome, Ok(_) | Err(DrapeError::Cancelled(_))).then_some(outcome)
    }
}
