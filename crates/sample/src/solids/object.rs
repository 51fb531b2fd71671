//! The object before it broke, as a signed distance. Z is up.

use nalgebra::{Point3, Vector3, vector};

use super::grain::Grain;
use super::{Form, SolidOptions, any_direction, between};

pub struct Object<'a> {
    options: SolidOptions,
    grain: &'a Grain,
    /// Its half widths.
    radii: Vector3<f32>,
    /// A vessel's mouth, as a share of its half height, and how much it narrows towards its foot.
    mouth: f32,
    taper: f32,
    /// How far the hand strayed from the ideal form.
    waywardness: f32,
    ornament_size: f32,
    /// Whether the ornament is cut in steps, or runs round in rings.
    is_carved: bool,
    /// Of a slab's back.
    back_roughness: f32,
    /// The balls that a sculpture is made of.
    lumps: Vec<(Point3<f32>, f32)>,
    clay: Vector3<f32>,
    paint: Vector3<f32>,
}

impl<'a> Object<'a> {
    pub fn new(options: &SolidOptions, grain: &'a Grain, random: &mut fastrand::Rng) -> Self {
        let size = options.size_mm;
        let radii = match options.form {
            Form::Vessel => vector![0.95, 0.95, between(random, 0.8, 1.35)] * size,
            Form::Slab => vector![size, size * between(random, 0.6, 0.95), options.wall_mm / 2.0],
            Form::Sculpture => Vector3::repeat(1.3 * size),
            Form::Block => vector![1.0, 1.0, between(random, 0.2, 0.8)] * size,
        };
        let lump = |_| (Point3::from(any_direction(random) * size * 0.55), size * between(random, 0.35, 0.65));
        let lumps = (0..5).map(lump).chain([(Point3::origin(), 0.65 * size)]).collect();
        let clay = vector![170.0, 120.0, 90.0] * between(random, 0.85, 1.15);
        Self {
            options: *options,
            grain,
            radii,
            mouth: between(random, 0.3, 0.9),
            taper: between(random, -0.1, 0.25),
            waywardness: between(random, 0.0, 0.025) * size,
            ornament_size: between(random, 5.0, 28.0),
            is_carved: random.bool(),
            back_roughness: between(random, 0.0, 0.12),
            lumps,
            clay,
            paint: if random.bool() { clay } else { Vector3::from_fn(|_, _| between(random, 30.0, 220.0)) },
        }
    }

    /// Half the sides of a box that holds it.
    pub fn reach(&self) -> Vector3<f32> {
        self.radii.map(|radius| radius * 1.15 + 8.0)
    }

    /// The direction through the wall at a place, along which cracks mostly run. `None` where there is no wall.
    pub fn through_wall(&self, place: &Point3<f32>) -> Option<Vector3<f32>> {
        match self.options.form {
            Form::Vessel => place.coords.component_div(&self.radii.component_mul(&self.radii)).try_normalize(0.0),
            Form::Slab => Some(Vector3::z()),
            Form::Sculpture | Form::Block => None,
        }
    }

    pub fn distance(&self, at: &Point3<f32>) -> f32 {
        let (radii, wall) = (self.radii, self.options.wall_mm);
        match self.options.form {
            Form::Vessel => {
                let girth = 1.0 + self.taper * (at.z / radii.z).clamp(-1.0, 1.0);
                let radii = radii.component_mul(&vector![girth, girth, 1.0]);
                let scaled = at.coords.component_div(&radii);
                let out = (scaled.norm() - 1.0) * (scaled.norm() + 1e-3) / (scaled.component_div(&radii).norm() + 1e-6);
                if out.abs() > wall + 12.0 {
                    return out.abs() - wall;
                }
                let out = out + self.waywardness * self.grain.at(at, 0.8 * radii.x, 1);
                let half = wall / 2.0 * (1.0 + 0.05 * self.waywardness * self.grain.at(at, radii.x, 2));
                (out - half - self.ornament(at)).max(-out - half).max(at.z - self.mouth * radii.z)
            }
            Form::Slab => {
                let plan = Point3::new(at.x, at.y, 0.0);
                let back = self.back_roughness * 14.0 * self.grain.rough(&plan, 20.0, 3, 0.3, 3);
                let faces = (at.z - radii.z - self.ornament(&plan)).max(back - at.z - radii.z);
                faces.max(at.x.abs() - radii.x).max(at.y.abs() - radii.y)
            }
            Form::Sculpture => {
                let nearness: f32 =
                    self.lumps.iter().map(|(centre, radius)| ((radius - (at - centre).norm()) / 4.0).exp()).sum();
                (-4.0 * nearness.ln() - self.ornament(at)).max(-at.z - 0.6 * radii.z)
            }
            Form::Block => {
                let round = at.xy().coords.norm() - radii.x;
                let side = if self.is_carved {
                    round.max(at.x.abs() - 0.75 * radii.x).max(at.y.abs() - 0.8 * radii.x)
                } else {
                    round
                };
                let bore = if self.taper > 0.12 { -round - 0.6 * radii.x } else { f32::MIN };
                let floor = at.z - 0.1 * radii.z;
                let groove = (self.ornament_size / 2.0 + 2.0 - (at.y - 0.2 * radii.x).abs()).min(floor);
                let rebate = (round + self.back_roughness * 3.0 * radii.x).min(-at.z - 0.3 * radii.z);
                side.max(bore).max(groove).max(rebate).max(at.z.abs() - radii.z)
            }
        }
    }

    fn ornament(&self, at: &Point3<f32>) -> f32 {
        // Kept gentle, so that the sum is still nearly a distance.
        let height = self.options.ornament_mm.min(0.12 * self.ornament_size);
        match (self.is_carved, self.options.form) {
            (true, _) => height * (2.5 * self.grain.at(at, self.ornament_size, 4)).clamp(-1.0, 1.0),
            (false, Form::Vessel) => {
                0.5 * height * self.grain.at(&Point3::new(0.0, 0.0, at.z), self.ornament_size / 2.0, 4)
            }
            (false, _) => height * self.grain.rough(at, self.ornament_size, 2, 0.35, 4),
        }
    }

    pub fn colour(&self, at: &Point3<f32>, is_broken: bool) -> Vector3<f32> {
        let painted =
            if is_broken { 0.0 } else { (4.0 * self.grain.at(at, 1.5 * self.ornament_size, 5)).clamp(0.0, 1.0) };
        self.clay.lerp(&self.paint, painted)
    }
}
