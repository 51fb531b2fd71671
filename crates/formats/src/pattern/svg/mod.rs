//! SVG, at true scale.

mod read;
mod source;
mod write;

pub(super) use read::parse;
pub(crate) use write::escaped;
pub(super) use write::write;

/// The attribute that states a piece's name. Illustrator writes it too.
const NAME_ATTRIBUTE: &str = "data-name";
