//! A mesh or a cloud as points spread over its surface, with the measures that set the scale of the work.

use std::f64::consts::PI;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Mesh, median, spread};

/// More points than this add time and no accuracy that a scanner could match.
pub const MOST_SAMPLES: usize = 1_500_000;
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

/// How much each of red, green and blue adds to brightness.
const BRIGHTNESS: Vector3<f32> = Vector3::new(0.3, 0.55, 0.15);

impl Samples {
    /// `None` when there is no surface.
    pub fn of(mesh: &Mesh, most: usize) -> Option<Self> {
        let area = mesh.area();
        let count = if area > 0.0 { mesh.triangles.len().max(FEWEST_MESH_SAMPLES) } else { mesh.positions.len() };
        let (mut points, mut brightness) = (Vec::with_capacity(count.min(most)), Vec::new());
        mesh.for_each_sample(count.min(most), |sample| {
            points.push(sample.place);
            if !mesh.colours.is_empty() {
                brightness.push(sample.colour.dot(&BRIGHTNESS));
            }
        });
        if points.len() < FEWEST_POINTS {
            return None;
        }
        if brightness.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01) {
            brightness.clear();
        }
        let area = if area > 0.0 { area } else { area_of_cloud(&points, 1200) };
        area.is_finite().then_some(Self { origin: mesh.origin, points, brightness, area })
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
}

/// From the size of the disc that holds a few points, once the cloud is thinned to `most`. Faces that are nearer to each
/// other than that disc is wide count as one. There must be some points.
pub fn area_of_cloud(points: &[Point3<f32>], most: usize) -> f64 {
    const IN_DISC: usize = 8;
    let thinned: Vec<Point3<f64>> = spread(points.len(), most).map(|index| points[index].cast()).collect();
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
        let samples = Samples::of(&cloud, MOST_SAMPLES).unwrap();
        assert!((4.8..7.5).contains(&samples.area), "{}", samples.area);
        assert!(samples.middle().coords.norm() < 0.5);
    }
}
