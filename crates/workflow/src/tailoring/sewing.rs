//! From clicks and drags on edges to the two sides of a seam.

use selvedge_pattern::{Curve, Edge, Pattern, Side, Stretch};

use super::{OnEdge, Snapping};

/// A side that is longer than this many times the other is not eased in whole, but sewn in part.
const EASED: f64 = 1.12;
/// In reaches: a part that is put this near to an end of an edge, or to its middle, goes just there.
const CENTRING: f64 = 2.0;
/// Where a curve turns less than this into the next edge, the eye sees no corner.
const SMOOTH_DEG: f64 = 12.0;

/// One side of a seam that is being chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Picked {
    pub side: Side,
    /// How far along it the click was. `None` for one that was dragged out, whose length is meant.
    clicked_m: Option<f64>,
}

impl Picked {
    /// All that is free of the edge there, and of the curves that it runs on into. On the first side itself it is that
    /// side again, to be folded in half.
    pub fn clicked(pattern: &Pattern, first: Option<&Self>, on: OnEdge) -> Option<Self> {
        let mut taken = pattern.clone();
        if let Some(first) = first {
            if first.side.stretches.iter().any(|stretch| stretch.holds(on.edge, on.mirrored, on.share)) {
                return Some(first.clone());
            }
            taken.sew(first.side.clone(), Side::default());
        }
        let own = taken.free_stretch(on.edge, on.mirrored, on.share)?;
        let mut stretches = vec![own];
        run_on(&taken, &mut stretches);
        let mut stretches = taken.reversed(&stretches.into()).stretches;
        let ahead = stretches.len();
        run_on(&taken, &mut stretches);
        let before = stretches[ahead..].iter().copied().chain([Stretch { to: on.share, ..own }]);
        let clicked_m = Some(before.map(|stretch| taken.length_of(&stretch)).sum());
        Some(Self { side: taken.reversed(&stretches.into()), clicked_m })
    }

    /// From one place to another, round corners too. It ends at a corner, a middle or a seam that is near, or else
    /// where it is as long as the first side, or a whole number of the grid's steps.
    pub fn dragged(
        pattern: &Pattern,
        first: Option<&Self>,
        [from, to]: [OnEdge; 2],
        snapping: Snapping,
    ) -> Option<Self> {
        let landmark = |on: OnEdge| {
            let sewn = pattern.seams.iter().flat_map(|seam| &seam.sides).chain(first.map(|first| &first.side));
            let sewn = sewn.flat_map(|side| &side.stretches).filter(|s| (s.edge, s.mirrored) == (on.edge, on.mirrored));
            let gap = |share: &f64| (share - on.share).abs() * pattern.length_of(&on.whole());
            let shares = sewn.flat_map(|stretch| [stretch.from, stretch.to]).chain([0.0, 0.5, 1.0]);
            shares
                .filter(|share| snapping.is_on && gap(share) <= snapping.reach_m)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };
        let run = |end: f64| {
            let start = (from.edge, landmark(from).unwrap_or(from.share));
            pattern.run_between(start, (to.edge, end), from.mirrored).filter(|_| from.mirrored == to.mirrored)
        };
        let side = match landmark(to) {
            Some(end) => run(end)?,
            None => {
                let mut side = run(to.share)?;
                let length = pattern.sewn_length(&side);
                let wanted = first.map(|first| pattern.sewn_length(&first.side));
                let wanted = wanted.filter(|wanted| snapping.is_on && (wanted - length).abs() <= snapping.reach_m);
                let last = side.stretches.last_mut()?;
                let more = (wanted.unwrap_or(snapping.rounded(length)) - length) / pattern.length_of(last);
                last.to = (last.to + more * (last.to - last.from)).clamp(0.0, 1.0);
                side
            }
        };
        Some(Self { side, clicked_m: None })
    }

    /// The sides as they would be sewn. With `matches_lengths`, a much longer one that was only clicked gives just as
    /// much as the other needs, about the click.
    pub fn pair(&self, other: &Self, pattern: &Pattern, matches_lengths: bool, reach_m: f64) -> [Side; 2] {
        let fitted = |one: &Self, other: &Self| {
            let (length, wanted) = (pattern.sewn_length(&one.side), pattern.sewn_length(&other.side));
            let Some(clicked) = one.clicked_m.filter(|_| matches_lengths && length > EASED * wanted) else {
                return one.side.clone();
            };
            let spare = length - wanted;
            let start = (clicked - wanted / 2.0).clamp(0.0, spare);
            let gap = |landmark: &f64| (landmark - start).abs();
            let landmarks = [spare / 2.0, 0.0, spare].into_iter().filter(|landmark| gap(landmark) < CENTRING * reach_m);
            let start = landmarks.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(start);
            pattern.part_of(&one.side, start, start + wanted)
        };
        [fitted(self, other), fitted(other, self)]
    }
}

/// Adds what is free of the edges that carry on from the last stretch with no corner, since files draw one armhole as
/// several curves. Two straight edges are left apart: a corner between those was put there to part them.
fn run_on(pattern: &Pattern, stretches: &mut Vec<Stretch>) {
    let next_after = |last: &Stretch| {
        let (is_forwards, chain) = (last.from < last.to, pattern.edge(last.edge)?.0.chain_of(last.edge)?);
        let (end, at) = (f64::from(is_forwards), chain.iter().position(|edge| edge.id == last.edge)?);
        let (edge, next) = (&chain[at], &chain[(at + if is_forwards { 1 } else { chain.len() - 1 }) % chain.len()]);
        let turn = edge.track().heading(end).angle(&next.track().heading(1.0 - end));
        let is_curved = |edge: &Edge| edge.curve != Curve::Straight;
        let free = pattern.free_stretch(next.id, last.mirrored, 1.0 - end)?;
        let free = if is_forwards { free } else { free.reversed() };
        let runs_on = last.to == end && free.from == 1.0 - end;
        (runs_on && turn < SMOOTH_DEG.to_radians() && (is_curved(edge) || is_curved(next))).then_some(free)
    };
    while let Some(next) = stretches.last().and_then(next_after)
        && stretches.iter().all(|known| known.edge != next.edge)
    {
        stretches.push(next);
    }
}
