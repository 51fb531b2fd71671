//! A stretch of edge has one true partner at most, so proposals for the same stretch share its probability.
//!
//! This is belief propagation for a matching (Bayati, Shah and Sharma, 2005): a rival counts for less when its other
//! piece is better explained elsewhere.

use nalgebra::Point3;
use rayon::prelude::*;

use crate::{Ball, Join, Matcher};

/// The size of a stretch of edge, as a share of its piece's radius.
const SITE_IN_RADII: f64 = 0.2;
/// Two joins are rivals when they share more than this of the shorter one's seam.
const LEAST_SHARED: f64 = 0.55;
/// Two poses of a pair that are this near are the same join, found twice.
const TWINS_IN_TOLERANCES: f64 = 1.5;
const ROUNDS: usize = 14;
/// Fewer are not worth a thread.
const BIDS_A_TASK: usize = 1000;

/// For each piece, places spread over all of its edge that any proposal touches. A set of them is a mask of bits.
pub struct Sites(Vec<Vec<Point3<f64>>>);

impl Sites {
    pub fn new(balls: &[Ball], proposals: &[Join]) -> Self {
        let mut all = vec![Vec::<Point3<f64>>::new(); balls.len()];
        for (piece, place) in proposals.iter().flat_map(places).flatten() {
            let (sites, reach) = (&mut all[piece], SITE_IN_RADII * balls[piece].radius);
            if sites.len() < 128 && sites.iter().all(|site| (site - place).norm_squared() > reach * reach) {
                sites.push(place);
            }
        }
        Self(all)
    }

    /// Those that a join's seam covers, on `a` and on `b`.
    pub fn claimed_by(&self, join: &Join) -> [u128; 2] {
        let nearest = |(piece, place): (usize, Point3<f64>)| {
            let distances = self.0[piece].iter().map(|site| (site - place).norm_squared());
            distances.zip(0..).min_by(|one, other| one.0.total_cmp(&other.0)).map_or(0, |(_, site)| 1_u128 << site)
        };
        places(join).fold([0; 2], |[on_a, on_b], [ours, theirs]| [on_a | nearest(ours), on_b | nearest(theirs)])
    }
}

fn places(join: &Join) -> impl Iterator<Item = [(usize, Point3<f64>); 2]> {
    join.seam.iter().map(|spot| [(join.a, spot.place), (join.b, join.a_from_b.inverse_transform_point(&spot.place))])
}

pub struct Bid<'a> {
    pub join: &'a Join,
    /// Every join that its merger makes. Those stand or fall with it, and are not its rivals.
    pub allies: &'a [Join],
    pub pieces: [usize; 2],
    pub claims: [u128; 2],
    pub log_odds: f64,
}

/// Who competes with whom.
pub struct Contest {
    /// For each bid and each of its two pieces: the rivals, and which of their pieces that is.
    rivals: Vec<[Vec<(usize, usize)>; 2]>,
}

impl Contest {
    pub fn new(matcher: &dyn Matcher, bids: &[Bid]) -> Self {
        let tolerance = matcher.tolerance();
        let mut on_piece = vec![Vec::new(); matcher.count()];
        for (index, bid) in bids.iter().enumerate() {
            (0..2).for_each(|side| on_piece[bid.pieces[side]].push((index, side)));
        }
        let rivals_of = |(index, bid): (usize, &Bid)| {
            [0, 1].map(|side| {
                let competes = |&&(other, its_side): &&(usize, usize)| {
                    let (ours, theirs) = (bid.claims[side], bids[other].claims[its_side]);
                    let shorter = f64::from(ours.count_ones().min(theirs.count_ones()));
                    // Two poses of one pair compete on both pieces, and must be counted once.
                    let is_twin = bids[other].pieces[1 - its_side] == bid.pieces[1 - side];
                    let is_crowded = f64::from((ours & theirs).count_ones()) > LEAST_SHARED * shorter;
                    let differs = || {
                        let pose = bids[other].join.a_from_b;
                        !bid.join.is_near(
                            &if its_side == side { pose } else { pose.inverse() },
                            TWINS_IN_TOLERANCES * tolerance,
                        )
                    };
                    let [a, b] = bids[other].pieces;
                    let is_ally = || bid.allies.iter().any(|ally| [[a, b], [b, a]].contains(&[ally.a, ally.b]));
                    other != index
                        && match is_twin {
                            true => bid.pieces[side] < bid.pieces[1 - side] && differs(),
                            false => is_crowded && !is_ally(),
                        }
                };
                on_piece[bid.pieces[side]].iter().filter(competes).copied().collect::<Vec<_>>()
            })
        };

        Self { rivals: bids.par_iter().enumerate().map(rivals_of).collect() }
    }

    /// Each bid's log odds among its rivals.
    pub fn settled(&self, bids: &[Bid]) -> Vec<f64> {
        let odds: Vec<_> = bids.iter().map(|bid| bid.log_odds.min(200.0).exp()).collect();
        let mut crowding = vec![[1.0_f64; 2]; bids.len()];
        for _ in 0..ROUNDS {
            let pressure = |&(other, side): &(usize, usize)| odds[other] / crowding[other][1 - side];
            let crowd = |rivals: &Vec<(usize, usize)>| 1.0 + rivals.iter().map(pressure).sum::<f64>();
            // Half steps, or strong rivals would take turns to crush each other.
            let step =
                |(sides, before): (&[_; 2], &[f64; 2])| [0, 1].map(|side| (crowd(&sides[side]) * before[side]).sqrt());
            crowding = self.rivals.par_iter().zip(&crowding).with_min_len(BIDS_A_TASK).map(step).collect();
        }
        odds.iter().zip(&crowding).map(|(odds, [one, other])| odds.ln() - one.ln() - other.ln()).collect()
    }
}
