//! Finishes a pose on the fine level, and weighs it.

use selvedge_geometry::spread;

use super::body::Couple;
use super::contact::{CLOSE, Contact};
use super::evidence::{Evidence, Outline, touches};
use super::icp::{eased_apart, refine};
use super::meeting::Touch;
use super::scorer::SCORERS;
use super::search::{REACH, few};
use super::surfel::{Motion, Place};
use crate::join::probability;
use crate::{Join, Spot};

/// The ICP's scales.
const FINISHING: [f32; 6] = [0.9, 0.7, 0.5, 0.4, 0.3, 0.3];
const FINE_REACH: f32 = 3.0;
const MOST_FINE_PROBES: usize = 700;
const SPOTS: usize = 16;

#[derive(Clone)]
pub struct Fit {
    pub motion: Motion,
    /// A place in the contact, on the moving body.
    pub place: Place,
    pub evidence: Evidence,
    pub log_odds: f32,
    seam: Vec<Touch>,
}

impl Couple<'_> {
    /// From a pose that is nearly right.
    pub fn seat(self, motion: Motion) -> Option<Fit> {
        self.finish(self.trial(motion)?.motion)
    }

    pub fn finish(self, motion: Motion) -> Option<Fit> {
        let all: Vec<u32> = (0..self.moving.fine.surfels.len() as u32).collect();
        let (near, frames) = (self.fine_faces(&all).near(&motion, FINE_REACH), self.near_frames(&motion, REACH));
        let motion = refine(self, self.fine_faces(&few(&near, MOST_FINE_PROBES)), &frames, motion, &FINISHING)?;
        let faces = self.fine_faces(&near);
        let mut seam = touches(faces, &motion);
        let fine = Contact::of(faces, &seam, &motion);
        let coarse = self.coarse_faces(&all[..self.moving.coarse.surfels.len()]).near(&motion, REACH);
        let evidence = Evidence::new(self, Outline::of(self, &coarse, &frames, &motion), fine);
        seam.retain(|touch| touch.gap.abs() < CLOSE);
        let place = self.moving.fine.surfels[seam.get(seam.len() / 2)?.moving as usize].place;
        Some(Fit {
            motion: eased_apart(faces, &motion),
            place,
            evidence,
            log_odds: SCORERS.fit.log_odds(&evidence.inputs()),
            seam: farthest_apart(&seam),
        })
    }

    /// The fixed body is `a`.
    pub fn join(self, [a, b]: [usize; 2], fit: &Fit) -> Join {
        let spot = |touch: &Touch| Spot {
            place: self.fixed.in_scan(&touch.place),
            normal: self.fixed.turn_into_scan() * touch.normal.cast().normalize(),
        };
        Join {
            a,
            b,
            a_from_b: self.pose_between_scans(&fit.motion),
            probability: probability(fit.log_odds.into()),
            cues: fit.evidence.cues(),
            seam: fit.seam.iter().map(spot).collect(),
        }
    }
}

fn farthest_apart(touches: &[Touch]) -> Vec<Touch> {
    let mut left: Vec<(f32, Touch)> = spread(touches.len(), 8 * SPOTS).map(|at| (f32::MAX, touches[at])).collect();
    let next = || {
        let farthest = (0..left.len()).max_by(|&a, &b| left[a].0.total_cmp(&left[b].0))?;
        let (_, taken) = left.swap_remove(farthest);
        left.iter_mut().for_each(|(apart, touch)| *apart = apart.min((touch.place - taken.place).norm_squared()));
        Some(taken)
    };
    std::iter::from_fn(next).take(SPOTS).collect()
}
