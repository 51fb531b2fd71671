//! From a pattern to a garment at rest: arrange, sew, settle, inspect.

mod arrange;
mod fitting;
mod follow;
mod garment;
mod inspect;
mod maps;
mod overlay;
mod refine;
mod result;
mod settle;
mod sew;
mod shoulders;
#[cfg(test)]
mod tests;
mod tug;
mod warm;
mod wearer;

use nalgebra::Point3;
use selvedge_geometry::{Mesh, Progress};
use selvedge_pattern::{Pattern, PatternMesh};

use crate::lanes::Vector;
use crate::solver::{Handling, Solver};
use crate::{DrapeError, Fabric};
use fitting::Fitting;
use garment::Garment;
use overlay::Overlay;
pub use result::{Drape, DrapedPiece};
pub use tug::{Hand, Tug};
pub use wearer::Support;
use wearer::Wearer;

/// In edges: sides that are this near to each other still meet.
const MEETING: f32 = 0.75;

#[derive(Clone, Debug, PartialEq)]
pub struct DrapeOptions {
    /// The length of the mesh's edges. Halving it shows finer folds, and takes about five times as long.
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
    /// Pulls at the cloth before it settles.
    pub tug: Option<Tug<'a>>,
}

/// The cloth at one moment. There are hundreds a second, so a watcher should skip those that it has no time for.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub stage: &'static str,
    /// It may be coarser than was asked for, at first.
    pub mesh: &'a PatternMesh,
    pub positions: &'a [Point3<f32>],
    /// The body as it stands just then.
    pub body: Option<&'a Mesh>,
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
    pattern.validate()?;
    let wearer = Wearer::new(support, pattern)?;
    let pattern = wearer.belted(pattern);
    let mesh = PatternMesh::new(&pattern, options.edge_m)?;
    let garment = Garment::new(&pattern, &mesh, fabric, options)?;
    let mut fitting = Fitting::new(garment, &wearer, options, progress, &mut on_frame)?;
    previous.and_then(|previous| fitting.resume(previous)).unwrap_or_else(|| fitting.dress())
}

impl Fitting<'_> {
    fn dress(&mut self) -> Result<Drape, DrapeError> {
        self.refine().unwrap_or_else(|| self.put_on())
    }

    fn put_on(&mut self) -> Result<Drape, DrapeError> {
        let poses = self.wearer.poses_on_the_way();
        self.stand(poses.first().copied().or(self.wearer.shown()))?;
        let (start, kind) = self.wearer.start(&mut self.garment, &mut self.obstacle, self.progress)?;
        let mut positions = self.sew(&start, kind)?;
        if !poses.is_empty() {
            positions = self.fall(&positions)?;
            self.garment.skirts.fill(false);
            positions = self.follow(positions, &poses)?;
        }
        let handling = if poses.is_empty() { Handling::Wearing } else { Handling::Settling };
        self.come_to_rest(&start, self.wear(&positions, handling), !poses.is_empty())
    }

    /// `None` where starting afresh might do better.
    fn resume(&mut self, Previous { drape, poses, tug }: Previous) -> Option<Result<Drape, DrapeError>> {
        let same_body =
            poses.iter().all(|pose| self.wearer.shown().is_some_and(|body| follow::is_same_body(pose, body)));
        let Some(start) = self.carried_over(drape).filter(|_| same_body) else {
            return tug.map(|_| Err(DrapeError::NothingToTug));
        };
        self.garment.held = tug.and_then(|tug| self.garment.mesh.nearest_vertex(&tug.spot));
        let outcome = self.follow(self.garment.welded(&start), poses).and_then(|positions| {
            let mut solver = self.wear(&positions, Handling::Settling);
            if let Some((tug, held)) = tug.zip(self.garment.held) {
                self.tug(&mut solver, tug.hand, self.garment.node_of[held as usize])?;
            }
            self.come_to_rest(&start, solver, true)
        });
        (tug.is_some() || matches!(outcome, Ok(_) | Err(DrapeError::Cancelled(_)))).then_some(outcome)
    }

    /// The less that the cloth is moved, the sooner it is at rest, so it is left in place if its seams still meet.
    fn carried_over(&self, earlier: &Drape) -> Option<Vec<Vector>> {
        let laid = |overlay| warm::carried_over(self.garment.mesh, earlier, overlay);
        let gap = |start: &[Vector], [a, b]: [u32; 2]| (start[a as usize] - start[b as usize]).norm();
        let meets =
            |start: &Vec<Vector>| self.garment.mesh.sewn().all(|pair| gap(start, pair) < MEETING * self.garment.edge());
        laid(Overlay::InPlace)
            .filter(meets)
            .or_else(|| laid(Overlay::Stretched).filter(|start| self.check_seams(start).is_ok()))
    }

    fn come_to_rest(&mut self, start: &[Vector], mut solver: Solver, fallen: bool) -> Result<Drape, DrapeError> {
        let settled = self.settle(&mut solver, fallen)?;
        self.finish(start, settled)
    }
}
