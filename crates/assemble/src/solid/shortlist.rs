//! Goes through pairs of pieces, and in a large find chooses those that are worth a full search.
//!
//! Even a glance at every pair grows with the square of the find. So each piece is first tried against those most like
//! it, and only the pieces that then join little or nothing are tried against the rest.

use std::sync::atomic::{AtomicUsize, Ordering};

use nalgebra::{Vector3, Vector6};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, DisjointSets, Progress};

use super::body::{Body, Couple};
use super::matcher::SolidMatcher;
use super::search::{Effort, Trial, tables, voters};
use crate::Join;
use crate::ranking::{Quota, best_first};

/// Up to this many pieces, a glance at every pair would save less than it costs.
const MOST_UNLISTED: usize = 64;
/// Each piece is searched against this many of its most promising partners.
const PARTNERS: usize = 20;

/// At first each piece glances at so many, the most like it.
const ALIKE: usize = 48;
/// Of the wall's thickness, which tells the most; of the share that is wall; of wear; and of red, green and blue.
const TRAIT_WEIGHTS: [f32; 6] = [4.0, 1.0, 1.0, 0.5, 0.5, 0.5];
/// A group that joins this likely hold together, and that is smaller than this, may lack the pair that ties it to its object.
const SURE: f64 = 0.9;
const SMALLEST_SETTLED_GROUP: usize = 5;

/// For each piece, the smaller ones that are to be set against it.
pub type Pairs = Vec<Vec<usize>>;

impl SolidMatcher {
    /// `search` gives the joins of some pairs.
    pub(super) fn over_likely_pairs(
        &self,
        progress: &Progress,
        search: impl Fn(&Pairs) -> Result<Vec<Join>, Cancelled>,
    ) -> Result<Vec<Join>, Cancelled> {
        let count = self.bodies.len();
        if count <= MOST_UNLISTED {
            return search(&self.pairs(|_, _| true));
        }
        in_two_rounds(&most_alike(&self.bodies), |is_wanted, asks| {
            search(&self.shortlist(&self.pairs(is_wanted), asks, progress)?)
        })
    }

    fn pairs(&self, is_wanted: impl Fn(usize, usize) -> bool) -> Pairs {
        let all = 0..self.bodies.len();
        all.clone().map(|a| all.clone().filter(|&b| self.moves(b, a) && is_wanted(a, b)).collect()).collect()
    }

    /// The most promising few for each piece that `asks`.
    fn shortlist(&self, pairs: &Pairs, asks: impl Fn(usize) -> bool, progress: &Progress) -> Result<Pairs, Cancelled> {
        let promise = |pair, _: Couple, trials: &[Trial]| (pair, trials.first().map_or(f32::MIN, |best| best.promise));
        let glanced = self.over_pairs(pairs, &Effort::GLANCE, "Shortlisting pairs", progress, promise)?;
        let (mut listed, mut quota) = (vec![Vec::new(); pairs.len()], Quota::new(pairs.len(), PARTNERS));
        (0..pairs.len()).filter(|&piece| !asks(piece)).for_each(|piece| quota.close(piece));
        for ([a, b], _) in best_first(glanced, |one| one.1.into()).into_iter().filter(|one| quota.admits(one.0)) {
            listed[a].push(b);
        }
        Ok(listed)
    }

    /// Gives `work` the trials of each listed pair. A piece's tables last only while it is the fixed one.
    pub(super) fn over_pairs<T: Send>(
        &self,
        listed: &Pairs,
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

/// `search` is told which pairs to try, and which pieces ask for partners among them.
fn in_two_rounds(
    alike: &[Vec<usize>],
    search: impl Fn(&dyn Fn(usize, usize) -> bool, &dyn Fn(usize) -> bool) -> Result<Vec<Join>, Cancelled>,
) -> Result<Vec<Join>, Cancelled> {
    let are_alike = |a: usize, b: usize| alike[a].contains(&b) || alike[b].contains(&a);
    let mut joins = search(&are_alike, &|_| true)?;

    let sure = joins.iter().filter(|join| join.probability > SURE).map(|join| [join.a, join.b]);
    let (firsts, mut sizes) = (DisjointSets::firsts_under(alike.len(), sure), vec![0; alike.len()]);
    firsts.iter().for_each(|&first| sizes[first] += 1);
    let is_loose = |piece: usize| sizes[firsts[piece]] < SMALLEST_SETTLED_GROUP;
    joins.extend(search(&|a, b| (is_loose(a) || is_loose(b)) && !are_alike(a, b), &is_loose)?);
    Ok(joins)
}

/// For each body, the others that are nearest it in wall, wear and colour. Each counts by how the find varies in it.
fn most_alike(bodies: &[Body]) -> Vec<Vec<usize>> {
    let traits = |body: &Body| {
        let surfels = &body.coarse.surfels;
        let colour = surfels.iter().map(|surfel| surfel.rgb()).sum::<Vector3<f32>>() / surfels.len().max(1) as f32;
        let wall = if body.wall.share > 0.0 { body.wall.usual_thickness.ln_1p() } else { 0.0 };
        Vector6::new(wall, body.wall.share, body.roundness, colour.x, colour.y, colour.z)
    };
    let traits: Vec<_> = bodies.iter().map(traits).collect();
    let mean = traits.iter().sum::<Vector6<f32>>() / traits.len() as f32;
    let spread = traits.iter().map(|one| (one - mean).abs()).sum::<Vector6<f32>>().add_scalar(1e-6);
    let weights = Vector6::from(TRAIT_WEIGHTS).component_div(&spread);
    let nearest = |(piece, own): (usize, &Vector6<f32>)| {
        let others = (0..bodies.len()).filter(|&other| other != piece).collect();
        best_first(others, |&other| -f64::from((traits[other] - own).abs().dot(&weights)))[..ALIKE].to_vec()
    };
    traits.par_iter().enumerate().map(nearest).collect()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_piece_unlike_its_neighbour_is_found_without_trying_every_pair() {
        // Objects of ten pieces in a row. The last piece is like the first object's, and not like its own.
        let (count, tried) = (200, Cell::new(0));
        let kin = |piece: usize| (0..count - 1).filter(|other| other / 10 == piece / 10 && *other != piece).collect();
        let alike: Vec<_> = (0..count).map(|piece| kin(piece % (count - 1))).collect();
        let joins = in_two_rounds(&alike, |is_wanted, _| {
            let pairs: Vec<_> =
                (0..count).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|&(a, b)| is_wanted(a, b)).collect();
            tried.set(tried.get() + pairs.len());
            let join =
                |(a, b)| Join { a, b, a_from_b: Default::default(), probability: 1.0, cues: vec![], seam: vec![] };
            Ok(pairs.into_iter().filter(|&(a, b)| b == a + 1 && a / 10 == b / 10).map(join).collect())
        });
        assert_eq!(joins.unwrap().len(), 20 * 9);
        assert!(tried.get() < 6 * count);
    }
}
