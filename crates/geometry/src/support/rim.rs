//! The plane and the colours of the rim of a scan.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

use crate::{DEVIATIONS_PER_MEDIAN, Plane, Sample, median, spread};

const SECTORS: usize = 32;
/// The rim is what lies beyond this share of the way out, in each direction.
const RIM_FROM: f64 = 0.88;
/// A table is flat to this share of its radius.
const ROUGHEST: f64 = 0.005;
/// No table is taken to be smoother than this share of its radius, which also covers rounding.
const SMOOTHEST: f64 = 2e-5;
/// A place within this many deviations of the plane lies on it.
pub const ON_PLANE: f64 = 3.5;
/// A colour is the table's if it is found in this many sectors of the rim. Cloth that overhangs is found in fewer.
const FEWEST_SECTORS: u32 = 12;
/// The table may be lit this much more dimly or brightly than it is at the rim.
const LIGHTS: [f32; 3] = [0.9, 1.0, 1.1];
/// Each channel of colour falls in one of this many steps.
const STEPS: usize = 24;

pub struct Table {
    /// Relative to the mesh's origin, through the middle of the scan.
    pub plane: Plane,
    /// The standard deviation of its points' heights.
    pub roughness: f64,
    /// Places on it, all round the rim.
    pub rim: Vec<Point3<f64>>,
    /// For each step of colour, the sectors that hold it, as bits. Empty without colour.
    sectors_of_colour: Vec<u32>,
}

impl Table {
    pub fn under(samples: &[Sample], is_coloured: bool) -> Option<Self> {
        let places: Vec<Point3<f64>> = samples.iter().map(|sample| sample.place.cast()).collect();
        let (rough, _) = flattest(&places, 0.15)?;
        let middle = Point3::from(places.iter().map(|at| at.coords).sum::<Vector3<f64>>() / places.len() as f64);
        let axes = rough.axes();
        let polar = |at: &Point3<f64>| {
            let local = (axes * (at - middle)).xy();
            (((local.y.atan2(local.x) / TAU + 1.0) * SECTORS as f64) as usize % SECTORS, local.norm())
        };
        let polar: Vec<_> = places.iter().map(polar).collect();
        let mut rim = Vec::new();
        for sector in 0..SECTORS {
            let mut inside: Vec<usize> = (0..places.len()).filter(|&at| polar[at].0 == sector).collect();
            inside.sort_by(|&a, &b| polar[b].1.total_cmp(&polar[a].1));
            // Not the very farthest, which may be a stray.
            let reach = inside.get(inside.len() / 50).map_or(0.0, |&at| polar[at].1);
            rim.extend(inside.into_iter().take_while(|&at| polar[at].1 > RIM_FROM * reach));
        }
        let radius = rim.iter().map(|&at| polar[at].1).sum::<f64>() / rim.len() as f64;
        let (mut plane, _) = flattest(&rim.iter().map(|&at| places[at]).collect::<Vec<_>>(), 0.5)?;
        let mut roughness = 0.0;
        for _ in 0..3 {
            let mut heights: Vec<f32> =
                rim.iter().map(|&at| (plane.height_of(&places[at]) / radius).abs() as f32).collect();
            roughness = f64::from(DEVIATIONS_PER_MEDIAN * median(&mut heights)).max(SMOOTHEST) * radius;
            rim.retain(|&at| plane.height_of(&places[at]).abs() < ON_PLANE * roughness);
            plane = Plane::fitting(rim.iter().map(|&at| places[at]))?;
        }

        let beyond = |side: f64| places.iter().filter(|at| side * plane.height_of(at) > ON_PLANE * roughness).count();
        let (above, below) = (beyond(1.0), beyond(-1.0));
        let sectors_held = rim.iter().fold(0_u32, |held, &at| held | 1 << polar[at].0).count_ones() as usize;
        let is_two_sided = above.min(below) > (above.max(below) / 4).max(places.len() / 50);
        if roughness > ROUGHEST * radius || sectors_held < SECTORS / 2 || is_two_sided {
            return None;
        }
        plane.normal *= if below > above { -1.0 } else { 1.0 };
        plane.point = middle - plane.normal * plane.height_of(&middle);

        let mut sectors_of_colour = vec![0; if is_coloured { STEPS.pow(3) } else { 0 }];
        for &at in rim.iter().filter(|_| is_coloured) {
            // A colour stands for the steps beside it too, which allows for noise.
            for (light, near) in LIGHTS.into_iter().flat_map(|light| (0..27).map(move |near| (light, near))) {
                let nudge = Vector3::new(near % 3, near / 3 % 3, near / 9).cast::<f32>().add_scalar(-1.0);
                let colour = samples[at].colour * light + nudge * 256.0 / STEPS as f32;
                sectors_of_colour[step_of(&colour)] |= 1 << polar[at].0;
            }
        }
        Some(Self { plane, roughness, rim: rim.into_iter().map(|at| places[at]).collect(), sectors_of_colour })
    }

    pub fn has_colour(&self, colour: [u8; 3]) -> bool {
        let step = step_of(&colour.map(f32::from).into());
        self.sectors_of_colour.get(step).is_none_or(|sectors| sectors.count_ones() >= FEWEST_SECTORS)
    }
}

fn step_of(colour: &Vector3<f32>) -> usize {
    colour.iter().fold(0, |step, channel| step * STEPS + ((channel * STEPS as f32 / 256.0) as usize).min(STEPS - 1))
}

/// Of many planes through three of the places, the one that has `share` of them nearest, and how near.
fn flattest(places: &[Point3<f64>], share: f64) -> Option<(Plane, f64)> {
    const TRIES: usize = 1000;
    let judges: Vec<_> = spread(places.len(), 500).map(|at| places[at]).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let attempt = |_| {
        let [a, b, c] = [random.choice(places)?, random.choice(places)?, random.choice(places)?];
        let plane = Plane { point: *a, normal: (b - a).cross(&(c - a)).try_normalize(0.0)? };
        let mut heights: Vec<f64> = judges.iter().map(|at| plane.height_of(at).abs()).collect();
        Some((plane, *heights.select_nth_unstable_by((share * judges.len() as f64) as usize, f64::total_cmp).1))
    };
    (0..TRIES).filter_map(attempt).min_by(|a, b| a.1.total_cmp(&b.1))
}
