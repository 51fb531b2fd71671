//! The cuts that come first: those that a person drew, or else a tailor's.

use std::collections::HashMap;

use nalgebra::Point3;
use selvedge_geometry::{Mesh, Progress, Welding};

use crate::garment::{Anatomy, add_seams};
use crate::net::Net;
use crate::patch::Patch;
use crate::route::Router;
use crate::surface::Surface;
use crate::tracer::Follower;
use crate::{Stance, UnfoldError};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guide {
    /// Lines to cut along, as points on the surface in the mesh's own coordinates. They are joined over the surface.
    pub lines: Vec<Vec<Point3<f64>>>,
    /// Reads the surface as a garment that stands so. Unless a line reaches its hem, it is also cut as a tailor would.
    pub garment: Option<Stance>,
}

#[derive(Default)]
pub struct Guided {
    /// The line that each cut edge follows, by its welded ends in rising order.
    pub drawn: HashMap<[u32; 2], usize>,
    pub anatomy: Option<Anatomy>,
    pub bare_top: Option<f64>,
}

impl Guide {
    pub(crate) fn cut(
        &self,
        mesh: &Mesh,
        welding: &Welding,
        whole: &mut Patch,
        allow_cuts: bool,
        progress: &Progress,
    ) -> Result<Guided, UnfoldError> {
        if *self == Self::default() {
            return Ok(Guided::default());
        }
        let upright = self.garment.map(|stance| stance.upright_from_scan().ok_or(UnfoldError::Stance)).transpose()?;
        let surface = Surface::new(mesh, whole);
        progress.report("Following the seams", 0.03)?;
        let (anatomy, follower) = rayon::join(
            || Anatomy::of(&surface, whole, mesh.positions.len(), upright?),
            || Follower::new(mesh, whole, self.lines.first().map(|_| &surface)?),
        );
        let (mut net, mut router) = (Net::default(), Router::new(&surface));
        for (index, line) in self.lines.iter().enumerate() {
            progress.check()?;
            let course = follower.as_ref().ok_or(UnfoldError::NoArea)?.follow(&surface, &mut router, line);
            net.add(&course.map_err(|fault| UnfoldError::Seam(index, fault))?, Some(index));
        }
        net.mend(&surface, &mut router);
        // Lines that never reach the hem cannot open a garment, so they are darts and patches, and not yet its cut.
        let is_wanted = |anatomy: &&Anatomy| {
            self.lines.is_empty() || allow_cuts && !anatomy.hem(&surface).any(|fan| net.cuts_at(fan) > 0)
        };
        if let Some(anatomy) = anatomy.as_ref().filter(is_wanted) {
            add_seams(&mut net, anatomy, &surface, &mut router);
            net.mend(&surface, &mut router);
        }
        net.cut(&surface, whole);

        let welded = |fan: usize| Some(welding.welded_of[whole.vertices[surface.fans.corners(fan).next()?] as usize]);
        let drawn = net.edges().filter_map(|([from, to], line)| {
            let (from, to) = (welded(from)?, welded(to)?);
            Some(([from.min(to), from.max(to)], line?))
        });
        let bare_top = anatomy.as_ref().and_then(|anatomy| anatomy.bare_top(&surface));
        Ok(Guided { drawn: drawn.collect(), anatomy, bare_top })
    }
}
