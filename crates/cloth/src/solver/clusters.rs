//! Nodes, edges and faces in compact sixteens with boxes round them, so that one can be tested against sixteen at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use crate::lanes::{LANES, Quad, Rows, SetLanes, Vector, Wide3};

#[derive(Clone, Copy, Default)]
struct Extent {
    low: Vector,
    high: Vector,
}

/// Sixteen boxes.
#[derive(Clone, Copy, Default)]
struct Extents {
    low: Rows,
    high: Rows,
}

impl Extents {
    /// A bit for each box that comes within `reach` of `other`.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, other: &Extent, reach: f32) -> u64 {
        let below = Wide3::splat(simd, other.low) - self.high.load(simd);
        let gaps = below.max(self.low.load(simd) - Wide3::splat(simd, other.high));
        gaps.max(Wide3::splat(simd, Vector::zeros())).norm_squared().simd_le(reach * reach).to_bitmask()
    }
}

/// Up to sixteen things with `N` corners each. Spare lanes repeat the first.
pub struct Cluster<const N: usize> {
    nodes: [[u32; LANES]; N],
    labels: [[u32; LANES]; N],
    /// A bit for each lane in use.
    used: u64,
    pub corners: [Rows; N],
    each: Extents,
    whole: Extent,
}

impl<const N: usize> Cluster<N> {
    /// A bit for each of these that shares no corner with one lane of `other`.
    #[inline(always)]
    pub fn apart_from<S: Simd, const M: usize>(&self, simd: S, other: &Cluster<M>, lane: usize) -> u64 {
        let mut apart = self.used;
        for mine in &self.labels {
            for theirs in &other.labels {
                apart &= !u32x16::load_array_ref(simd, mine).simd_eq(theirs[lane]).to_bitmask();
            }
        }
        apart
    }
}

/// Lanes of one of a shelf's clusters that come near one of another shelf's.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub mine: usize,
    pub lanes: u64,
    pub theirs: usize,
}

/// One patch's clusters of one kind.
pub struct Shelf<const N: usize> {
    pub clusters: Vec<Cluster<N>>,
    extents: Vec<Extents>,
    whole: Extent,
}

impl<const N: usize> Shelf<N> {
    /// Each corner is a node and its label.
    pub fn new(things: &[[(u32, u32); N]]) -> Self {
        let cluster = |things: &[[(u32, u32); N]]| {
            let corner = |corner: usize, lane: usize| things.get(lane).unwrap_or(&things[0])[corner];
            Cluster {
                nodes: std::array::from_fn(|k| std::array::from_fn(|lane| corner(k, lane).0)),
                labels: std::array::from_fn(|k| std::array::from_fn(|lane| corner(k, lane).1)),
                used: (1 << things.len()) - 1,
                corners: [Rows::default(); N],
                each: Extents::default(),
                whole: Extent::default(),
            }
        };
        let clusters: Vec<_> = things.chunks(LANES).map(cluster).collect();
        let extents = vec![Extents::default(); clusters.len().div_ceil(LANES)];
        Self { clusters, extents, whole: Extent::default() }
    }

    pub fn len(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.used.count_ones() as usize).sum()
    }

    pub fn nodes_of(&self, index: usize) -> [u32; N] {
        std::array::from_fn(|corner| self.clusters[index / LANES].nodes[corner][index % LANES])
    }

    pub fn refit(&mut self, level: Level, points: &[Quad]) {
        dispatch!(level, simd => self.refit_clusters(simd, points));
    }

    #[inline(always)]
    fn refit_clusters<S: Simd>(&mut self, simd: S, points: &[Quad]) {
        self.whole = Extent { low: Vector::repeat(f32::MAX), high: Vector::repeat(f32::MIN) };
        for (index, cluster) in self.clusters.iter_mut().enumerate() {
            let mut low = Wide3::splat(simd, Vector::repeat(f32::MAX));
            let mut high = Wide3::splat(simd, Vector::repeat(f32::MIN));
            for corner in 0..N {
                let at = Wide3::gather(simd, points, &cluster.nodes[corner]);
                cluster.corners[corner].store(at);
                (low, high) = (low.min(at), high.max(at));
            }
            cluster.each.low.store(low);
            cluster.each.high.store(high);
            let low = Vector::new(low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min());
            let high = Vector::new(high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max());
            cluster.whole = Extent { low, high };
            self.extents[index / LANES].low.set(index % LANES, low);
            self.extents[index / LANES].high.set(index % LANES, high);
            self.whole = Extent { low: self.whole.low.inf(&low), high: self.whole.high.sup(&high) };
        }
    }

    /// Lists everything of this shelf's whose box comes within `reach` of one of `other`'s clusters.
    pub fn meet<const M: usize>(&self, level: Level, other: &Shelf<M>, reach: f32, meetings: &mut Vec<Meeting>) {
        meetings.clear();
        if (self.whole.low - other.whole.high).sup(&(other.whole.low - self.whole.high)).max() <= reach {
            dispatch!(level, simd => self.meet_clusters(simd, other, reach, meetings));
        }
    }

    #[inline(always)]
    fn meet_clusters<S: Simd, const M: usize>(&self, simd: S, other: &Shelf<M>, reach: f32, found: &mut Vec<Meeting>) {
        for (group, extents) in self.extents.iter().enumerate() {
            for lane in SetLanes(extents.near(simd, &other.whole, reach)) {
                let mine = group * LANES + lane;
                let Some(cluster) = self.clusters.get(mine) else { break };
                for (group, extents) in other.extents.iter().enumerate() {
                    for lane in SetLanes(extents.near(simd, &cluster.whole, reach)) {
                        let theirs = group * LANES + lane;
                        let Some(near) = other.clusters.get(theirs) else { break };
                        let lanes = cluster.each.near(simd, &near.whole, reach) & cluster.used;
                        found.push(Meeting { mine, lanes, theirs });
                    }
                }
            }
        }
    }
}
