//! The corners of a patch, gathered round its vertices. A vertex on a cut has one fan on each side.

use crate::patch::{NONE, Patch, next, previous};

pub struct Fans {
    /// For each corner, its fan.
    pub of_corner: Vec<u32>,
    corners: Vec<u32>,
    starts: Vec<u32>,
}

impl Fans {
    pub fn of(patch: &Patch) -> Self {
        let count = patch.twins.len();
        let mut fans = Self { of_corner: vec![NONE; count], corners: Vec::with_capacity(count), starts: vec![0] };
        // Open fans come first, since each must be walked from the corner at its border.
        let at_border = (0..count).filter(|&corner| patch.twins[previous(corner)] == NONE);
        for first in at_border.chain(0..count) {
            let (fan, mut corner) = (fans.count() as u32, Some(first));
            while let Some(at) = corner.filter(|&at| fans.of_corner[at] == NONE) {
                fans.of_corner[at] = fan;
                fans.corners.push(at as u32);
                corner = patch.twin(at).map(next);
            }
            if fans.of_corner[first] == fan {
                fans.starts.push(fans.corners.len() as u32);
            }
        }
        fans
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// In order round the vertex: each is across the edge that leaves the one before.
    pub fn corners(&self, fan: usize) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        self.corners[self.starts[fan] as usize..self.starts[fan + 1] as usize].iter().map(|&corner| corner as usize)
    }

    /// For each corner, the point in the plane that it will be; and how many there are. Until a patch is cut, fans
    /// at one vertex of the mesh stay together, as where a hole touches the edge.
    pub fn nodes(&self, patch: &Patch) -> (Vec<u32>, usize) {
        if patch.is_cut {
            return (self.of_corner.clone(), self.count());
        }
        let at_border = (0..patch.twins.len()).filter(|&edge| patch.twins[edge] == NONE).flat_map(|at| [at, next(at)]);
        let mut open: Vec<_> = at_border.map(|corner| (patch.vertices[corner], self.of_corner[corner])).collect();
        open.sort_unstable();
        let mut node_of: Vec<u32> = (0..self.count() as u32).collect();
        for run in open.chunk_by(|a, b| a.0 == b.0) {
            run.iter().for_each(|&(_, fan)| node_of[fan as usize] = node_of[fan as usize].min(run[0].1));
        }
        let mut count = 0;
        for fan in 0..node_of.len() {
            let is_first = node_of[fan] as usize == fan;
            node_of[fan] = if is_first { count } else { node_of[node_of[fan] as usize] };
            count += u32::from(is_first);
        }
        (self.of_corner.iter().map(|&fan| node_of[fan as usize]).collect(), count as usize)
    }
}
