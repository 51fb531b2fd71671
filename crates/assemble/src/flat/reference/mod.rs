//! Finds where flat pieces lie on a picture of the whole: a line drawing or an older photograph, of unknown scale.
//!
//! The two need not look alike, so they are compared by the way that their lines run. A few large pieces are tried at
//! every scale. At the best, each piece is correlated with the whole picture at every turn, and its likeliest places are
//! refined. A place is sure only if no other comes near it, which on a repeating pattern none may be.

mod climb;
mod field;
mod levels;
mod scale;
mod sweep;

use std::f64::consts::PI;

use nalgebra::Vector3;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::Picture;

use self::climb::Lie;
use self::levels::{Levels, Search};
use super::Piece;
use super::matcher::pixel_sizes;
use super::motion::{Motion, Planar, in_space, length};
use crate::Pose;

/// In pixels.
const SMALLEST_SIDE: u32 = 32;
/// So many of a piece's rough places are refined, for each way up.
const REFINED: usize = 20;
/// What a place loses in likeness by showing the back.
const TURNED_OVER: f32 = 0.04;
/// A place is sure with this likeness, if it leads every other by this much and by this share of its likeness.
const LEAST_LIKENESS: f32 = 0.3;
const LEAST_LEAD: [f32; 2] = [0.07, 0.15];
/// Pieces whose middles are nearer than this share of the larger's width are taken to claim one place.
const CROWDED: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReferenceError {
    #[error("it must be at least {SMALLEST_SIDE} pixels each way")]
    TooSmall,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Clone, Debug, PartialEq)]
pub struct OnReference {
    /// The length of one of the picture's pixels. It is a guess unless some place is sure.
    pub pixel_size: f64,
    /// For each piece, its best place. `None` if it is like no part of the picture.
    pub placings: Vec<Option<Placing>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// The frames are pixel coordinates times their pixel sizes, as for the matcher.
    pub reference_from_piece: Pose,
    /// A correlation: 1 for the very same picture.
    pub likeness: f32,
    /// How much less like it the next best place is.
    pub lead: f32,
    pub is_sure: bool,
}

/// A piece's best place, and its lead over the next.
#[derive(Clone, Copy)]
struct Found {
    lie: Lie,
    lead: f32,
}

impl Found {
    fn among(search: &Search, mut lies: Vec<Lie>) -> Option<Self> {
        let worth = |lie: &Lie| lie.likeness - f32::from(lie.is_over) * TURNED_OVER;
        lies.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
        let lie = *lies.first()?;
        let rivals = lies.into_iter().filter(|other| !search.are_alike(&lie, other)).chain(search.slid(&lie));
        Some(Self { lie, lead: worth(&lie) - rivals.map(|rival| worth(&rival)).fold(0.0, f32::max) })
    }

    fn is_sure(&self) -> bool {
        self.lie.likeness > LEAST_LIKENESS && self.lead > LEAST_LEAD[0].max(LEAST_LEAD[1] * self.lie.likeness)
    }
}

pub fn place_on(pieces: &[Piece], picture: &Picture, progress: &Progress) -> Result<OnReference, ReferenceError> {
    if picture.width().min(picture.height()) < SMALLEST_SIDE {
        return Err(ReferenceError::TooSmall);
    }
    progress.report("Reading the picture", 0.0)?;
    let (levels, sizes) = (Levels::new(picture), pixel_sizes(pieces));
    let pixel_size = scale::pixel_size(&levels, pieces, &sizes, progress)?;
    let zooms: Vec<_> = sizes.iter().map(|size| (size / pixel_size) as f32).collect();
    let find = |(piece, &zoom): (&Piece, &f32)| {
        let Some(search) = Search::new(&levels, piece, zoom) else { return Ok(None) };
        let mut lies = search.best(false, REFINED, progress)?;
        if piece.back.is_some() {
            lies.extend(search.best(true, REFINED, progress)?);
        }
        Ok(Found::among(&search, lies))
    };
    let mut found = Vec::new();
    for (batch, zooms) in pieces.chunks(8).zip(zooms.chunks(8)) {
        progress.report("Finding places", 0.3 + 0.7 * found.len() as f32 / pieces.len() as f32)?;
        found.extend(batch.par_iter().zip(zooms).map(find).collect::<Result<Vec<_>, Cancelled>>()?);
    }

    let width = |piece: usize| pieces[piece].front.area.sqrt() * zooms[piece];
    let placing = |piece: usize| {
        let own @ Found { lie, lead } = found[piece].filter(|own| own.lie.likeness > LEAST_LIKENESS)?;
        let is_contested = (0..pieces.len()).filter(|&other| other != piece).any(|other| {
            found[other].is_some_and(|its| {
                its.is_sure() && length(its.lie.middle - lie.middle) < CROWDED * width(piece).max(width(other))
            })
        });
        let centre = pieces[piece].front.centre * sizes[piece];
        let reference_from_piece = Pose::new(in_space(lie.middle) * pixel_size, Vector3::zeros())
            * Motion { turn: Planar::cis(lie.turn), shift: Planar::ZERO }.pose(1.0)
            * Pose::rotation(Vector3::y() * PI * f64::from(lie.is_over))
            * Pose::translation(-centre.x, -centre.y, 0.0);
        Some(Placing { reference_from_piece, likeness: lie.likeness, lead, is_sure: own.is_sure() && !is_contested })
    };
    Ok(OnReference { pixel_size, placings: (0..pieces.len()).map(placing).collect() })
}
