//! What is kept of a flat fragment for matching: some hundred kilobytes, however large its photograph.

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_imaging::{Mask, Picture};

use super::kept::Kept;
use super::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PieceError {
    #[error("its mask or its relief is not the size of its picture")]
    SizesDiffer,
    #[error("too little of it is left to have an outline")]
    TooSmall,
    #[error("its pixel size is not a positive number")]
    PixelSize,
}

/// Whether a piece may have been pictured from the wrong side.
#[derive(Clone, Copy, Default)]
pub enum Back<'a> {
    /// It is known to lie face up.
    #[default]
    Never,
    /// It may lie face down, and its back is taken to look like its front in a mirror.
    Alike,
    /// It may lie face down, and this is its other side, at any scale and turned any way.
    Shown { picture: &'a Picture, mask: &'a Mask },
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub picture: &'a Picture,
    /// Only its largest part is matched.
    pub mask: &'a Mask,
    pub metres_per_pixel: Option<f64>,
    /// The relief of a flattened scan: a height towards the viewer for each pixel, row by row, in any unit.
    pub heights: Option<&'a [f32]>,
    pub back: Back<'a>,
    /// Lines along selvedges and hems, in pixels. Those edges join nothing.
    pub finished_edges: &'a [Vec<Point2<f64>>],
}

impl<'a> Source<'a> {
    pub fn new(picture: &'a Picture, mask: &'a Mask) -> Self {
        Self { picture, mask, metres_per_pixel: None, heights: None, back: Back::Never, finished_edges: &[] }
    }
}

/// Clones share their data.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(super) front: Arc<View>,
    pub(super) back: Option<Arc<View>>,
    pub(super) metres_per_pixel: Option<f64>,
    pub(super) finished_edges: Arc<[Vec<Point2<f64>>]>,
}

impl Piece {
    pub fn describe(source: &Source) -> Result<Self, PieceError> {
        let Source { picture, mask, metres_per_pixel, heights, .. } = *source;
        let back = match source.back {
            Back::Never => None,
            Back::Alike => Some(View::of(picture, mask, heights, true)?),
            Back::Shown { picture, mask } => Some(View::of(picture, mask, None, false)?),
        };
        let front = View::of(picture, mask, heights, false)?;
        Self::of_views(front, back).with(metres_per_pixel, source.finished_edges)
    }

    fn of_views(front: View, back: Option<View>) -> Self {
        Self { front: Arc::new(front), back: back.map(Arc::new), metres_per_pixel: None, finished_edges: [].into() }
    }

    /// With another scale and other finished edges, as in [`Source`].
    pub fn with(self, metres_per_pixel: Option<f64>, finished_edges: &[Vec<Point2<f64>>]) -> Result<Self, PieceError> {
        if metres_per_pixel.is_some_and(|size| !(size > 0.0 && size.is_finite())) {
            return Err(PieceError::PixelSize);
        }
        Ok(Self { metres_per_pixel, finished_edges: finished_edges.into(), ..self })
    }

    /// All but its scale and its finished edges, for a cache.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        [&self.front].into_iter().chain(&self.back).for_each(|view| view.write(&mut bytes));
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let front = View::read(&mut bytes)?;
        let back = if bytes.is_empty() { None } else { Some(View::read(&mut bytes)?) };
        bytes.is_empty().then(|| Self::of_views(front, back))
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.back.iter().chain([&self.front]).map(|view| view.bytes()).sum()
    }
}
