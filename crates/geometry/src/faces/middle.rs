//! The surface midway between a shell's two faces.

use std::collections::BinaryHeap;

use nalgebra::{Matrix3, Matrix6, Point3, Vector3, Vector6};
use rayon::prelude::*;

use crate::{Cancelled, Mesh, Plane, PointTree, Progress, Sample, median, spread};

/// A patch is fitted to this many samples, so the number of samples sets its size.
const SAMPLES_IN_A_PATCH: usize = 64;
const SAMPLE_COUNTS: [usize; 9] = [1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000, 256_000];
const SAMPLES_FOR_EACH_PATCH: usize = 6;
const NEIGHBOURING_PATCHES: usize = 10;
/// The mean size of offsets over their root mean square is 1 for two clean layers, and 0.8 for the noise of one.
const LEAST_LAYERING: f32 = 0.89;
/// Normals of two faces cancel. Their mean is no longer than this where a patch holds both.
const MOST_MEAN_NORMAL: f64 = 0.4;
/// A patch of a thin shell is no thicker than this share of its radius.
const THICKEST: f64 = 0.3;

/// A quadratic surface over a plane.
pub struct Patch {
    centre: Point3<f64>,
    /// Its rows are two tangents and the normal, over the patch's radius.
    axes: Matrix3<f64>,
    coefficients: Vector6<f64>,
}

fn terms(local: &Vector3<f64>) -> Vector6<f64> {
    Vector6::new(1.0, local.x, local.y, local.x * local.x, local.x * local.y, local.y * local.y)
}

impl Patch {
    fn fitting(around: &[&Sample]) -> Option<Self> {
        let places = around.iter().map(|sample| sample.place.cast::<f64>());
        let plane = Plane::fitting(places.clone())?;
        let axes = plane.axes() / places.clone().map(|at| (at - plane.point).norm()).fold(0.0, f64::max);
        let (mut products, mut heights) = (Matrix6::identity() * 1e-3, Vector6::zeros());
        for local in places.map(|at| axes * (at - plane.point)) {
            products += terms(&local) * terms(&local).transpose();
            heights += terms(&local) * local.z;
        }
        Some(Self { centre: plane.point, axes, coefficients: products.cholesky()?.solve(&heights) })
    }

    pub fn normal(&self) -> Vector3<f64> {
        self.axes.row(2).transpose().normalize()
    }

    /// How far in front of the patch a place lies, in its radii.
    pub fn offset_of(&self, place: &Point3<f64>) -> f64 {
        let local = self.axes * (place - self.centre);
        local.z - self.coefficients.dot(&terms(&local))
    }

    fn turn_over(&mut self) {
        self.axes.row_mut(2).neg_mut();
        self.coefficients.neg_mut();
    }
}

struct Sampled {
    samples: Vec<Sample>,
    tree: PointTree,
}

impl Sampled {
    fn new(mesh: &Mesh, count: usize) -> Option<Self> {
        let samples = mesh.samples(count);
        let tree = PointTree::new(&samples.iter().map(|sample| sample.place).collect::<Vec<_>>())?;
        (samples.len() >= SAMPLES_IN_A_PATCH).then_some(Self { samples, tree })
    }

    fn around(&self, index: usize) -> Vec<&Sample> {
        let nearest = self.tree.nearest_few(&self.samples[index].place, SAMPLES_IN_A_PATCH);
        nearest.iter().map(|neighbour| &self.samples[neighbour.index as usize]).collect()
    }

    /// How clearly patches of this size hold two faces and little else. Zero where they do not.
    fn clarity(&self, mesh: &Mesh) -> f32 {
        let of_patch = |index: usize| {
            let around = self.around(index);
            let (patch, count) = (Patch::fitting(&around)?, around.len() as f64);
            let offsets = around.iter().map(|sample| patch.offset_of(&sample.place.cast()).abs());
            let thickness = (offsets.clone().map(|offset| offset * offset).sum::<f64>() / count).sqrt();
            if mesh.is_cloud() {
                let layering = (offsets.sum::<f64>() / count / thickness) as f32;
                return (thickness < THICKEST && layering > LEAST_LAYERING).then_some(layering);
            }
            let normals = around.iter().filter_map(|sample| mesh.area_normal(sample.source).try_normalize(0.0));
            let has_both = normals.sum::<Vector3<f64>>().norm() < MOST_MEAN_NORMAL * count;
            (thickness < THICKEST && has_both).then_some(1.0 - thickness as f32)
        };
        median(&mut spread(self.samples.len(), 100).map(|index| of_patch(index).unwrap_or(0.0)).collect::<Vec<_>>())
    }
}

pub struct Middle {
    patches: Vec<Patch>,
    centres: PointTree,
}

impl Middle {
    /// `None` when no size of patch shows two faces.
    pub fn of(mesh: &Mesh, progress: &Progress) -> Result<Option<Self>, Cancelled> {
        if !mesh.is_cloud() && mesh.area() == 0.0 {
            return Ok(None);
        }
        let (mut clearest, mut best) = (0.0, None);
        for (step, count) in SAMPLE_COUNTS.into_iter().enumerate() {
            progress.report("Measuring the shell", 0.05 * step as f32)?;
            let Some(sampled) = Sampled::new(mesh, count) else { break };
            let (clarity, is_all) = (sampled.clarity(mesh), sampled.samples.len() < count / 2);
            if clarity > clearest {
                (clearest, best) = (clarity, Some(sampled));
            } else if is_all || best.is_some() {
                break;
            }
        }
        let Some(sampled) = best else { return Ok(None) };
        let sites: Vec<_> = spread(sampled.samples.len(), sampled.samples.len() / SAMPLES_FOR_EACH_PATCH).collect();
        let patches: Vec<_> = sites.par_iter().filter_map(|&index| Patch::fitting(&sampled.around(index))).collect();
        let centres = PointTree::new(&patches.iter().map(|patch| patch.centre.cast()).collect::<Vec<_>>());
        Ok(centres.map(|centres| Self { patches, centres }.turned_alike()))
    }

    pub fn near(&self, place: &Point3<f32>) -> &Patch {
        &self.patches[self.centres.nearest(place).index as usize]
    }

    /// Passes each patch's side on to its neighbours, the most nearly parallel first (Hoppe and others, 1992).
    fn turned_alike(mut self) -> Self {
        let mut links = vec![Vec::new(); self.patches.len()];
        for (index, patch) in self.patches.iter().enumerate() {
            for neighbour in self.centres.nearest_few(&patch.centre.cast(), NEIGHBOURING_PATCHES) {
                links[index].push(neighbour.index as usize);
                links[neighbour.index as usize].push(index);
            }
        }
        let mut is_settled = vec![false; self.patches.len()];
        for seed in 0..self.patches.len() {
            let (mut queue, mut reached) = (BinaryHeap::from([(0, seed, seed)]), Vec::new());
            while let Some((_, index, from)) = queue.pop() {
                if std::mem::replace(&mut is_settled[index], true) {
                    continue;
                }
                if self.patches[index].normal().dot(&self.patches[from].normal()) < 0.0 {
                    self.patches[index].turn_over();
                }
                reached.push(index);
                let likeness = |other: usize| self.patches[index].normal().dot(&self.patches[other].normal()).abs();
                queue.extend(links[index].iter().map(|&other| (likeness(other).to_bits(), other, index)));
            }
            if reached.iter().map(|&index| self.patches[index].normal().sum()).sum::<f64>() < 0.0 {
                reached.into_iter().for_each(|index| self.patches[index].turn_over());
            }
        }
        self
    }
}
