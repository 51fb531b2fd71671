use selvedge_geometry::Cancelled;
use selvedge_imaging::codec::MAX_PIXELS;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum UnfoldError {
    #[error("this is a cloud of points, and flattening needs triangles: mesh it first")]
    Cloud,
    #[error("none of the triangles has any area")]
    NoArea,
    #[error("{0} triangles are more than the {most} that can be flattened: simplify the scan first", most = crate::MOST_TRIANGLES)]
    TooManyTriangles(usize),
    #[error("the surface is closed, so it cannot lie flat without cuts: allow cuts, or split its front from its back")]
    Closed,
    #[error("the surface is a tube, or too deeply shaped to lie flat without cuts: allow cuts, or crop it")]
    NeedsCuts,
    #[error("the tolerated strain must be at least 0.1%, and is {}%", .0 * 100.0)]
    Tolerance(f64),
    #[error("there is not enough memory to flatten the surface: simplify the scan first")]
    OutOfMemory,
    #[error("the triangles differ too wildly in shape and size to be flattened: remesh the scan first")]
    Unsolvable,
    #[error("the picture's resolution must be a number above zero")]
    Resolution,
    #[error("the picture would be {0:.0} by {1:.0} pixels, more than {most} million in all: lower its resolution", most = MAX_PIXELS / 1_000_000)]
    PictureTooLarge(f64, f64),
    #[error("line {}: {}", .0 + 1, .1)]
    Seam(usize, SeamFault),
    #[error("the garment's top and its front must be two different directions")]
    Stance,
    #[error("its threads cannot be followed well enough to straighten them")]
    NoThreads,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SeamFault {
    #[error("one of its points does not lie on the scan. They must be in the scan's own coordinates and unit")]
    OffSurface,
    #[error("it passes between parts of the scan that do not hang together. Draw a line on each part")]
    Broken,
}
