//! Cuts a sheet into compact patches, which are the threads' tasks, and orders each into compact sixteens.
//!
//! The cut depends on the sheet alone, so every sum is made in the same order whatever the thread count.

use nalgebra::Point2;

use super::sheet::{Face, Neighbours, Sheet};
use crate::lanes::LANES;

/// Small enough to share a shirt evenly between threads, and large enough to outweigh a task's cost.
const FACES_IN_A_PATCH: usize = 512;
const MOST_PATCHES: usize = 128;

/// What one patch owns.
pub struct Share {
    pub panel: usize,
    pub faces: Vec<usize>,
    /// Each as a face and the corner opposite it.
    pub edges: Vec<(usize, usize)>,
    pub nodes: Vec<u32>,
}

pub struct Layout<'a> {
    /// Those of every panel in turn.
    pub faces: Vec<&'a Face>,
    pub neighbours: Neighbours,
    pub shares: Vec<Share>,
    /// The solver's number for each of the sheet's nodes. Each share starts a new block of sixteen.
    pub slot_of: Vec<u32>,
    pub blocks: usize,
}

impl<'a> Layout<'a> {
    pub fn of(sheet: &'a Sheet) -> Self {
        let faces: Vec<_> = sheet.panels.iter().flat_map(|panel| &panel.faces).collect();
        let neighbours = Neighbours::of(&faces);
        let size = FACES_IN_A_PATCH.max(faces.len().div_ceil(MOST_PATCHES).next_multiple_of(LANES));
        let mut layout = Self { faces, neighbours, shares: vec![], slot_of: vec![0; sheet.nodes.len()], blocks: 0 };
        let (mut owned, mut first) = (vec![false; sheet.nodes.len()], 0);
        for (index, panel) in sheet.panels.iter().enumerate() {
            let centres = panel.faces.iter().enumerate().map(|(at, face)| (face.centre(), first + at)).collect();
            for faces in in_compact_runs(centres, size).chunks(size) {
                layout.add_share(index, faces, &mut owned);
            }
            first += panel.faces.len();
        }
        layout
    }

    fn add_share(&mut self, panel: usize, faces: &[usize], owned: &mut [bool]) {
        let (mut nodes, mut edges) = (Vec::new(), Vec::new());
        for &index in faces {
            let face = self.faces[index];
            for corner in 0..3 {
                if !std::mem::replace(&mut owned[face.nodes[corner] as usize], true) {
                    nodes.push((face.flat[corner], face.nodes[corner]));
                }
                if self.neighbours.across(index, corner).is_none_or(|(other, _)| other > index) {
                    let middle = nalgebra::center(&face.flat[(corner + 1) % 3], &face.flat[(corner + 2) % 3]);
                    edges.push((middle, (index, corner)));
                }
            }
        }
        let nodes = in_compact_runs(nodes, LANES);
        for (at, &node) in nodes.iter().enumerate() {
            self.slot_of[node as usize] = (self.blocks * LANES + at) as u32;
        }
        self.blocks += nodes.len().div_ceil(LANES);
        let faces = in_compact_runs(faces.iter().map(|&face| (self.faces[face].centre(), face)).collect(), LANES);
        self.shares.push(Share { panel, faces, edges: in_compact_runs(edges, LANES), nodes });
    }

    pub fn slot(&self, node: u32) -> u32 {
        self.slot_of[node as usize]
    }

    /// The far node of the face across the side opposite `corner`. At a free side it is the corner's own.
    pub fn wing(&self, face: usize, corner: usize) -> u32 {
        let (face, corner) = self.neighbours.across(face, corner).unwrap_or((face, corner));
        self.faces[face].nodes[corner]
    }
}

/// Orders things so that each run of `run` lies close together, by halving across the longer side.
fn in_compact_runs<T>(mut things: Vec<(Point2<f32>, T)>, run: usize) -> Vec<T> {
    fn halve<T>(things: &mut [(Point2<f32>, T)], run: usize) {
        if things.len() <= run {
            return;
        }
        let first = (things[0].0, things[0].0);
        let (low, high) = things.iter().fold(first, |(low, high), (at, _)| (low.inf(at), high.sup(at)));
        let (axis, middle) = ((high - low).imax(), things.len().div_ceil(run) / 2 * run);
        things.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (before, after) = things.split_at_mut(middle);
        halve(before, run);
        halve(after, run);
    }
    halve(&mut things, run);
    things.into_iter().map(|(_, thing)| thing).collect()
}
