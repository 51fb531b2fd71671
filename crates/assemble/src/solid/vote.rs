//! Likely poses of one body against another, by the voting of point pair features (Drost and others, 2010).
//!
//! It departs from the paper in that the voters are a cast of the breaks, and that a vote counts by how alike the two
//! features are and how rare.

use std::f32::consts::TAU;

use nalgebra::{Rotation3, Vector3};
use selvedge_geometry::{grouped, spread};

use super::anchor::{Anchor, Kind};
use super::body::Body;
use super::feature::{BOUNDING, Feature, GROUPS, features};
use super::surfel::{Motion, Place};

const TURNS: usize = 32;
/// Each sorting measure falls in one of 8 bins, and is looked for in the two that it is nearest.
const BIN_SHIFT: u32 = 5;
const BINS: usize = 256 >> BIN_SHIFT;
/// The summed difference of measures at which a vote fades to nothing, and the most features like it, for each anchor,
/// that a feature may have and still vote.
const EDGE_LIMITS: (u32, f32) = (110, 3.0);
const FACE_LIMITS: (u32, f32) = (70, 4.0);
/// However small a body, this many of its anchors vote.
const FEWEST_VOTERS: usize = 40;
const MOST_PARTNERS_IN_A_TABLE: usize = 200;
const MOST_PARTNERS_OF_A_VOTER: usize = 48;

/// The features of the fixed body, sorted for finding.
pub struct Table {
    kind: Kind,
    anchors: Vec<Anchor>,
    starts: Vec<u32>,
    features: Vec<Feature>,
}

/// Some anchors of the moving body's cast, with their features.
pub struct Voters {
    anchors: Vec<Anchor>,
    features: Vec<Feature>,
}

#[derive(Clone, Copy)]
pub struct Ballot {
    pub motion: Motion,
    /// The voter's place on the moving body.
    pub place: Place,
    pub votes: f32,
}

impl Voters {
    /// One anchor in `step` votes, up to `most`.
    pub fn new(body: &Body, kind: Kind, step: usize, most: usize) -> Self {
        let anchors = kind.anchors(body, -1.0);
        let voters = spread(anchors.len(), anchors.len().div_ceil(step).max(FEWEST_VOTERS).min(most));
        Self { features: features((kind, body, -1.0), &anchors, voters, MOST_PARTNERS_OF_A_VOTER), anchors }
    }
}

fn key(group: u8, bins: [usize; 3]) -> usize {
    bins.iter().fold(usize::from(group), |key, bin| key * BINS + bin)
}

impl Table {
    pub fn new(body: &Body, kind: Kind) -> Self {
        let anchors = kind.anchors(body, 1.0);
        let features = features((kind, body, 1.0), &anchors, 0..anchors.len(), MOST_PARTNERS_IN_A_TABLE);
        let key_of =
            |feature: &Feature| key(feature.group, [0, 1, 2].map(|at| usize::from(feature.measures[at] >> BIN_SHIFT)));
        let (starts, features) =
            grouped(GROUPS * BINS.pow(3), features.iter().map(|feature| (key_of(feature), *feature)));
        Self { kind, anchors, starts, features }
    }

    /// The best pose of each voter, with those that agree merged, the likeliest first.
    pub fn ballots(&self, voters: &Voters) -> Vec<Ballot> {
        let mut votes = vec![[0_i16; TURNS]; self.anchors.len()];
        let mut cast = |features: &[Feature]| {
            votes.fill([0; TURNS]);
            features.iter().for_each(|feature| self.count(feature, &mut votes));
            let (count, anchor, turn) = self.winner(&votes)?;
            let voter = &voters.anchors[usize::from(features[0].anchor)];
            let turned = Rotation3::from_axis_angle(&Vector3::z_axis(), turn);
            let motion = self.anchors[anchor].frame() * turned * voter.frame().inverse();
            Some(Ballot { motion, place: voter.place, votes: count })
        };
        merged(voters.features.chunk_by(|a, b| a.anchor == b.anchor).filter_map(&mut cast).collect())
    }

