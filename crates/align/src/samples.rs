//! A mesh or a cloud as points spread over its surface, with the measures that set the scale of the work.

use std::f64::consts::PI;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

/// More points than this add time and no accuracy that a scanner could match.
const MOST_SAMPLES: usize = 1_500_000;
/// A coarse mesh is sampled at least this densely, so that its large faces count as surface.
const FEWEST_MESH_SAMPLES: usize = 60_000;
const FEWEST_POINTS: usize = 12;

pub struct Samples {
    pub origin: Vector3<f64>,
    pub points: Vec<Point3<f32>>,
    /// The brightness of each point, from 0 to 255. Empty without colour.
    pub brightness: Vec<f32>,
    pub area: f64,
}

fn brightness_of([red, green, blue]: [u8; 3]) -> f32 {
    0.3 * f32::from(red) + 0.55 * f32::from(green) + 0.15 * f32::from(blue)
}

impl Samples {
    /// `None` when there is no surface.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        let area = mesh.area();
        let mut samples = if area > 0.0 { Self::on_triangles(mesh, area) } else { Self::from_cloud(mesh)? };
        if samples.brightness.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01) {
            samples.brightness.clear();
        }
        (samples.area > 0.0 && samples.area.is_finite()).then_some(samples)
    }

    /// The usual distance between neighbouring points.
    pub fn spacing(&self) -> f64 {
        (self.area / self.points.len() as f64).sqrt()
    }

    /// A place amid the points, which strays do not pull away.
    pub fn middle(&self) -> Point3<f32> {
        let few: Vec<_> = self.points.iter().step_by(self.points.len().div_ceil(255)).collect();
        Point3::from([0, 1, 2].map(|axis| median(&mut few.iter().map(|point| point[axis]).collect::<Vec<_>>())))
    }

    fn on_triangles(mesh: &Mesh, area: f64) -> Self {
        let count = mesh.triangles.len().clamp(FEWEST_MESH_SAMPLES, MOST_SAMPLES);
        let mut samples = Self { origin: mesh.origin, points: Vec::with_capacity(count), brightness: vec![], area };
        let (mut owed, mut place) = (0.5, [0.5_f32; 2]);
        for (triangle, vertices) in mesh.triangles.iter().enumerate() {
            owed += mesh.area_normal(triangle).norm() / 2.0 / area * count as f64;
            let [a, b, c] = mesh.corners(triangle);
            while owed >= 1.0 {
                owed -= 1.0;
                // Steps by the plastic number's powers cover a square evenly; its far half is folded back.
                place = [place[0] + 0.754_877_7, place[1] + 0.569_840_3].map(|at| if at < 1.0 { at } else { at - 1.0 });
                let [u, v] = if place[0] + place[1] > 1.0 { place.map(|at| 1.0 - at) } else { place };
                samples.points.push(a + (b - a) * u + (c - a) * v);
                if !mesh.colours.is_empty() {
                    let [a, b, c] = vertices.map(|vertex| brightness_of(mesh.colours[vertex as usize]));
                    samples.brightness.push(a + (b - a) * u + (c - a) * v);
                }
            }
        }
        samples
    }

    fn from_cloud(mesh: &Mesh) -> Option<Self> {
        if mesh.positions.len() < FEWEST_POINTS {
            return None;
        }
        let kept = spread(mesh.positions.len(), MOST_SAMPLES);
        let points: Vec<_> = kept.clone().map(|index| mesh.positions[index]).collect();
        let brightness = kept.map_while(|index| mesh.colours.get(index).copied().map(brightness_of)).collect();
        Some(Self { origin: mesh.origin, area: area_of_cloud(&points), points, brightness })
    }
}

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

/// Zero for no values.
pub fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1 }
}

/// From the size of the disc that holds a few of a thinned cloud's points.
fn area_of_cloud(points: &[Point3<f32>]) -> f64 {
    const IN_DISC: usize = 8;
    let thinned: Vec<Point3<f64>> = spread(points.len(), 1200).map(|index| points[index].cast()).collect();
    let disc_at = |probe: usize| {
        let mut nearest = [f64::INFINITY; IN_DISC];
        for squared in thinned.iter().map(|point| (point - thinned[probe]).norm_squared()) {
            if squared < nearest[IN_DISC - 1] && squared > 0.0 {
                nearest[IN_DISC - 1] = squared;
                nearest.sort_unstable_by(f64::total_cmp);
            }
        }
        PI * nearest[IN_DISC - 1]
    };
    let mut discs: Vec<f64> = spread(thinned.len(), 41).map(disc_at).collect();
    discs.sort_unstable_by(f64::total_cmp);
    discs[discs.len() / 2] / IN_DISC as f64 * thinned.len() as f64
}

#[cfg(test)]
mod tests {
    use selvedge_geometry::shapes;

    use super::*;

    #[test]
    fn a_cloud_has_about_the_area_of_its_surface_despite_strays() {
        let mut cloud = shapes::sheet(150, 150, |u, v| Point3::new(3.0 * u, 2.0 * v, 0.0));
        cloud.triangles.clear();
        cloud.positions.extend((1..200).map(|step| Point3::new(0.0, 0.0, 1e3 * step as f32)));
        let samples = Samples::of(&cloud).unwrap();
        assert!((4.8..7.5).contains(&samples.area), "{}", samples.area);
        assert!(samples.middle().coords.norm() < 0.5);
    }
}
