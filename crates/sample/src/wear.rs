use crate::noise::Noise;

/// What time has done to the pieces. Lengths are shares of a usual piece's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wear {
    /// What is lost from each side of a tear, on average. At most 0.1.
    pub edge: f64,
    /// From 0, when all pieces lose as much, to 1, when they lose from nothing to twice that.
    pub unevenness: f64,
    /// From 0, when an edge is worn evenly, to 1, when it is bitten here and whole there.
    pub patchiness: f64,
    /// From 0, when corners wear as edges do, to 1, when their tips break off.
    pub blunting: f64,
    /// The depth of the fringe of loose threads. At most 0.1.
    pub fray: f64,
    /// How many a piece has, on average. At most 20.
    pub holes: f64,
    /// How far a piece's colours may have changed, from 0 to 1.
    pub fading: f64,
    /// From 0 to 1.
    pub staining: f64,
    /// The most that a piece is strained. At most 0.1.
    pub stretch: f64,
}

impl Default for Wear {
    fn default() -> Self {
        Self::WORN
    }
}

impl Wear {
    pub const NONE: Self = Self {
        edge: 0.0,
        unevenness: 0.0,
        patchiness: 0.0,
        blunting: 0.0,
        fray: 0.0,
        holes: 0.0,
        fading: 0.0,
        staining: 0.0,
        stretch: 0.0,
    };
    pub const FRESH: Self = Self { edge: 0.001, fray: 0.006, fading: 0.05, staining: 0.05, ..Self::NONE };
    pub const WORN: Self = Self {
        edge: 0.009,
        unevenness: 0.5,
        patchiness: 0.4,
        fray: 0.016,
        holes: 0.8,
        fading: 0.35,
        staining: 0.4,
        stretch: 0.008,
        ..Self::NONE
    };
    pub const BURIED: Self = Self {
        edge: 0.024,
        unevenness: 0.7,
        patchiness: 0.6,
        fray: 0.028,
        holes: 3.0,
        fading: 0.9,
        staining: 0.9,
        stretch: 0.025,
        ..Self::NONE
    };
    pub const NAMED: [(&str, Self); 4] =
        [("none", Self::NONE), ("fresh", Self::FRESH), ("worn", Self::WORN), ("buried", Self::BURIED)];

    /// Anything from none to worse than `BURIED`. Each kind of harm goes only loosely with the others.
    pub fn varied(seed: u64) -> Self {
        let mut dice = Noise::new(seed).branch(4).dice();
        let age = dice.between(-0.1, 1.0).max(0.0);
        let mut up_to = |most: f64| if dice.chance(0.25) { 0.0 } else { most * dice.between(0.0, 0.3 + 0.7 * age) };
        Self {
            edge: 0.04 * age.powf(1.5),
            fray: up_to(0.035),
            holes: up_to(4.0),
            fading: up_to(1.0),
            staining: up_to(1.0),
            stretch: up_to(0.03),
            unevenness: dice.between(0.0, 1.0),
            patchiness: dice.between(-0.2, 1.0).max(0.0),
            ..Self::NONE
        }
    }
}
