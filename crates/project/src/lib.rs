//! The document: its records, edits, journal and store.
//!
//! Work reads a [`Snapshot`] and returns an [`Edit`]. [`Project::apply`] is the one place where anything changes.

mod blobs;
mod draft;
mod edit;
mod error;
mod id;
mod journal;
mod project;
pub mod records;
mod snapshot;
mod store;

pub use blobs::Digest;
pub use draft::Draft;
pub use edit::Edit;
pub use error::{Fault, ProjectError};
pub use id::{AnyId, Id};
pub use journal::{Action, Entry};
pub use project::{EXTENSION, Project};
pub use snapshot::Snapshot;
pub use store::FORMAT_VERSION;
