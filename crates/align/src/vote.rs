//! Likely poses with no start, by the voting of point pair features (Drost and others, 2010).
//!
//! It departs from the paper in three ways: normals have no sign, so each voter is tried both ways up; a rare
//! feature counts for more than a common one; and a feature may describe colour instead of shape.

use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, grouped, spread};

use crate::level::Level;
use crate::pair_feature::{Anchor, Binning, Cue, KEYS};
use crate::pyramid::Couple;

/// The steps into which a turn about the normal is divided.
const TURNS: usize = 32;
/// Voters' poses that put the scan within this many searched cells of each other are one pose.
const SAME_POSE_IN_CELLS: f64 = 3.0;

/// The fixed scan's pairs, found by their feature.
struct Table {
    starts: Vec<u32>,
    /// An anchor's index, and below it the byte of the pair's bearing.
    entries: Vec<u32>,
}

impl Table {
    fn new(level: &Level, anchors: &[Anchor], cue: Cue, binning: &Binning) -> Self {
        let pairs_of = |(index, anchor): (usize, &Anchor)| {
            let mut pairs = Vec::with_capacity(400);
            anchor.for_each_pair(level, cue, |feature| {
                pairs.push((binning.key(&feature), (index as u32) << 8 | u32::from(feature.bearing)));
            });
            pairs
        };
        let pairs: Vec<Vec<(u16, u32)>> = anchors.par_iter().enumerate().map(pairs_of).collect();
        let (starts, entries) = grouped(KEYS, pairs.iter().flatten().map(|&(key, entry)| (usize::from(key), entry)));
        Self { starts, entries }
    }

    fn like(&self, key: u16) -> &[u32] {
        &self.entries[self.starts[usize::from(key)] as usize..self.starts[usize::from(key) + 1] as usize]
    }
}

/// Poses that `voters` of the moving scan's surfels vote for, the likeliest first.
pub fn likely_poses(
    couple: Couple,
    level: usize,
    cue: Cue,
    voters: usize,
    progress: &Progress,
) -> Result<Vec<Isometry3<f64>>, Cancelled> {
    let (moving, fixed) = couple.level(level);
    let (ours, theirs) = (Anchor::all(moving), Anchor::all(fixed));
    let binning = Binning::suiting(moving, &ours, cue);
    let table = Table::new(fixed, &theirs, cue, &binning);
    // A feature that most anchors have says nothing of which one is meant, and costs the most.
    let commonest = if cue == Cue::Shape { theirs.len() / 2 } else { 2 * theirs.len() };

    let cast = |voter: usize| {
        progress.check()?;
        let mut features = Vec::with_capacity(400);
        ours[voter].for_each_pair(moving, cue, |feature| features.push(feature));
        let ballots = [false, true].map(|is_turned_over| {
            let mut votes = vec![0_u16; theirs.len() * TURNS];
            for feature in &features {
                let feature = if is_turned_over { feature.turned_over(cue) } else { *feature };
                let alike = table.like(binning.key(&feature));
                let Some(rarity) = commonest.checked_div(alike.len()).and_then(usize::checked_ilog2) else { continue };
                for &entry in alike {
                    let turn = usize::from((entry as u8).wrapping_sub(feature.bearing)) * TURNS / 256;
                    let count = &mut votes[(entry >> 8) as usize * TURNS + turn];
                    *count = count.wrapping_add(2 + rarity.min(4) as u16);
                }
            }
            let (count, anchor, turn) = winner(&votes)?;
            let over = Isometry3::rotation(Vector3::x() * if is_turned_over { PI } else { 0.0 });
            let onto = theirs[anchor].scan_from_anchor() * Isometry3::rotation(Vector3::z() * turn);
            Some((count, onto * over * ours[voter].scan_from_anchor().inverse()))
        });
        Ok(ballots)
    };
    let ballots: Result<Vec<_>, Cancelled> =
        spread(ours.len(), voters).collect::<Vec<_>>().into_par_iter().map(cast).collect();
    Ok(merged(couple, ballots?.into_iter().flatten().flatten().collect()))
}

/// The most votes, with their anchor and their turn in radians.
fn winner(votes: &[u16]) -> Option<(f64, usize, f64)> {
    let most_of = |turns: &[u16; TURNS]| turns.iter().fold(0, |most, &count| most.max(count as i16));
    let (anchor, turns) = votes.as_chunks::<TURNS>().0.iter().enumerate().max_by_key(|(_, turns)| most_of(turns))?;
    let best = (0..TURNS).max_by_key(|&turn| turns[turn])?;
    let [before, at, after] = [TURNS - 1, 0, 1].map(|step| f64::from(turns[(best + step) % TURNS]));
    let turn = best as f64 + 0.5 + (after - before) / (before + at + after).max(1.0);
    Some((at + before.max(after) / 2.0, anchor, turn * TAU / TURNS as f64))
}

fn merged(couple: Couple, mut ballots: Vec<(f64, Isometry3<f64>)>) -> Vec<Isometry3<f64>> {
    ballots.sort_by(|a, b| b.0.total_cmp(&a.0));
    let radius = f64::from(couple.moving.area).sqrt() * 0.35;
    let is_near = |one: &Isometry3<f64>, other: &Isometry3<f64>| {
        let turn_squared = 4.0 * (1.0 - one.rotation.dot(&other.rotation).powi(2));
        let shift = one.translation.vector - other.translation.vector;
        shift.norm_squared() + turn_squared * radius.powi(2) < SAME_POSE_IN_CELLS.powi(2)
    };
    let mut poses: Vec<(f64, Isometry3<f64>)> = Vec::new();
    for (count, pose) in ballots {
        // Squared, so that one voter who is sure is heard among many who are not.
        let say = count.powi(2);
        match poses.iter_mut().find(|(_, known)| is_near(known, &pose)) {
            Some((total, known)) => {
                *total += say;
                *known = known.lerp_slerp(&pose, say / total.max(1.0));
            }
            None => poses.push((say, pose)),
        }
    }
    poses.sort_by(|a, b| b.0.total_cmp(&a.0));
    poses.into_iter().map(|(_, pose)| pose).collect()
}