    /// An edge's own direction fixes the turn to within 45°, so its bins are finer. Gives the shift from a bearing to a
    /// bin, and the bearing of the first bin.
    fn turn_bins(&self) -> (u32, u8) {
        if self.kind == Kind::Edges { (1, 224) } else { (3, 0) }
    }

    fn count(&self, feature: &Feature, votes: &mut [[i16; TURNS]]) {
        let [x, y, z] = [0, 1, 2].map(|at| usize::from(feature.measures[at].clamp(16, 239) - 16) >> BIN_SHIFT);
        let runs = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[right, up]| {
            let first = key(feature.group, [x + right, y + up, z]);
            &self.features[self.starts[first] as usize..self.starts[first + 2] as usize]
        });
        // A feature that nearly every anchor has says little of which one is meant, and costs the most.
        let commonness = runs.iter().map(|run| run.len()).sum::<usize>() as f32 / self.anchors.len() as f32;
        let (most_difference, commonest) = if self.kind == Kind::Edges { EDGE_LIMITS } else { FACE_LIMITS };
        if commonness > commonest {
            return;
        }
        let rarity = (if self.kind == Kind::Faces && feature.group >= BOUNDING { 32.0 } else { 16.0 }
            / (1.0 + 8.0 * commonness).sqrt()) as u32;
        let (shift, first) = self.turn_bins();
        let zero = feature.bearing.wrapping_add(first);
        for other in runs.into_iter().flatten() {
            let difference: u32 =
                other.measures.iter().zip(feature.measures).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
            let turn = usize::from(other.bearing.wrapping_sub(zero) >> shift);
            let weight = (most_difference.saturating_sub(difference) * rarity * u32::from(turn < TURNS)) >> 4;
            let count = &mut votes[usize::from(other.anchor)][turn % TURNS];
            *count = count.wrapping_add(weight as i16);
        }
    }

    /// The most votes, with their anchor and their turn in radians.
    fn winner(&self, votes: &[[i16; TURNS]]) -> Option<(f32, usize, f32)> {
        let with_next = |turns: &[i16; TURNS]| -> [i16; TURNS] {
            std::array::from_fn(|turn| turns[turn].saturating_add(turns[(turn + 1) % TURNS]))
        };
        let (anchor, turns) = votes.iter().enumerate().max_by_key(|(_, turns)| with_next(turns).into_iter().max())?;
        let (best, count) = with_next(turns).into_iter().enumerate().max_by_key(|(_, count)| *count)?;
        let (shift, first) = self.turn_bins();
        let bin = best as f32 + 0.5 + f32::from(turns[(best + 1) % TURNS]) / f32::from(count);
        let bearing = bin * (1 << shift) as f32 - 0.5 + f32::from(first);
        (count > 0).then_some((f32::from(count), anchor, bearing * TAU / 256.0))
    }
}

/// Whether two motions put `place` within `distance` of each other, and differ by under 10°.
pub fn agree(one: &Motion, other: &Motion, place: &Place, distance: f32) -> bool {
    const TRACE_AT_TEN_DEGREES: f32 = 2.97;
    one.rotation.matrix().dot(other.rotation.matrix()) > TRACE_AT_TEN_DEGREES
        && (one * place - other * place).norm_squared() < distance * distance
}

fn merged(mut ballots: Vec<Ballot>) -> Vec<Ballot> {
    ballots.sort_by(|a, b| b.votes.total_cmp(&a.votes));
    let mut poses: Vec<Ballot> = Vec::new();
    for ballot in ballots {
        let middle = |known: &Ballot| nalgebra::center(&known.place, &ballot.place);
        match poses.iter_mut().find(|known| agree(&known.motion, &ballot.motion, &middle(known), 2.5)) {
            Some(known) => known.votes += 0.2 * ballot.votes,
            None => poses.push(ballot),
        }
    }
    poses.sort_by(|a, b| b.votes.total_cmp(&a.votes));
    poses
}
