//! From clicks and drags on edges to the two sides of a seam.

use selvedge_pattern::{Pattern, Side, Stretch};

use super::{OnEdge, Snapping};

/// A side that is longer than this many times the other is not eased in whole, but sewn in part.
const EASED: f64 = 1.12;
/// In reaches: a part that is put this near to the middle of an edge is centred on it.
const CENTRING: f64 = 2.0;

/// One side of a seam that is being chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Picked {
    pub side: Side,
    /// The share of its edge at which it was clicked. `None` for one that was dragged out, whose length is meant.
    clicked_at: Option<f64>,
}

impl Picked {
    /// All that is free of the edge there. On the first side itself it is that side again, to be folded in half.
    pub fn clicked(pattern: &Pattern, first: Option<&Self>, on: OnEdge) -> Option<Self> {
        let mut taken = pattern.clone();
        if let Some(first) = first {
            if first.side.stretches.iter().any(|stretch| stretch.holds(on.edge, on.mirrored, on.share)) {
                return Some(first.clone());
            }
            taken.sew(first.side.clone(), Side::default());
        }
        Some(Self { side: taken.free_stretch(on.edge, on.mirrored, on.share)?.into(), clicked_at: Some(on.share) })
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
        Some(Self { side, clicked_at: None })
    }

    /// The sides as they would be sewn. With `matches_lengths`, a much longer one that was only clicked gives just as
    /// much as the other needs, about the click.
    pub fn pair(&self, other: &Self, pattern: &Pattern, matches_lengths: bool, reach_m: f64) -> [Side; 2] {
        let fitted = |one: &Self, other: &Self| {
            let (length, wanted) = (pattern.sewn_length(&one.side), pattern.sewn_length(&other.side));
            let (Some(clicked), &[free]) = (one.clicked_at, &one.side.stretches[..]) else { return one.side.clone() };
            if !matches_lengths || length <= EASED * wanted {
                return one.side.clone();
            }
            let shares_a_metre = (free.to - free.from) / length;
            let (half, middle) = (wanted / 2.0 * shares_a_metre, (free.from + free.to) / 2.0);
            let centre = if (clicked - middle).abs() < CENTRING * reach_m * shares_a_metre { middle } else { clicked };
            let centre = centre.clamp(free.from + half, free.to - half);
            Stretch { from: (centre - half).max(free.from), to: (centre + half).min(free.to), ..free }.into()
        };
        [fitted(self, other), fitted(other, self)]
    }
}
