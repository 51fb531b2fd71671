//! Choosing and measuring what is to be sewn.

use selvedge_geometry::polygon::signed_area;

use crate::check::TOUCH_M;
use crate::edge::polygon_of;
use crate::{EdgeId, Pattern, Pleat, Seam, Side, Stretch};

/// Less than this of an edge is not worth a stitch.
const SHORTEST_M: f64 = 20.0 * TOUCH_M;

impl Stretch {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// Whether it takes in this share of this edge, on this half of its piece.
    pub fn holds(&self, edge: EdgeId, mirrored: bool, share: f64) -> bool {
        (self.edge, self.mirrored) == (edge, mirrored) && (self.from - share) * (self.to - share) <= 0.0
    }
}

impl Side {
    /// Makes one stretch of any two that carry straight on along one edge.
    pub(super) fn run_together(&mut self) {
        self.stretches.dedup_by(|next, last| {
            let carries_on = (last.edge, last.mirrored) == (next.edge, next.mirrored)
                && (last.to - next.from).abs() < 1e-9
                && (last.from < last.to) == (next.from < next.to);
            last.to = if carries_on { next.to } else { last.to };
            carries_on
        });
    }
}

impl Pattern {
    /// 0 for an edge that is missing.
    pub fn length_of(&self, stretch: &Stretch) -> f64 {
        self.edge(stretch.edge).map_or(0.0, |(_, edge)| edge.length() * (stretch.to - stretch.from).abs())
    }

    /// The seam that is sewn at this share of an edge.
    pub fn seam_at(&self, edge: EdgeId, mirrored: bool, share: f64) -> Option<&Seam> {
        self.seams.iter().find(|seam| seam.stretches().any(|stretch| stretch.holds(edge, mirrored, share)))
    }

    /// As much of the edge, either side of `share`, as is not yet sewn. It runs forwards.
    pub fn free_stretch(&self, edge: EdgeId, mirrored: bool, share: f64) -> Option<Stretch> {
        let sewn = self.seams.iter().flat_map(Seam::stretches).filter(|s| (s.edge, s.mirrored) == (edge, mirrored));
        let mut free = Stretch { mirrored, ..Stretch::along(edge) };
        for (low, high) in sewn.map(|stretch| (stretch.from.min(stretch.to), stretch.from.max(stretch.to))) {
            match (high <= share, low >= share) {
                (true, _) => free.from = free.from.max(high),
                (_, true) => free.to = free.to.min(low),
                _ => return None,
            }
        }
        (self.edge(edge)?.0.on_fold != Some(edge) && self.length_of(&free) > SHORTEST_M).then_some(free)
    }

    /// From a share of one edge to a share of another, the shorter way round the outline or hole that they are both in.
    pub fn run_between(&self, from: (EdgeId, f64), to: (EdgeId, f64), mirrored: bool) -> Option<Side> {
        let stretch = |edge, from, to| Stretch { edge, from, to, mirrored };
        let kept = |mut stretches: Vec<Stretch>| {
            stretches.retain(|stretch| self.length_of(stretch) > SHORTEST_M);
            (!stretches.is_empty()).then(|| Side::from(stretches))
        };
        if from.0 == to.0 {
            return kept(vec![stretch(from.0, from.1, to.1)]);
        }
        let piece = self.edge(from.0)?.0;
        let chain = piece.chain_of(from.0).filter(|chain| chain.iter().any(|edge| edge.id == to.0))?;
        let forwards = |(first, start): (EdgeId, f64), (last, end): (EdgeId, f64)| {
            let after = chain.iter().map(|edge| edge.id).cycle().skip_while(|&id| id != first).skip(1);
            let between = after.take_while(|&id| id != last).map(|id| stretch(id, 0.0, 1.0));
            kept([stretch(first, start, 1.0)].into_iter().chain(between).chain([stretch(last, 0.0, end)]).collect())
        };
        let ways = [forwards(from, to), forwards(to, from).map(|side| self.reversed(&side))].into_iter().flatten();
        let clear = ways.filter(|side| side.stretches.iter().all(|stretch| piece.on_fold != Some(stretch.edge)));
        clear.min_by(|a, b| self.sewn_length(a).total_cmp(&self.sewn_length(b)))
    }

    /// The same side, sewn from its other end.
    pub fn reversed(&self, side: &Side) -> Side {
        let length: f64 = side.stretches.iter().map(|stretch| self.length_of(stretch)).sum();
        let pleat = |pleat: &Pleat| Pleat { at_m: length - pleat.at_m - pleat.depth_m, ..*pleat };
        Side {
            stretches: side.stretches.iter().rev().map(|stretch| stretch.reversed()).collect(),
            pleats: side.pleats.iter().rev().map(pleat).collect(),
        }
    }

    /// What lies between two distances along a side, without its pleats.
    pub fn part_of(&self, side: &Side, from_m: f64, to_m: f64) -> Side {
        let mut reached = 0.0;
        let parts = side.stretches.iter().filter_map(|stretch| {
            let (start, length) = (reached, self.length_of(stretch));
            reached += length;
            let [from, to] = [from_m, to_m].map(|distance| match distance - start {
                along if along < SHORTEST_M => stretch.from,
                along if along > length - SHORTEST_M => stretch.to,
                along => stretch.from + (stretch.to - stretch.from) * along / length,
            });
            (from != to).then_some(Stretch { from, to, ..*stretch })
        });
        parts.collect::<Vec<_>>().into()
    }

    /// Whether the cloth is on the left of someone who follows the stretch on the sheet.
    pub fn has_cloth_on_left(&self, stretch: &Stretch) -> bool {
        let forwards = self.edge(stretch.edge).is_some_and(|(piece, line)| match piece.chain_of(stretch.edge) {
            Some(chain) => (signed_area(&polygon_of(chain)) > 0.0) == std::ptr::eq(chain, &piece.outline),
            None => line.id == stretch.edge,
        });
        forwards ^ stretch.mirrored ^ (stretch.from > stretch.to)
    }
}
