//! ENVI cubes: a header in text, and beside it a file of bare numbers.

mod files;
mod header;
mod values;
mod wavelengths;

use std::fmt::Write;
use std::path::Path;

pub use files::{DATA_EXTENSIONS, Files, HEADER_EXTENSION, header_of};
pub use header::{Header, Interleave};
pub use values::Plan;

use crate::{Cause, FormatError, write_whole};

/// Where [`write`] puts the numbers.
pub fn data_path(header: &Path) -> std::path::PathBuf {
    header.with_extension("img")
}

/// `values` go row by row, with a pixel's bands together. They are written so, as 32-bit floats.
pub fn write(
    path: &Path,
    (samples, lines): (u32, u32),
    wavelengths_nm: Option<&[f32]>,
    values: &[f32],
    description: &str,
) -> Result<(), FormatError> {
    let bands = values.len() / (samples as usize * lines as usize).max(1);
    let description = description.replace(|letter: char| letter.is_control() || "{}".contains(letter), " ");
    let mut text = format!(
        "ENVI\ndescription = {{{description}}}\nsamples = {samples}\nlines = {lines}\nbands = {bands}\nheader offset = 0\n\
         file type = ENVI Standard\ndata type = 4\ninterleave = bip\nbyte order = {}\n",
        u8::from(cfg!(target_endian = "big"))
    );
    if let Some(all) = wavelengths_nm {
        let listed: Vec<_> = all.iter().map(f32::to_string).collect();
        _ = write!(text, "wavelength units = Nanometers\nwavelength = {{\n{}}}\n", listed.join(",\n"));
    }
    // The old header still describes the old numbers unless both new files can be written.
    write_whole(path, |header| {
        header.write_all(text.as_bytes()).and_then(|()| header.flush())?;
        write_whole(&data_path(path), |data| Ok(data.write_all(bytemuck::cast_slice(values))?))
            .map_err(Cause::unsupported)
    })
}
