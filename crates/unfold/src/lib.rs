//! Lays surfaces flat at true scale, cutting them where they must be cut; makes patterns of the pieces; and straightens
//! the threads in a picture of cloth.

mod arap;
mod arrange;
mod coarse;
mod cut;
mod error;
mod fans;
mod flatten;
mod garment;
mod guide;
mod heights;
mod laplacian;
mod lay_out;
mod lips;
mod net;
mod overlap;
mod patch;
mod pattern;
mod picture;
mod rest;
mod route;
mod sew;
mod straighten;
mod strain;
mod surface;
#[cfg(test)]
mod tests;
mod tracer;
mod turns;

pub use error::{SeamFault, UnfoldError};
pub use flatten::{FlatPiece, FlattenOptions, Flattening, MOST_TRIANGLES, flatten, unfold};
pub use garment::{Lie, Stance};
pub use guide::Guide;
pub use heights::heights;
pub use lips::{Cut, Lip};
pub use pattern::{Drafted, Drafting, Panel, draft};
pub use picture::{FlatPicture, picture};
pub use straighten::{Bearing, Redrawing};
pub use tracer::Tracer;

/// A place, a step or a turn in the plane.
type Planar = nalgebra::Complex<f64>;

fn point_of(place: Planar) -> nalgebra::Point2<f64> {
    [place.re, place.im].into()
}
