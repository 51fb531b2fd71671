//! Which nodes are near which faces, which edges near which edges, and which edges pass through which faces.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::clusters::{Meeting, Shelf};
use crate::lanes::{LANES, Rows, SetLanes, Wide, Wide3};

/// Two things, by their numbers on their shelves, and where they meet.
#[derive(Clone, Copy)]
pub struct Pair {
    pub mine: usize,
    pub theirs: usize,
    /// How far along each of two edges, or along a face's two sides from its first corner.
    pub shares: [f32; 2],
}

/// How far outside a face, as a share of it, a node may be and still meet it. Beyond that, edges meet instead.
const FACE_RIM: f32 = 0.1;

#[inline(always)]
fn keep<S: Simd>(hits: u64, meeting: &Meeting, lane: usize, shares: [Wide<S>; 2], pairs: &mut Vec<Pair>) {
    for hit in SetLanes(hits) {
        let (mine, theirs) = (meeting.mine * LANES + lane, meeting.theirs * LANES + hit);
        pairs.push(Pair { mine, theirs, shares: [shares[0][hit], shares[1][hit]] });
    }
}

/// Scratch space for searching one shelf against others.
pub struct Finder {
    level: Level,
    meetings: Vec<Meeting>,
    pairs: Vec<Pair>,
}

impl Finder {
    pub fn new(level: Level) -> Self {
        Self { level, meetings: Vec::new(), pairs: Vec::new() }
    }

    pub fn nodes_near_faces(&mut self, nodes: &Shelf<1>, faces: &Shelf<3>, reach: f32) -> &[Pair] {
        nodes.meet(self.level, faces, reach, &mut self.meetings);
        self.pairs.clear();
        dispatch!(self.level, simd => self.test_nodes(simd, nodes, faces, reach));
        &self.pairs
    }

    /// Edges that pass over each other within `reach`, or whose ends come within `end_reach`.
    pub fn edges_near_edges(&mut self, mine: &Shelf<2>, theirs: &Shelf<2>, reach: f32, end_reach: f32) -> &[Pair] {
        mine.meet(self.level, theirs, reach, &mut self.meetings);
        self.pairs.clear();
        dispatch!(self.level, simd => self.test_edges(simd, mine, theirs, [reach, end_reach]));
        &self.pairs
    }

    pub fn edges_through_faces(&mut self, edges: &Shelf<2>, faces: &Shelf<3>) -> &[Pair] {
        edges.meet(self.level, faces, 0.0, &mut self.meetings);
        self.pairs.clear();
        dispatch!(self.level, simd => self.test_piercing(simd, edges, faces));
        &self.pairs
    }

    #[inline(always)]
    fn test_nodes<S: Simd>(&mut self, simd: S, nodes: &Shelf<1>, faces: &Shelf<3>, reach: f32) {
        for meeting in &self.meetings {
            let (mine, theirs) = (&nodes.clusters[meeting.mine], &faces.clusters[meeting.theirs]);
            let frame = Frame::new(simd, &theirs.corners);
            for lane in SetLanes(meeting.lanes) {
                let from_corner = Wide3::splat(simd, mine.corners[0].get(lane)) - frame.corner;
                let (height, shares) = (from_corner.dot(frame.normal), frame.shares(from_corner));
                let hits = least_share(shares).simd_gt(-FACE_RIM) & height.abs().simd_lt(reach);
                keep(hits.to_bitmask() & theirs.apart_from(simd, mine, lane), meeting, lane, shares, &mut self.pairs);
            }
        }
    }

