//! Flattens patches, and cuts those that will not lie flat until they do.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use selvedge_geometry::{Mesh, Progress};

use crate::arap::{HOPELESS_SHARE, Layout};
use crate::cut::{Cutter, apart};
use crate::overlap::doubled_share;
use crate::patch::Patch;
use crate::strain::BroadStrain;
use crate::{FlattenOptions, UnfoldError};

/// The lips of a tear may cross by this share of a piece's area, which a cut would do more harm to mend.
const MOST_DOUBLED_SHARE: f64 = 0.002;
/// A dart is kept if it leaves no more than this share of the strain.
const DART_GAIN: f64 = 0.93;
/// After this many seams and darts a piece is halved, which bounds the work.
const MOST_SLITS: usize = 12;
/// A piece with less than this share of the whole area may be strained the more, the smaller it is, so that a crumb is
/// not shredded.
const CRUMB_SHARE: f64 = 0.02;

pub struct Job<'a> {
    pub mesh: &'a Mesh,
    pub options: &'a FlattenOptions,
    pub progress: &'a Progress,
    pub area: f64,
    pub triangles_done: AtomicUsize,
}

/// A layout, with what is wrong with it.
struct Trial {
    layout: Layout,
    strain: BroadStrain,
    turned: Vec<usize>,
    is_folded: bool,
}

impl Job<'_> {
    pub fn lay_out(&self, patches: Vec<Patch>) -> Result<Vec<Layout>, UnfoldError> {
        let one = |patch| if self.options.allow_cuts { self.with_cuts(patch) } else { self.whole(patch) };
        // Gathered before any error is chosen, so that which is reported does not depend on the threads.
        let results: Vec<_> = patches.into_par_iter().map(one).collect();
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn whole(&self, patch: Patch) -> Result<Vec<Layout>, UnfoldError> {
        if patch.is_closed() {
            return Err(UnfoldError::Closed);
        }
        let layout = Layout::new(self.mesh, patch, self.progress)?;
        if layout.share_of(&layout.turned_over()) > HOPELESS_SHARE {
            return Err(UnfoldError::NeedsCuts);
        }
        self.finished(layout)
    }

    fn with_cuts(&self, patch: Patch) -> Result<Vec<Layout>, UnfoldError> {
        if patch.is_closed() {
            return self.lay_out(Cutter::new(self.mesh, &patch).halves());
        }
        let mut trial = self.trial(patch)?;
        let area = trial.layout.area();
        let tolerated = self.options.tolerated_strain * (CRUMB_SHARE * self.area / area).sqrt().max(1.0);
        for _ in 0..MOST_SLITS {
            let patch = &trial.layout.patch;
            if patch.triangles.len() == 1 || !trial.is_folded && trial.strain.mean <= tolerated {
                // What stiffening could not right, such as a handle that noise made, is cut out.
                return match trial.turned.is_empty() {
                    true => self.finished(trial.layout),
                    false => self.lay_out(apart(patch, trial.turned)),
                };
            }
            let cutter = Cutter::new(self.mesh, patch);
            if let Some(opened) = cutter.seam(area) {
                trial = self.trial(opened)?;
                continue;
            }
            let darted = if trial.is_folded { None } else { cutter.dart(&trial.strain.around) };
            match darted.map(|patch| self.trial(patch)).transpose()? {
                Some(darted) if !darted.is_folded && darted.strain.mean < DART_GAIN * trial.strain.mean => {
                    trial = darted
                }
                _ => break,
            }
        }
        self.lay_out(Cutter::new(self.mesh, &trial.layout.patch).halves())
    }

    fn trial(&self, patch: Patch) -> Result<Trial, UnfoldError> {
        let layout = Layout::new(self.mesh, patch, self.progress)?;
        let turned = layout.turned_over();
        let is_folded = layout.share_of(&turned) > HOPELESS_SHARE || doubled_share(&layout) > MOST_DOUBLED_SHARE;
        Ok(Trial { strain: BroadStrain::of(&layout), layout, turned, is_folded })
    }

    fn finished(&self, layout: Layout) -> Result<Vec<Layout>, UnfoldError> {
        let done = self.triangles_done.fetch_add(layout.rests.len(), Ordering::Relaxed) + layout.rests.len();
        self.progress.report("Flattening", 0.1 + 0.85 * done as f32 / self.mesh.triangles.len() as f32)?;
        Ok(vec![layout])
    }
}
