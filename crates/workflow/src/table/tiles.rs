//! Photographs as the upright square tiles of a grid.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use selvedge_assemble::tiles::{MOST_TILES, Tile, TileError, TileMatcher};
use selvedge_imaging::Mask;
use selvedge_project::Edit;
use selvedge_project::records::{Capture, Form, Medium, Role};

use super::{Item, Piece, Table};
use crate::error::About;
use crate::import::{self, ImportOptions, Imported};
use crate::{Result, Work, WorkError, photograph};

/// Tiles are set in their likeliest grid down to this probability, since featureless ones have no better.
pub const LEAST_PROBABILITY: f64 = 0.01;

impl Table {
    /// Whether its pieces are all square photographs of one size, whatever has been cut out of them.
    pub fn may_be_tiles(&self) -> bool {
        let side = |item: &Item| match item.piece.recipe.as_ref()?.source.medium {
            Medium::Photograph { width, height, .. } if width == height => Some((width, item.piece.size())),
            _ => None,
        };
        let first = self.items.first().and_then(side);
        self.form == Form::Flat
            && self.items.len() > 1
            && first.is_some()
            && self.items.iter().all(|item| side(item) == first)
    }

    /// Whole squares have no outlines to go by, and are matched as tiles.
    pub fn is_of_tiles(&self) -> bool {
        let is_kept_whole =
            |item: &Item| item.piece.recipe.as_ref().is_some_and(|recipe| is_whole(&recipe.source.medium));
        self.may_be_tiles() && self.items.iter().all(is_kept_whole)
    }
}

fn is_whole(medium: &Medium) -> bool {
    matches!(*medium, Medium::Photograph { width, height, area, .. } if area == u64::from(width) * u64::from(height))
}

/// Brings in files that are to be kept whole, so that a doubt about a cut-out is not worth a warning.
pub fn import(work: &Work, paths: &[PathBuf], options: &ImportOptions) -> Result<Imported> {
    let imported = import::import(work, paths, options)?;
    let after = imported.edit.preview();
    let doubts: BTreeSet<_> = after.all::<Capture>().filter_map(|(_, one)| one.source.doubt.as_deref()).collect();
    for warning in work.take_warnings().iter().filter(|warning| !doubts.iter().any(|doubt| warning.ends_with(doubt))) {
        warning.split_once(": ").into_iter().for_each(|(subject, rest)| work.warn(subject, rest));
    }
    Ok(imported)
}

/// Puts back whatever was cut out of each photograph as a backdrop. It refuses a find that is not all tiles.
pub(super) fn keep_whole(work: &Work, edit: &mut Edit) -> Result<()> {
    let captures: Vec<_> = work.snapshot.all::<Capture>().filter(|(_, one)| one.role != Role::Micrograph).collect();
    let name = |capture: &Capture| capture.source.original.main.clone();
    if let Some((_, beyond)) = captures.get(MOST_TILES) {
        return Err(WorkError::about(name(beyond), TileError::TooMany(captures.len())));
    }
    let mut first = None;
    for (id, capture) in captures {
        let Medium::Photograph { width, height, .. } = capture.source.medium else {
            return Err(WorkError::about(name(capture), "a tile must be a photograph, and this is a scan"));
        };
        Tile::check((width, height)).about(name(capture))?;
        let (side, other) = *first.get_or_insert((width, capture));
        if side != width {
            let cause =
                format!("it is {width} pixels wide and {} is {side}, but tiles must be of one size", name(other));
            return Err(WorkError::about(name(capture), cause));
        } else if capture.scale.map(|scale| scale.metres_per_unit) != other.scale.map(|scale| scale.metres_per_unit) {
            let cause = format!("its scale is not that of {}, but tiles must be of one size", name(other));
            return Err(WorkError::about(name(capture), cause));
        } else if !is_whole(&capture.source.medium) {
            let (original, tilt) = (capture.source.original.clone(), capture.source.tilt.clone());
            let source = photograph::source_with(work, original, tilt, (Mask::full(width, height), None))?;
            edit.update(id, |capture| capture.source = source);
        }
    }
    Ok(())
}

/// With the table's number of each tile.
pub(super) fn matcher(work: &Work, table: &Table) -> Result<(Vec<usize>, TileMatcher)> {
    let describe = |work: &Work, piece: &Arc<Piece>| {
        let source = &piece.recipe.as_ref().ok_or(WorkError::Gone)?.source;
        Tile::describe(&*photograph::picture(work, source)?).about(&source.original.main)
    };
    let described = work.each("Reading the edges", &table.items, |work, item| describe(work, &item.piece))?;
    let (pieces, tiles) = super::solver::numbered(described);
    let size = table.items.first().map_or(1.0, |item| item.piece.size());
    let matcher = TileMatcher::new(&tiles, size, &work.progress);
    work.progress.check()?;
    Ok((pieces, matcher.about("Matching")?))
}
