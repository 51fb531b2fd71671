//! Flattens patches, and cuts those that will not lie flat until they do.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use selvedge_geometry::{Mesh, Progress, Welding};

use crate::arap::{HOPELESS_SHARE, Layout};
use crate::coarse::Coarse;
use crate::cut::{Cutter, apart, second_opening};
use crate::net::Net;
use crate::overlap::doubled_share;
use crate::patch::{Patch, next};
use crate::route::Router;
use crate::strain::BroadStrain;
use crate::surface::Surface;
use crate::{FlattenOptions, UnfoldError, sew};

/// The lips of a tear may cross by this share of a piece's area, which a cut would do more harm to mend.
const MOST_DOUBLED_SHARE: f64 = 0.002;
/// Cloth that has hung or lain is sheared, so the lips of a slit between chosen seams may cross by more.
const MOST_DOUBLED_BETWEEN_SEAMS: f64 = 0.02;
/// A dart is kept if it leaves no more than this share of the strain.
const DART_GAIN: f64 = 0.93;
/// After this many seams and darts a piece is halved, which bounds the work.
const MOST_SLITS: usize = 12;
/// A piece with less than this share of the whole area may be strained the more, the smaller it is, so that a crumb is
/// not shredded.
const CRUMB_SHARE: f64 = 0.02;

/// On a patch of more triangles than this, cuts are tried on a stand-in with about so many vertices.
const DENSE: usize = 100_000;
const COARSE_VERTICES: usize = 12_000;
/// What the stand-in found to lie flat is cut further only at this many times the tolerated strain.
const LENIENCE: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub mesh: &'a Mesh,
    pub options: FlattenOptions,
    pub progress: &'a Progress,
    pub area: f64,
    pub triangles_done: &'a AtomicUsize,
    /// Whether its patches were cut as a stand-in showed.
    pub is_planned: bool,
    /// Whether a person or a tailor's rule has cut them.
    pub is_guided: bool,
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
        let is_dense = patch.triangles.len() > DENSE && !self.is_planned;
        if is_dense && (patch.is_closed() || second_opening(&Surface::new(self.mesh, &patch)).is_some()) {
            return self.as_planned(patch);
        } else if patch.is_closed() {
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
            if is_dense {
                return self.as_planned(trial.layout.patch);
            }
            let cutter = Cutter::new(self.mesh, patch);
            if let Some(opened) = cutter.seam() {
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

    /// Finds the cuts on a coarse stand-in, and makes them on the patch.
    fn as_planned(&self, mut patch: Patch) -> Result<Vec<Layout>, UnfoldError> {
        let surface = Surface::new(self.mesh, &patch);
        let Coarse { mesh, fans } = Coarse::of(&surface, COARSE_VERTICES);
        // The lips of an earlier cut lie at the same places, and must not be joined again.
        let each: Vec<_> = (0..fans.len() as u32).collect();
        let parts = sew::whole(&mesh, &Welding { welded_of: each.clone(), first_of: each }).parts();
        let (progress, triangles_done) = (&self.progress.silenced(), &AtomicUsize::new(0));
        let mut lips = BTreeMap::<_, usize>::new();
        for Layout { patch, .. } in
            (Job { mesh: &mesh, progress, triangles_done, is_planned: true, ..*self }).lay_out(parts)?
        {
            for edge in patch.borders().concat() {
                let [from, to] = [edge, next(edge)].map(|corner| fans[patch.vertices[corner] as usize]);
                *lips.entry((from.min(to), from.max(to))).or_default() += 1;
            }
        }
        let (mut net, mut router) = (Net::default(), Router::new(&surface));
        for ((from, to), _) in lips.into_iter().filter(|&(_, count)| count > 1) {
            router.between(&surface, from, to).inspect(|course| net.add(course, None));
        }
        net.mend(&surface, &mut router);
        net.cut(&surface, &mut patch);
        let options = FlattenOptions { tolerated_strain: LENIENCE * self.options.tolerated_strain, ..self.options };
        Job { options, is_planned: true, ..*self }.lay_out(patch.parts())
    }

    fn trial(&self, patch: Patch) -> Result<Trial, UnfoldError> {
        let layout = Layout::new(self.mesh, patch, self.progress)?;
        let turned = layout.turned_over();
        let most_doubled = if self.is_guided { MOST_DOUBLED_BETWEEN_SEAMS } else { MOST_DOUBLED_SHARE };
        let is_folded = layout.share_of(&turned) > HOPELESS_SHARE || doubled_share(&layout) > most_doubled;
        Ok(Trial { strain: BroadStrain::of(&layout), layout, turned, is_folded })
    }

    fn finished(&self, layout: Layout) -> Result<Vec<Layout>, UnfoldError> {
        let done = self.triangles_done.fetch_add(layout.rests.len(), Ordering::Relaxed) + layout.rests.len();
        self.progress.report("Flattening", 0.1 + 0.85 * done as f32 / self.mesh.triangles.len() as f32)?;
        Ok(vec![layout])
    }
}
