//! Joins points that were picked on a scan, over its surface.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Mesh, SurfaceTree, Welding};

use crate::patch::Patch;
use crate::route::Router;
use crate::surface::Surface;
use crate::{SeamFault, sew};

/// A point further from the surface than this share of the root of its area was not picked on it.
const FARTHEST_OFF: f64 = 0.05;

/// Shows where lines will be cut, before they are.
pub struct Tracer {
    origin: Vector3<f64>,
    surface: Surface,
    follower: Follower,
}

impl Tracer {
    /// `None` where the mesh has no surface.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let whole = sew::whole(mesh, &Welding::of(&mesh.positions));
        let surface = Surface::new(mesh, &whole);
        Some(Self { origin: mesh.origin, follower: Follower::new(mesh, &whole, &surface)?, surface })
    }

    /// The vertices of each line's course. A line that cannot be followed has none.
    pub fn trace(&self, lines: &[Vec<Point3<f64>>]) -> Vec<Vec<Point3<f64>>> {
        let mut router = Router::new(&self.surface);
        let courses = lines.iter().map(|line| self.follower.follow(&self.surface, &mut router, line));
        let place = |fan: usize| self.surface.places[fan] + self.origin;
        courses.map(|course| course.into_iter().flatten().map(place).collect()).collect()
    }
}

pub struct Follower {
    origin: Vector3<f64>,
    tree: SurfaceTree,
}

impl Follower {
    pub fn new(mesh: &Mesh, patch: &Patch, surface: &Surface) -> Option<Self> {
        let triangles = patch.vertices.as_chunks::<3>().0.to_vec();
        let tree = SurfaceTree::new(&Mesh::new(mesh.positions.clone(), triangles)).filter(|_| surface.size > 0.0)?;
        Some(Self { origin: mesh.origin, tree })
    }

    pub fn follow(
        &self,
        surface: &Surface,
        router: &mut Router,
        line: &[Point3<f64>],
    ) -> Result<Vec<usize>, SeamFault> {
        let stops = line.iter().map(|point| self.fan_at(surface, point).ok_or(SeamFault::OffSurface));
        let mut stops = stops.collect::<Result<Vec<_>, _>>()?;
        stops.dedup();
        let mut course: Vec<_> = stops.first().copied().into_iter().collect();
        for &[from, to] in stops.array_windows() {
            course.extend(&router.between(surface, from, to).ok_or(SeamFault::Broken)?[1..]);
        }
        Ok(course)
    }

    /// By way of the nearest triangle, since the nearest vertex may be on another layer of a fold.
    fn fan_at(&self, surface: &Surface, point: &Point3<f64>) -> Option<usize> {
        let local = point - self.origin;
        let is_near = |place: Point3<f64>, reach: f64| (place - local).norm() < reach;
        // The tree works in single precision, which a wild number would overflow.
        is_near(surface.places[0], 1e6 * surface.size).then_some(())?;
        let nearest = self.tree.nearest(&local.cast());
        is_near(nearest.point.cast(), FARTHEST_OFF * surface.size).then_some(())?;
        let corners = (0..3).map(|corner| surface.fan(3 * nearest.triangle as usize + corner));
        corners.min_by(|&a, &b| (surface.places[a] - local).norm().total_cmp(&(surface.places[b] - local).norm()))
    }
}
