use std::fmt;

use selvedge_geometry::Cancelled;

/// Which of the scans an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Moving,
    Fixed,
    /// Counted from 0, and shown counted from 1.
    Pass(usize),
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moving => write!(formatter, "the moving scan"),
            Self::Fixed => write!(formatter, "the fixed scan"),
            Self::Pass(index) => write!(formatter, "pass {}", index + 1),
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AlignError {
    #[error("{0} has no surface to register: it has too few points, or they all lie at one place or on one line")]
    NoSurface(Role),
    #[error("one scan is about {0:.0} times the size of the other: check that both are in the same unit")]
    SizesDiffer(f64),
    #[error("the starting pose holds a value that is not a number")]
    StartNotFinite,
    #[error("a pose needs at least three pairs of points, and {0} were picked")]
    TooFewPairs(usize),
    #[error("a picked point holds a value that is not a number")]
    PickNotFinite,
    #[error("the points picked on {0} lie on one line, which leaves it free to turn: pick one well off that line")]
    Collinear(Role),
    #[error("there are no passes to register")]
    NoPasses,
    #[error("{0} passes are more than the {most} that can be registered together", most = crate::MOST_PASSES)]
    TooManyPasses(usize),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
