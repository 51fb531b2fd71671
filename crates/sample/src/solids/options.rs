//! What to break, and how.

use super::between;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A jar or a bowl.
    Vessel,
    /// A piece of wall: plain, or with a relief.
    Slab,
    /// A lumpy figure with ornament.
    Sculpture,
    /// A dressed drum of stone with a groove, whose plain faces fit many others.
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scanning {
    Mesh,
    Cloud { spacing_mm: f32, has_normals: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidWear {
    /// Lost from each broken face, on average.
    pub loss_mm: f32,
    /// The standard deviation of that loss, as a share of it.
    pub unevenness: f32,
    pub pit_size_mm: f32,
    /// Edges are rounded off over about this width.
    pub rounding_mm: f32,
    /// The depth of flakes off the edges.
    pub chips_mm: f32,
    /// How far a piece's brightness may change, as a share.
    pub staining: f32,
}

impl SolidWear {
    pub const FRESH: Self = Self::by(0.0);
    pub const WORN: Self = Self::by(0.4);

    /// From 0 for a fresh break to 1 for a sherd that has been rolled about.
    pub const fn by(amount: f32) -> Self {
        Self {
            loss_mm: 0.02 + 0.9 * amount,
            unevenness: 0.45,
            pit_size_mm: 8.0,
            rounding_mm: 2.8 * amount,
            chips_mm: 2.0 * amount,
            staining: 0.05 + 0.15 * amount,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidOptions {
    pub seed: u64,
    pub form: Form,
    /// About the radius of the whole object.
    pub size_mm: f32,
    /// Of a vessel or a slab.
    pub wall_mm: f32,
    /// How boldly the original surface is shaped, from 0 for plain.
    pub ornament_mm: f32,
    pub pieces: usize,
    /// The typical slope of a crack's largest waves, and the share of it that each finer scale keeps.
    pub crack_slope: f32,
    pub crack_persistence: f32,
    /// The share of cracks that fork in three. The rest run across until they meet an older one.
    pub forks: f32,
    /// The share of cracks that knock a small piece off, and do not run through the middle.
    pub splinters: f32,
    pub wear: SolidWear,
    pub scanning: Scanning,
    pub noise_mm: f32,
    pub is_coloured: bool,
}

impl Default for SolidOptions {
    fn default() -> Self {
        Self {
            seed: 1,
            form: Form::Vessel,
            size_mm: 65.0,
            wall_mm: 7.0,
            ornament_mm: 0.2,
            pieces: 8,
            crack_slope: 0.17,
            crack_persistence: 0.9,
            forks: 0.5,
            splinters: 0.0,
            wear: SolidWear::FRESH,
            scanning: Scanning::Mesh,
            noise_mm: 0.02,
            is_coloured: false,
        }
    }
}

impl SolidOptions {
    /// Everything drawn at random, for training.
    pub fn varied(seed: u64) -> Self {
        let random = &mut fastrand::Rng::with_seed(seed ^ 0x50_11D5);
        let form = [Form::Vessel, Form::Slab, Form::Sculpture, Form::Vessel, Form::Slab, Form::Block, Form::Vessel]
            [seed as usize % 7];
        let (size, wall) = match form {
            Form::Vessel => ([55.0, 90.0], [4.5, 11.0]),
            Form::Slab => ([65.0, 115.0], [9.0, 26.0]),
            Form::Sculpture | Form::Block => ([42.0, 65.0], [0.0; 2]),
        };
        let is_walled = matches!(form, Form::Vessel | Form::Slab);
        let amount = if random.f32() < if form == Form::Block { 0.6 } else { 0.15 } {
            0.0
        } else {
            random.f32().powf(if is_walled { 0.7 } else { 1.6 })
        };
        let wear = SolidWear {
            unevenness: between(random, 0.2, 0.75),
            pit_size_mm: between(random, 5.0, 16.0),
            rounding_mm: amount * between(random, 1.5, 3.6),
            chips_mm: between(random, -2.0, 3.5).max(0.0),
            staining: between(random, 0.02, 0.3),
            ..SolidWear::by(amount)
        };
        let scanning = match random.f32() {
            share if share < 0.12 => Scanning::Cloud { spacing_mm: between(random, 0.6, 1.1), has_normals: false },
            share if share < 0.55 && !is_walled => {
                Scanning::Cloud { spacing_mm: between(random, 1.0, 2.4), has_normals: true }
            }
            _ => Scanning::Mesh,
        };
        Self {
            seed,
            form,
            size_mm: between(random, size[0], size[1]),
            wall_mm: between(random, wall[0], wall[1]),
            ornament_mm: between(random, -0.3, 1.0).max(0.0) * if form == Form::Vessel { 0.8 } else { 2.0 },
            pieces: random.usize(6..=13),
            crack_slope: between(random, 0.07, 0.24),
            crack_persistence: between(random, 0.7, 1.05),
            forks: random.f32(),
            splinters: between(random, -0.3, 0.4).max(0.0),
            wear,
            scanning,
            noise_mm: between(random, -0.02, 0.07).max(0.0),
            is_coloured: random.f32() < 0.35,
        }
    }

    /// With sizes that a grid of millimetres can hold.
    pub(super) fn within_reason(&self) -> Self {
        let held = |value: f32, low: f32, high: f32| if value >= low { value.min(high) } else { low };
        let scanning = match self.scanning {
            Scanning::Cloud { spacing_mm, has_normals } => {
                Scanning::Cloud { spacing_mm: held(spacing_mm, 0.3, 10.0), has_normals }
            }
            Scanning::Mesh => Scanning::Mesh,
        };
        Self {
            size_mm: held(self.size_mm, 15.0, 200.0),
            wall_mm: held(self.wall_mm, 2.5, 40.0),
            pieces: self.pieces.clamp(1, 500),
            wear: SolidWear { rounding_mm: held(self.wear.rounding_mm, 0.0, 5.0), ..self.wear },
            scanning,
            ..*self
        }
    }
}
