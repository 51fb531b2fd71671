//! What a find is to be like, and the limits on that.

use std::ops::RangeInclusive;

use selvedge_geometry::Cancelled;
use selvedge_imaging::codec::CodecError;

use crate::noise::Noise;
use crate::{ClothOptions, Decoration, Tearing, Wear};

#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    #[error("{what} must be from {} to {}, not {}", limits.start(), limits.end(), (value * 1e3).round() / 1e3)]
    OutOfRange { what: &'static str, value: f64, limits: RangeInclusive<f64> },
    #[error(transparent)]
    Codec(#[from] CodecError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FindOptions {
    pub seed: u64,
    /// How many survive, of all the cloths together.
    pub pieces: usize,
    pub cloths: Vec<ClothOptions>,
    /// The root of the pieces' mean area.
    pub piece_size_m: f64,
    pub tearing: Tearing,
    pub wear: Wear,
    /// The share of each cloth's pieces that are lost.
    pub missing: f64,
    /// Places whose pieces are the first to be lost, the earliest most surely.
    pub lost_at: Vec<nalgebra::Point2<f64>>,
    /// The chance that a piece lies face down.
    pub face_down: f64,
    /// The most that a piece is turned.
    pub askew_deg: f64,
    /// The least and the most. Each piece has its own.
    pub px_per_cm: [f64; 2],
}

impl Default for FindOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            pieces: 12,
            cloths: vec![ClothOptions::default()],
            piece_size_m: 0.05,
            tearing: Tearing::default(),
            wear: Wear::default(),
            missing: 0.0,
            lost_at: Vec::new(),
            face_down: 0.0,
            askew_deg: 180.0,
            px_per_cm: [50.0; 2],
        }
    }
}

impl FindOptions {
    const MOST_PIECES: usize = 5000;
    const MOST_MISSING: f64 = 0.8;

    /// Any find of one to three cloths, in pieces 180 to 320 pixels wide, all face up: for training and testing.
    pub fn varied(seed: u64, pieces: usize) -> Self {
        let mut dice = Noise::new(seed).branch(6).dice();
        let (px_per_cm, count) = (dice.scale(55.0, 85.0), dice.pick(&[1, 1, 1, 2, 3]).min(pieces));
        let mut cloths: Vec<_> = (0..count).map(|_| ClothOptions::varied(dice.seed())).collect();
        // Cloths of one make are the hard ones to tell apart.
        if count > 1 && dice.chance(0.3) {
            cloths[1] = cloths[0].clone();
        }
        Self {
            seed,
            pieces,
            cloths,
            piece_size_m: 0.01 * dice.scale(180.0, 320.0) / px_per_cm,
            tearing: Tearing::varied(seed),
            wear: Wear::varied(seed),
            missing: dice.between(-0.3, 0.35).max(0.0),
            px_per_cm: [px_per_cm; 2],
            ..Self::default()
        }
    }

    /// Gives it so many cloths, each made from a seed of its own.
    pub fn set_cloths(&mut self, count: usize, make: impl Fn(u64) -> ClothOptions) -> Result<(), SampleError> {
        self.check_counts(count)?;
        let mut dice = Noise::new(self.seed).branch(7).dice();
        self.cloths = (0..count).map(|_| make(dice.seed())).collect();
        Ok(())
    }

    /// How many pieces of a cloth survive. The cloths share them equally.
    pub(crate) fn surviving_of(&self, cloth: usize) -> usize {
        self.pieces.saturating_sub(cloth).div_ceil(self.cloths.len().max(1))
    }

    /// How many pieces a cloth is torn into.
    pub fn torn_from(&self, cloth: usize) -> usize {
        (self.surviving_of(cloth) as f64 / (1.0 - self.missing)).round() as usize
    }

    fn check_counts(&self, cloths: usize) -> Result<(), SampleError> {
        within("the number of fragments", self.pieces as f64, 1.0..=Self::MOST_PIECES as f64)?;
        within("the number of cloths", cloths as f64, 1.0..=self.pieces as f64)?;
        within("the share that is missing", self.missing, 0.0..=Self::MOST_MISSING)
    }

    pub(crate) fn check(&self) -> Result<(), SampleError> {
        self.check_counts(self.cloths.len())?;
        within("the share that lies face down", self.face_down, 0.0..=1.0)?;
        within("the turn in degrees", self.askew_deg, 0.0..=180.0)?;
        within("pixels a centimetre", self.px_per_cm[0], 1.0..=5000.0)?;
        within("the most pixels a centimetre", self.px_per_cm[1], self.px_per_cm[0]..=5000.0)?;
        let Tearing { ragged, smooth, along_threads, cut, roughness, forks, crossings, inequality, border } =
            self.tearing;
        [ragged, smooth, along_threads, cut]
            .into_iter()
            .try_for_each(|odds| within("a tear's odds", odds, 0.0..=1e6))?;
        shares("each share of the tearing", [roughness, forks, crossings, inequality, border])?;
        self.cloths.iter().try_for_each(ClothOptions::check)?;
        self.wear.check()
    }
}

impl ClothOptions {
    pub(crate) fn check(&self) -> Result<(), SampleError> {
        if let Decoration::Picture(picture) = &self.decoration {
            within("the picture's shorter side in pixels", picture.width().min(picture.height()).into(), 1.0..=1e5)?;
        }
        let Some(weave) = &self.weave else { return Ok(()) };
        within("threads a centimetre", weave.warp.threads_per_cm, 1.0..=200.0)?;
        within("weft threads a centimetre", weave.weft.threads_per_cm, 0.5..=800.0)?;
        for yarn in [weave.warp, weave.weft] {
            within("a yarn's cover", yarn.cover, 0.2..=1.0)?;
            within("a yarn's twist in degrees", yarn.twist_deg, 0.0..=70.0)?;
        }
        shares("a weave's irregularity and wander", [weave.irregularity, weave.wander])
    }
}

impl Wear {
    pub(crate) fn check(&self) -> Result<(), SampleError> {
        let lengths = [("the wear of an edge", self.edge), ("fraying", self.fray), ("stretch", self.stretch)];
        lengths.into_iter().try_for_each(|(what, value)| within(what, value, 0.0..=0.1))?;
        within("holes a piece", self.holes, 0.0..=20.0)?;
        shares("each share of the wear", [self.unevenness, self.patchiness, self.blunting, self.fading, self.staining])
    }
}

pub fn within(what: &'static str, value: f64, limits: RangeInclusive<f64>) -> Result<(), SampleError> {
    if limits.contains(&value) { Ok(()) } else { Err(SampleError::OutOfRange { what, value, limits }) }
}

fn shares(what: &'static str, values: impl IntoIterator<Item = f64>) -> Result<(), SampleError> {
    values.into_iter().try_for_each(|value| within(what, value, 0.0..=1.0))
}