    #[inline(always)]
    fn test_piercing<S: Simd>(&mut self, simd: S, edges: &Shelf<2>, faces: &Shelf<3>) {
        for meeting in &self.meetings {
            let (mine, theirs) = (&edges.clusters[meeting.mine], &faces.clusters[meeting.theirs]);
            let frame = Frame::new(simd, &theirs.corners);
            for lane in SetLanes(meeting.lanes) {
                let start = Wide3::splat(simd, mine.corners[0].get(lane)) - frame.corner;
                let end = Wide3::splat(simd, mine.corners[1].get(lane)) - frame.corner;
                let (above, below) = (start.dot(frame.normal), end.dot(frame.normal));
                let shares = frame.shares(start.plus(end - start, above / (above - below)));
                let hits = (above * below).simd_lt(0.0) & least_share(shares).simd_ge(0.0);
                keep(hits.to_bitmask() & theirs.apart_from(simd, mine, lane), meeting, lane, shares, &mut self.pairs);
            }
        }
    }

    #[inline(always)]
    fn test_edges<S: Simd>(&mut self, simd: S, edges: &Shelf<2>, others: &Shelf<2>, [reach, end_reach]: [f32; 2]) {
        let same_shelf = std::ptr::eq(edges, others);
        for meeting in &self.meetings {
            if same_shelf && meeting.theirs < meeting.mine {
                continue;
            }
            let (mine, theirs) = (&edges.clusters[meeting.mine], &others.clusters[meeting.theirs]);
            let start = theirs.corners[0].load(simd);
            let along = theirs.corners[1].load(simd) - start;
            let length = along.norm_squared().max(1e-14);
            let per_length = length.recip();
            for lane in SetLanes(meeting.lanes) {
                let own_start = mine.corners[0].get(lane);
                let own = mine.corners[1].get(lane) - own_start;
                let own_length = own.norm_squared().max(1e-14);
                let (own, between) = (Wide3::splat(simd, own), Wide3::splat(simd, own_start) - start);
                let (skew, own_lead, lead) = (own.dot(along), own.dot(between), along.dot(between));
                let free = skew.mul_sub(lead, own_lead * length) / (length * own_length - skew * skew).max(1e-20);
                let share = (skew.mul_add(free.max(0.0).min(1.0), lead) * per_length).max(0.0).min(1.0);
                let own_share = (skew.mul_sub(share, own_lead) * own_length.recip()).max(0.0).min(1.0);
                let distance = between.plus(own, own_share).plus(along, -share).norm_squared();
                let inside = (share - 0.5).abs().max((own_share - 0.5).abs()).simd_lt(0.5);
                let hits = (inside & distance.simd_lt(reach * reach)) | distance.simd_lt(end_reach * end_reach);
                let later = if same_shelf && meeting.theirs == meeting.mine { u64::MAX << lane } else { u64::MAX };
                let hits = hits.to_bitmask() & later & theirs.apart_from(simd, mine, lane);
                keep(hits, meeting, lane, [own_share, share], &mut self.pairs);
            }
        }
    }
}

/// Sixteen faces, ready for points to be placed on them.
struct Frame<S: Simd> {
    corner: Wide3<S>,
    normal: Wide3<S>,
    duals: [Wide3<S>; 2],
}

impl<S: Simd> Frame<S> {
    #[inline(always)]
    fn new(simd: S, corners: &[Rows; 3]) -> Self {
        let corner = corners[0].load(simd);
        let (one, other) = (corners[1].load(simd) - corner, corners[2].load(simd) - corner);
        let normal = one.cross(other);
        // A face with no area gets NaNs, and so meets nothing.
        let scale = normal.norm_squared().sqrt().recip();
        let normal = normal * scale;
        Self { corner, normal, duals: [other.cross(normal) * scale, normal.cross(one) * scale] }
    }

    #[inline(always)]
    fn shares(&self, from_corner: Wide3<S>) -> [Wide<S>; 2] {
        [from_corner.dot(self.duals[0]), from_corner.dot(self.duals[1])]
    }
}

#[inline(always)]
fn least_share<S: Simd>([one, other]: [Wide<S>; 2]) -> Wide<S> {
    one.min(other).min(-one - other + 1.0)
}
