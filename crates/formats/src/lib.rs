//! File formats, to and from plain scans, patterns and tables. One module a format.

pub mod arrangement;
mod delimited;
pub mod dossier;
pub mod envi;
mod error;
pub mod fonts;
pub mod garment_obj;
pub mod light_positions;
pub mod lines;
pub mod list;
pub mod pattern;
pub mod photo;
pub mod scan;
pub mod study;
mod text;
pub mod web_page;
mod whole_file;

pub use error::{Cause, FormatError};
pub use text::{caseless, composed, text_of};
pub use whole_file::{extension_of, read_whole, write_whole};
