//! Selvedge's own pattern files.

use std::io::Write;

use selvedge_pattern::{Draft, DraftError};

use crate::Cause;

pub(super) fn parse(text: &str) -> Result<Draft, Cause> {
    Draft::from_json(text).map_err(|error| match error {
        DraftError::Newer(_) => Cause::unsupported(error),
        DraftError::OtherFormat => Cause::unsupported(format!("{error}, nor a GarmentCode one")),
        _ => Cause::damaged(error),
    })
}

pub(super) fn write(draft: &Draft, file: &mut dyn Write) -> Result<(), Cause> {
    Ok(file.write_all(draft.to_json().as_bytes())?)
}
