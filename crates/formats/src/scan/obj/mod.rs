//! Wavefront OBJ, with its MTL files and textures.
//!
//! The text is cut into chunks that are read side by side. A first pass counts what each holds, so that the second can
//! resolve indices, which run through the whole file.

mod chunk;
mod materials;
mod survey;
mod write;

use std::borrow::Cow;

use rayon::prelude::*;
use selvedge_geometry::Unit;
use selvedge_imaging::Scan;

use self::chunk::{Faces, Vertices};
use self::survey::Survey;
pub(super) use self::write::write;
use super::bundle::Reader;
use super::draft::{Draft, colour_bytes};
use super::words::declared_unit;
use crate::{Cause, text_of};

pub(super) fn read(bytes: &[u8], reader: &mut Reader) -> Result<(Scan, Option<Unit>), Cause> {
    let text = text_of(bytes);
    let text = with_lines_joined(&text);
    let survey = Survey::of(&text)?;

    let parts: Vec<_> = survey.chunks.par_iter().map(|chunk| Vertices::read(chunk, &survey)).collect();
    let mut vertices = Vertices::default();
    parts.into_iter().try_for_each(|part| part.map(|part| vertices.append(part)))?;

    let parts: Vec<_> = survey.chunks.par_iter().map(|chunk| Faces::read(chunk, &survey, &vertices)).collect();
    let mut draft = Draft::default();
    // Normals that change from face to face at one vertex have no place in a mesh, and come from its shape instead.
    let mut normals_follow_vertices = vertices.normals.len() == vertices.positions.len();
    for part in parts {
        let part = part?;
        normals_follow_vertices &= part.normals_follow_vertices;
        draft.append(part.draft);
    }
    draft.mesh.origin = survey.origin;
    draft.mesh.positions = vertices.positions;
    draft.mesh.colours = colour_bytes(&vertices.colours);
    draft.mesh.normals = if normals_follow_vertices { vertices.normals } else { Vec::new() };

    let mut mesh = draft.finish()?;
    let materials = materials::apply(&survey, &mut mesh, reader);
    let mut heading = lines(&text).map(str::trim_ascii).take_while(|line| !line.starts_with("v "));
    let unit = heading.find_map(|line| declared_unit(line.strip_prefix('#')?));
    Ok((Scan { mesh, materials }, unit))
}

/// Lines that end in the manner of Unix, Windows or the old Macintosh.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_old = !text.contains('\n');
    text.split_terminator(if is_old { '\r' } else { '\n' })
}

/// A backslash carries a statement over to the next line.
fn with_lines_joined(text: &str) -> Cow<'_, str> {
    if !text.match_indices('\\').any(|(at, _)| text[at + 1..].starts_with(['\n', '\r'])) {
        return text.into();
    }
    let ended = |line| match str::trim_ascii(line).strip_suffix('\\') {
        Some(start) if !start.contains('#') => [start, " "],
        _ => [line, "\n"],
    };
    lines(text).flat_map(ended).collect()
}
