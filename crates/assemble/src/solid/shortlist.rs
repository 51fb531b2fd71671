//! Goes through pairs of pieces, and in a large find chooses those that are worth a full search.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::body::Couple;
use super::matcher::SolidMatcher;
use super::search::{Effort, Trial, tables, voters};

/// Up to this many pieces, a glance at every pair would save less than it costs.
const MOST_UNLISTED: usize = 64;
/// Each piece is searched against this many of its most promising partners.
const PARTNERS: usize = 20;

impl SolidMatcher {
    /// For each piece, the smaller ones that are to be set against it.
    pub(super) fn shortlist(&self, progress: &Progress) -> Result<Vec<Vec<usize>>, Cancelled> {
        let count = self.bodies.len();
        let all: Vec<Vec<usize>> = (0..count).map(|a| (0..count).filter(|&b| self.moves(b, a)).collect()).collect();
        if count <= MOST_UNLISTED {
            return Ok(all);
        }
        let promise = |pair, _: Couple, trials: &[Trial]| (pair, trials.first().map_or(f32::MIN, |best| best.promise));
        let mut pairs = self.over_pairs(&all, &Effort::GLANCE, "Shortlisting pairs", progress, promise)?;
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut listed, mut partners) = (vec![Vec::new(); count], vec![0; count]);
        for ([a, b], _) in pairs {
            if partners[a].min(partners[b]) < PARTNERS {
                listed[a].push(b);
            }
            [a, b].into_iter().for_each(|piece| partners[piece] += 1);
        }
        Ok(listed)
    }

    /// Gives `work` the trials of each listed pair. A piece's tables last only while it is the fixed one.
    pub(super) fn over_pairs<T: Send>(
        &self,
        listed: &[Vec<usize>],
        effort: &Effort,
        stage: &'static str,
        progress: &Progress,
        work: impl Fn([usize; 2], Couple, &[Trial]) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let voters: Vec<_> = self.bodies.par_iter().map(|body| voters(body, effort)).collect();
        let (done, total) = (AtomicUsize::new(0), listed.iter().map(Vec::len).sum::<usize>());
        let against = |(a, others): (usize, &Vec<usize>)| {
            progress.check()?;
            let tables = tables(&self.bodies[a]);
            let pair = |&b: &usize| {
                progress.report(stage, done.fetch_add(1, Ordering::Relaxed) as f32 / total as f32)?;
                let couple = Couple { fixed: &self.bodies[a], moving: &self.bodies[b] };
                Ok(work([a, b], couple, &couple.trials(&tables, &voters[b], effort, |_| true)))
            };
            others.par_iter().map(pair).collect::<Result<Vec<T>, _>>()
        };
        let fixed = listed.par_iter().enumerate().filter(|(_, others)| !others.is_empty());
        Ok(fixed.map(against).collect::<Result<Vec<_>, Cancelled>>()?.into_iter().flatten().collect())
    }
}
