//! The matcher for upright square tiles, whose outlines say nothing.
//!
//! Every edge is priced against every other. Tiles then grow into clusters on a lattice, best buddies (Pomeranz, Shemesh
//! and Ben-Shahar, 2011) and loops (Son, Hays and Cooper, 2014) first. Neither the number of pictures nor their sizes
//! need be known, and tiles may be missing.

mod board;
mod costs;
mod edge;
mod frame;
mod grow;
mod matcher;
mod odds;
mod polish;

pub use edge::Tile;
pub use matcher::TileMatcher;

/// The table of costs then takes 400 MB.
pub const MOST_TILES: usize = 10_000;
/// In pixels.
pub const SMALLEST_SIDE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TileError {
    #[error("a tile must be square, and this is {0} by {1} pixels")]
    NotSquare(u32, u32),
    #[error("a tile must be at least {SMALLEST_SIDE} pixels wide")]
    TooSmall,
    #[error("the tiles are not all of one size")]
    SizesDiffer,
    #[error("there are {0} tiles, and at most {MOST_TILES} can be assembled")]
    TooMany(usize),
    #[error(transparent)]
    Cancelled(#[from] selvedge_geometry::Cancelled),
}

/// A place on the lattice, with y down.
type Cell = nalgebra::Vector2<i32>;

/// Right, down, left and up. An edge is named by its index here.
const STEPS: [Cell; 4] = [Cell::new(1, 0), Cell::new(0, 1), Cell::new(-1, 0), Cell::new(0, -1)];

fn opposite(way: usize) -> usize {
    (way + 2) % 4
}
