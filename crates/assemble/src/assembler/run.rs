//! One assembling, from the verdicts to the last merger.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::layout::Layout;
use super::loops::Loops;
use super::merger::Merger;
use super::rivals::{Bid, Contest};
use super::{Bench, is_sound};
use crate::join::probability;
use crate::{Join, Verdict};

/// Mergers above these log odds need no help from loops.
const SURE: f64 = 4.5;

/// Groups are bent only for a proposal with these log odds, since that is slow.
const WORTH_BENDING: f64 = -6.0;

/// What a proposal would do to the groups.
#[derive(Clone)]
enum Prospect {
    Unknown,
    /// It holds for the groups at these revisions.
    Open(Merger, [usize; 2]),
    /// Groups only grow, so it never opens again.
    Closed,
}

impl Prospect {
    fn merger(&self) -> Option<&Merger> {
        if let Self::Open(merger, _) = self { Some(merger) } else { None }
    }
}

pub struct Run<'a> {
    pub bench: Bench<'a>,
    pub layout: Layout,
    /// For each piece, the verdicts against it.
    pub objections: Vec<Vec<Verdict>>,
    prospects: Vec<Prospect>,
    loops: Loops,
}

impl<'a> Run<'a> {
    pub fn new(bench: Bench<'a>, verdicts: &[Verdict]) -> Self {
        let count = bench.matcher.count();
        let mut objections = vec![Vec::new(); count];
        for verdict in verdicts.iter().filter(|verdict| is_sound(bench.matcher, verdict.pieces(), verdict.pose())) {
            if !matches!(verdict, Verdict::Accepted { .. }) {
                verdict.pieces().into_iter().for_each(|piece| objections[piece].push(*verdict));
            }
        }
        Self {
            bench,
            layout: Layout::new(count),
            objections,
            loops: Loops::default(),
            prospects: vec![Prospect::Unknown; bench.proposals.len()],
        }
    }

    /// One round. Returns how many mergers it made.
    pub fn merge_those_over(&mut self, bar: f64, progress: &Progress) -> Result<usize, Cancelled> {
        let mut made = 0;
        for (index, log_odds) in self.ranking(bar < SURE, progress)?.into_iter().take_while(|ranked| ranked.1 >= bar) {
            progress.check()?;
            let Some(before) = self.merger(index).map(|merger| merger.log_odds) else { continue };
            if let Some(prospect) = self.renewed(index) {
                self.prospects[index] = prospect;
            }
            let Some(merger) = self.merger(index).cloned() else { continue };
            // What the groups have gained since may be the very loop that was foreseen.
            let log_odds = (log_odds + (merger.log_odds - before).min(0.0)).min(merger.ceiling);
            if log_odds >= bar {
                self.make(&merger, log_odds);
                made += 1;
            }
        }
        Ok(made)
    }

    fn make(&mut self, merger: &Merger, log_odds: f64) {
        let (Join { a, b, .. }, matcher) = (&merger.joins[0], self.bench.matcher);
        if matcher.has_laid_out() {
            let joins = merger.joins.iter().map(|join| (join.clone(), join.probability));
            return self.layout.merge([*a, *b], &merger.motion, joins);
        }
        merger.bends.iter().for_each(|&(piece, pose)| self.layout.poses[piece] = pose);
        self.layout.merge([*a, *b], &merger.motion, merger.explained().map(|join| (join, probability(log_odds))));
        if merger.joins.len() > 1 {
            self.layout.refine(*a, matcher);
        }
        if matcher.is_pliable() && self.layout.group(*a).members.len() > 2 {
            self.bench.settle(&mut self.layout, *a);
        }
    }

    /// The open proposals with their log odds, the best first.
    pub fn ranking(&mut self, looks_ahead: bool, progress: &Progress) -> Result<Vec<(usize, f64)>, Cancelled> {
        let renew = |index| progress.check().map(|()| self.renewed(index));
        let renewed: Vec<_> = (0..self.prospects.len()).into_par_iter().map(renew).collect::<Result<_, _>>()?;
        for (prospect, renewed) in self.prospects.iter_mut().zip(renewed) {
            renewed.into_iter().for_each(|renewed| *prospect = renewed);
        }
        let open: Vec<_> =
            self.prospects.iter().enumerate().filter_map(|(index, one)| Some((index, one.merger()?))).collect();
        let log_odds = match self.bench.matcher.has_laid_out() {
            true => open.iter().map(|one| one.1.log_odds).collect(),
            false => among_rivals(self.bench, &self.layout, &open, looks_ahead.then_some(&mut self.loops)),
        };
        let mut ranking: Vec<_> = open.iter().map(|one| one.0).zip(log_odds).collect();
        ranking.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(ranking)
    }

    pub fn merger(&self, proposal: usize) -> Option<&Merger> {
        self.prospects[proposal].merger()
    }

    /// `None` if the prospect that is known still holds.
    fn renewed(&self, proposal: usize) -> Option<Prospect> {
        let (join, layout) = (&self.bench.proposals[proposal], &self.layout);
        let pieces = [join.a, join.b];
        let revisions = pieces.map(|piece| layout.group(piece).revision);
        match &self.prospects[proposal] {
            Prospect::Closed => return None,
            Prospect::Open(_, known) if *known == revisions => return None,
            _ if layout.are_together(join.a, join.b) || self.is_forbidden(join) => return Some(Prospect::Closed),
            _ => {}
        }
        let [fixed, moving] = pieces.map(|piece| layout.placed_with(piece));
        let merger = self.bench.merger(join, pieces.map(|piece| layout.poses[piece]), [&fixed, &moving]);
        let may_bend = self.bench.matcher.is_pliable() && join.log_odds() > WORTH_BENDING;
        let merger = merger.or_else(|| may_bend.then(|| self.bench.bent_merger(layout, join))?);
        Some(merger.map_or(Prospect::Closed, |merger| Prospect::Open(merger, revisions)))
    }
}

/// The log odds of each open merger, given its rivals and, with `loops`, the loops that it may come to close.
fn among_rivals(bench: Bench, layout: &Layout, open: &[(usize, &Merger)], loops: Option<&mut Loops>) -> Vec<f64> {
    let (matcher, groups) = (bench.matcher, layout.groups.iter().filter(|group| !group.members.is_empty()).count());
    let given_back = matcher.rivalry() + matcher.crowding_among(matcher.count()) - matcher.crowding_among(groups);
    let bids = open.iter().map(|&(index, merger)| Bid {
        join: &bench.proposals[index],
        allies: &merger.joins,
        pieces: [merger.joins[0].a, merger.joins[0].b],
        claims: bench.seats.claims[index],
        log_odds: merger.log_odds + given_back,
    });
    let mut bids: Vec<_> = bids.collect();
    let contest = Contest::new(bench.matcher, &bids);
    let mut log_odds = contest.settled(&bids);
    if let Some(loops) = loops {
        let gains = loops.gains(bench, layout, open, &log_odds);
        bids.iter_mut().zip(gains).for_each(|(bid, gain)| bid.log_odds += gain);
        log_odds = contest.settled(&bids);
    }
    log_odds.into_iter().zip(open).map(|(log_odds, one)| (log_odds - matcher.optimism()).min(one.1.ceiling)).collect()
}
