//! A stretch of edge has one true partner at most, so proposals for the same stretch share its probability.
//!
//! This is belief propagation for a matching (Bayati, Shah and Sharma, 2005): a rival counts for less when its other
//! piece is better explained elsewhere.

use nalgebra::Point3;

use crate::{Ball, Join};

/// The size of a stretch of edge, as a share of its piece's radius.
const SITE_IN_RADII: f64 = 0.2;
/// Two joins are rivals when they share more than this of the shorter one's seam.
const LEAST_SHARED: f64 = 0.55;
const ROUNDS: usize = 6;

/// For each proposal, the sites that its seam covers on `a` and on `b`, as bits.
pub fn claims(balls: &[Ball], proposals: &[Join]) -> Vec<[u128; 2]> {
    let mut sites = vec![Vec::<Point3<f64>>::new(); balls.len()];
    let mut claim = |piece: usize, place: Point3<f64>| {
        let sites = &mut sites[piece];
        let nearest = sites.iter().map(|site| (site - place).norm()).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
        match nearest {
            Some((distance, site)) if distance < SITE_IN_RADII * balls[piece].radius || sites.len() == 128 => 1 << site,
            _ => {
                sites.push(place);
                1_u128 << (sites.len() - 1)
            }
        }
    };
    let both = |join: &Join| {
        join.seam.iter().fold([0; 2], |[on_a, on_b], spot| {
            [on_a | claim(join.a, spot.place), on_b | claim(join.b, join.a_from_b.inverse_transform_point(&spot.place))]
        })
    };
    proposals.iter().map(both).collect()
}

pub struct Bid {
    pub pieces: [usize; 2],
    pub claims: [u128; 2],
    pub log_odds: f64,
}

/// What each bid's rivals take from its log odds.
pub fn costs(pieces: usize, bids: &[Bid]) -> Vec<f64> {
    let mut on_piece = vec![Vec::new(); pieces];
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
                other != index && if is_twin { bid.pieces[side] < bid.pieces[1 - side] } else { is_crowded }
            };
            on_piece[bid.pieces[side]].iter().filter(competes).copied().collect::<Vec<_>>()
        })
    };
    let rivals: Vec<_> = bids.iter().enumerate().map(rivals_of).collect();
    let odds: Vec<_> = bids.iter().map(|bid| bid.log_odds.min(200.0).exp()).collect();
    let mut crowding = vec![[1.0_f64; 2]; bids.len()];
    for _ in 0..ROUNDS {
        let pressure = |&(other, side): &(usize, usize)| odds[other] / crowding[other][1 - side];
        let crowd = |rivals: &Vec<(usize, usize)>| 1.0 + rivals.iter().map(pressure).sum::<f64>();
        crowding = rivals.iter().map(|sides| sides.each_ref().map(crowd)).collect();
    }
    crowding.iter().map(|[one, other]| one.ln() + other.ln()).collect()
}
