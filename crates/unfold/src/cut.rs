//! The three kinds of cut: a seam from an opening to the edge, a dart from a strained place to the edge, and a cut
//! right across. All follow the shortest way along the mesh's edges.

use selvedge_geometry::Mesh;

use crate::patch::Patch;
use crate::surface::{Border, Surface, Ways};

/// A border shorter than this share of the root of the area is a hole in the cloth, not the mouth of a tube.
const LEAST_OPENING: f64 = 0.15;
const SHORTENING_ROUNDS: usize = 6;
const MOST_MOVED_AT_ONCE: usize = 16;

pub struct Cutter<'a> {
    mesh: &'a Mesh,
    patch: &'a Patch,
    surface: Surface,
}

/// The second longest border, if it is the mouth of a tube.
pub fn second_opening(surface: &Surface) -> Option<&Border> {
    surface.borders.get(1).filter(|border| border.length > LEAST_OPENING * surface.size)
}

impl<'a> Cutter<'a> {
    pub fn new(mesh: &'a Mesh, patch: &'a Patch) -> Self {
        Self { mesh, patch, surface: Surface::new(mesh, patch) }
    }

    /// The patch with its second longest border joined to its longest. `None` if it has no second opening.
    pub fn seam(&self) -> Option<Patch> {
        let opening = second_opening(&self.surface)?.fans.iter().copied();
        let ways = self.ways_from(self.surface.borders[0].fans.iter().copied());
        self.cut_back(&ways, opening.min_by(|&a, &b| ways.distances[a].total_cmp(&ways.distances[b]))?)
    }

    /// The patch with a slit from its edge to a place that is both much strained and far inside.
    pub fn dart(&self, strain_of_triangle: &[f64]) -> Option<Patch> {
        let ways = self.ways_from(self.surface.borders.first()?.fans.iter().copied());
        let need = |corner: usize| strain_of_triangle[corner / 3] * ways.distances[self.fan(corner)].powi(2);
        self.cut_back(&ways, self.fan((0..self.patch.twins.len()).max_by(|&a, &b| need(a).total_cmp(&need(b)))?))
    }

    /// The parts left by a cut midway between the patch's two farthest ends. There are at least two, unless the patch
    /// is one triangle.
    pub fn halves(&self) -> Vec<Patch> {
        let beyond = |ways: &Ways| {
            self.ways_from((0..ways.distances.len()).max_by(|&a, &b| ways.distances[a].total_cmp(&ways.distances[b])))
        };
        let one = beyond(&self.ways_from([0]));
        let other = beyond(&one);
        let lead = |corner: usize| one.distances[self.fan(corner)] - other.distances[self.fan(corner)];
        let count = self.patch.triangles.len();
        let mut order: Vec<(f64, usize)> = (0..count).map(|at| ((3 * at..3 * at + 3).map(lead).sum(), at)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearer = order.partition_point(|&(lead, _)| lead < 0.0).clamp(count.div_ceil(4), count - count.div_ceil(4));
        let mut is_nearer = vec![false; count];
        order[..nearer].iter().for_each(|&(_, triangle)| is_nearer[triangle] = true);
        self.shorten(&mut is_nearer);
        apart(self.patch, (0..count).filter(|&triangle| is_nearer[triangle]))
    }

    /// Moves triangles across a cut, singly or by the fan, while that shortens it. This takes off the saw's teeth and
    /// the crumbs that they shed. Neither side is left with less than an eighth of the triangles.
    fn shorten(&self, sides: &mut [bool]) {
        let (count, mut on_true) = (sides.len(), sides.iter().filter(|&&side| side).count());
        let mut try_moving = |sides: &mut [bool], moved: &[usize], to: bool| {
            let edges = moved.iter().flat_map(|triangle| 3 * triangle..3 * triangle + 3);
            let outer = edges.filter_map(|edge| Some((edge, self.patch.twin(edge)? / 3)));
            let outer = outer.filter(|(_, beyond)| !moved.contains(beyond));
            let saved = |(edge, beyond): (usize, usize)| {
                self.patch.edge_length(self.mesh, edge) * if sides[beyond] == to { 1.0 } else { -1.0 }
            };
            let after = if to { on_true + moved.len() } else { on_true - moved.len() };
            if outer.map(saved).sum::<f64>() > 0.0 && 8 * after.min(count - after) >= count {
                moved.iter().for_each(|&triangle| sides[triangle] = to);
                on_true = after;
            }
        };
        for _ in 0..SHORTENING_ROUNDS {
            for edge in 0..3 * count {
                let Some(twin) = self.patch.twin(edge).filter(|twin| sides[twin / 3] != sides[edge / 3]) else {
                    continue;
                };
                let to = sides[twin / 3];
                try_moving(sides, &[edge / 3], to);
                let round = self.surface.fans.corners(self.fan(edge)).take(MOST_MOVED_AT_ONCE).map(|corner| corner / 3);
                let moved: Vec<usize> = round.filter(|&triangle| sides[triangle] != to).collect();
                try_moving(sides, &moved, to);
            }
        }
    }

    fn fan(&self, corner: usize) -> usize {
        self.surface.fan(corner)
    }

    fn ways_from(&self, starts: impl IntoIterator<Item = usize>) -> Ways {
        let mut ways = Ways::new(&self.surface);
        ways.spread(&self.surface, starts, |distances, step| self.surface.by_edges(distances, step), |_, _| false);
        ways
    }

    /// `None` if there is nothing to cut on the way.
    fn cut_back(&self, ways: &Ways, fan: usize) -> Option<Patch> {
        let mut patch = self.patch.clone();
        ways.back_from(fan).for_each(|step| patch.cut(step.edge));
        (patch.twins != self.patch.twins).then_some(patch)
    }
}

/// The parts left when `chosen` triangles are cut from the rest.
pub fn apart(patch: &Patch, chosen: impl IntoIterator<Item = usize>) -> Vec<Patch> {
    let (mut patch, mut is_chosen) = (patch.clone(), vec![false; patch.triangles.len()]);
    chosen.into_iter().for_each(|triangle| is_chosen[triangle] = true);
    for edge in 0..patch.twins.len() {
        if patch.twin(edge).is_some_and(|twin| is_chosen[edge / 3] != is_chosen[twin / 3]) {
            patch.cut(edge);
        }
    }
    patch.parts()
}
