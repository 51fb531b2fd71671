//! Even, repeatable samples of lists and surfaces, and their middle values.

use nalgebra::{Point3, Vector3};

use crate::Mesh;

/// Up to `most` of `count` indices, in order: one from each equal stretch, at a place that varies so as not to beat
/// with a scanner's rows.
pub fn spread(count: usize, most: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).map(move |stretch| {
        if taken == count {
            return stretch;
        }
        let (from, to) = (stretch * count / taken, (stretch + 1) * count / taken);
        from + fastrand::Rng::with_seed(stretch as u64).usize(..to - from)
    })
}

/// The upper of the middle two for an even number of values, and zero for none. It reorders them.
pub fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1 }
}

/// The value that this share of the others lie below, and zero for none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by(((last as f32 * share) as usize).min(last), f32::total_cmp).1
}

/// Turns the median size of normally distributed values into their standard deviation.
pub const DEVIATIONS_PER_MEDIAN: f32 = 1.48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Relative to the mesh's origin.
    pub place: Point3<f32>,
    /// Black where the mesh has no vertex colours.
    pub colour: Vector3<f32>,
    /// The triangle that it lies on or, where there is no area, as in a cloud, the vertex that it is.
    pub source: usize,
}

impl Mesh {
    /// Visits about `count` places spread evenly over the surface, or up to as many of a cloud's points.
    pub fn for_each_sample(&self, count: usize, mut visit: impl FnMut(Sample)) {
        let colour = |vertex: usize| Vector3::from(self.colours.get(vertex).map_or([0.0; 3], |rgb| rgb.map(f32::from)));
        let area = self.area();
        if area == 0.0 {
            let sample = |source| Sample { place: self.positions[source], colour: colour(source), source };
            return spread(self.positions.len(), count).map(sample).for_each(visit);
        }
        let (mut owed, mut shares) = (0.5, [0.5_f32; 2]);
        for (source, vertices) in self.triangles.iter().enumerate() {
            owed += self.area_normal(source).norm() / 2.0 / area * count as f64;
            while owed >= 1.0 {
                owed -= 1.0;
                // Steps by the plastic number's powers cover a square evenly; its far half is folded back.
                shares =
                    [shares[0] + 0.754_877_7, shares[1] + 0.569_840_3].map(|at| if at < 1.0 { at } else { at - 1.0 });
                let [u, v] = if shares[0] + shares[1] > 1.0 { shares.map(|at| 1.0 - at) } else { shares };
                let blend = |[a, b, c]: [Vector3<f32>; 3]| a + (b - a) * u + (c - a) * v;
                let place = blend(self.corners(source).map(|corner| corner.coords)).into();
                visit(Sample { place, colour: blend(vertices.map(|vertex| colour(vertex as usize))), source });
            }
        }
    }

    pub fn samples(&self, count: usize) -> Vec<Sample> {
        let mut samples = Vec::new();
        self.for_each_sample(count, |sample| samples.push(sample));
        samples
    }
}

#[cfg(test)]
mod tests {
    use crate::shapes;

    use super::*;

    #[test]
    fn samples_follow_area_and_not_the_density_of_triangles() {
        let mesh = shapes::sheet(10, 1, |u, v| Point3::new(u.powi(4), v, 0.0));
        let samples = mesh.samples(4000);
        let in_a_quarter = samples.iter().filter(|sample| sample.place.x > 0.0 && sample.place.y > 0.0).count();
        assert!(samples.len() == 4000 && in_a_quarter.abs_diff(1000) < 30, "{in_a_quarter}");
    }
}
