//! Structure lines: edges and stripes that are carried through a loss before anything else is made up.

mod find;
mod follow;

use nalgebra::{Point2, Vector2};
use selvedge_geometry::{Cancelled, Progress};

use crate::canvas::Pyramid;

/// How far to either side of a line the cloth is carried with it, as a share of the cloth's side.
const HALF_WIDTH: f32 = 0.012;
const LEAST_HALF_WIDTH: f32 = 4.0;

/// Points in a picture's pixels, joined by straight stretches.
pub type Line = Vec<Point2<f64>>;

/// The drawn lines come first, so found ones give way to them. Returns those that filled anything. Both are in the
/// pixels of a picture in which the pyramid begins at `corner`.
pub fn fill(
    pyramid: &mut Pyramid,
    (drawn, corner): (&[Line], Vector2<f64>),
    finds_more: bool,
    cloth_side: f32,
    progress: &Progress,
) -> Result<Vec<Line>, Cancelled> {
    let half_width = (HALF_WIDTH * cloth_side).max(LEAST_HALF_WIDTH) as usize;
    let mut followed = Vec::new();
    let mut follow = |pyramid: &mut Pyramid, line: &Line, half_width| {
        let paint = follow::along(pyramid.finest(), &shifted(line, -corner), half_width).unwrap_or_default();
        pyramid.paint(&paint);
        followed.extend((!paint.is_empty()).then(|| line.clone()));
        progress.check()
    };
    // A hand is less exact than the search, and may mean a whole stripe.
    drawn.iter().try_for_each(|line| follow(pyramid, line, 2 * half_width))?;
    if finds_more {
        find::lines(pyramid).iter().try_for_each(|line| follow(pyramid, &shifted(line, corner), half_width))?;
    }
    Ok(followed)
}

fn shifted(line: &Line, by: Vector2<f64>) -> Line {
    line.iter().map(|at| at + by).collect()
}
