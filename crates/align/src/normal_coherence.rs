//! How well two surfaces that meet agree in their direction.

use nalgebra::Vector3;

/// Surfaces that cross at more than 45° are not the same surface.
const LEAST_COHERENCE: f32 = 0.7;

/// The cosine between two normals of either sign: 1 for parallel surfaces, 0 for those at right angles.
pub fn coherence(one: &Vector3<f32>, other: &Vector3<f32>) -> f32 {
    one.dot(other).abs().min(1.0)
}

/// How much a pair counts, from 0 to 1.
pub fn weight(coherence: f32) -> f32 {
    ((coherence - LEAST_COHERENCE) / (1.0 - LEAST_COHERENCE)).max(0.0).powi(2)
}
