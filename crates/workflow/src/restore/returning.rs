//! A restored picture that is brought in again must not pass its fills off as cloth.

use std::path::Path;

use selvedge_formats::photo;
use selvedge_imaging::Mask;

use super::pictures::{OF_EVIDENCE, WITH_FILLS, companion_of};
use crate::{Result, Work, WorkError, input};

/// A file's description lies within so many bytes of its start or its end.
const DESCRIPTION_REACH: usize = 4096;

fn says(bytes: &[u8], words: &str) -> bool {
    let ends = [&bytes[..bytes.len().min(DESCRIPTION_REACH)], &bytes[bytes.len().saturating_sub(DESCRIPTION_REACH)..]];
    ends.iter().any(|end| end.windows(words.len()).any(|part| part == words.as_bytes()))
}

/// The opaque part of a photograph, less any pixels that this program filled in.
pub(crate) fn without_fills(
    work: &Work,
    (path, bytes): (&Path, &[u8]),
    size: (u32, u32),
    opaque: Option<Mask>,
) -> Result<Option<Mask>> {
    if says(bytes, OF_EVIDENCE) {
        return Err(WorkError::about(
            path.display(),
            "it shows what is evidence in a restored picture, and is no photograph",
        ));
    } else if !says(bytes, WITH_FILLS) {
        return Ok(opaque);
    }
    let companion = companion_of(path);
    let Some(evidence) = photo::load(&companion).ok().filter(|evidence| evidence.picture.dimensions() == size) else {
        let name = input::name_of(&companion);
        let cause = format!("its losses were filled, and {name}, which says where, is not beside it. Add the original");
        return Err(WorkError::about(path.display(), cause));
    };
    work.warn(path.display(), "it is a restored picture, so what was filled in has been cut away");
    let is_grey = |x, y| evidence.picture[(x, y)].0.windows(2).all(|pair| pair[0] == pair[1]);
    Ok(Some(opaque.unwrap_or_else(|| Mask::full(size.0, size.1)).filtered(is_grey)))
}
