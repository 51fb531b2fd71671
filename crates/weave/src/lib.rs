//! Thread counts, binding, the likeness of two cloths, and grouping.

mod binding;
mod fourier;
mod group;
mod lattice;
mod likeness;
mod measure;
mod plane;
mod pyramid;
mod reading;
mod weave;

pub use binding::{Binding, Draft, TwillForm, UnknownBinding};
pub use group::{Constraints, GroupError, group};
pub use likeness::{Agreement, Description, Likeness, Reason, Spectra, likeness};
pub use measure::measure;
pub use weave::{LocalSystem, Patch, Spin, System, Twist, Unreadable, Weave};
