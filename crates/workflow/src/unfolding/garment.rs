//! The pattern of an unfolded scan, and a reconstruction that wears it.

use selvedge_pattern::{Draft, Evidence, Level, Pattern, Standing};
use selvedge_project::records::{Capture, Flattening, MarkKind, Reconstruction, Sewing, Support};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_unfold::Drafting;

use super::{correct, grain, stored};
use crate::error::About;
use crate::{Result, Work, WorkError, flatten, outfit, wording};

/// A top opening with more girth than this is a waist, and not a neck.
const WIDEST_NECK_M: f64 = 0.6;

/// Whether its pieces were found to have lain on a body.
pub fn is_garment(work: &Work, flattening: &Flattening) -> Result<bool> {
    let Some(sewing) = &flattening.sewing else { return Ok(false) };
    Ok(stored::load(work, flattening, sewing)?.0.iter().any(|panel| panel.lie.site.is_some()))
}

/// Its pieces with tidy edges and their places, and its cuts as seams.
pub(crate) fn pattern(work: &Work, flattening: &Flattening, sewing: &Sewing, metres_per_unit: f64) -> Result<Pattern> {
    let capture = work.get(flattening.capture)?;
    let (file, (mut panels, cuts)) = (&capture.source.original.main, stored::load(work, flattening, sewing)?);
    grain::set_warps(work, flattening, &mut panels)?;
    let has_waist = sewing.bare_top.is_some_and(|girth| girth * metres_per_unit > WIDEST_NECK_M);
    let level = if has_waist { Level::Waist } else { Level::Shoulder };
    let drafting = Drafting { metres_per_unit, level, shrinkage: sewing.shrinkage };
    let mut drafted = selvedge_unfold::draft(&capture.name, &panels, &cuts, &drafting);

    let corrected = correct::shrinkage_in_words(sewing.shrinkage).map(|words| format!(", {words}")).unwrap_or_default();
    for (piece, &(panel, _)) in drafted.pattern.pieces.iter_mut().zip(&drafted.sources) {
        let grain = if panels[panel].warp.is_some() { "" } else { "; its grain is assumed" };
        let source = format!("flattened from {file}{corrected}{grain}");
        piece.evidence = Evidence { standing: Standing::Inferred, source };
    }
    for (seam, line) in drafted.pattern.seams.iter_mut().zip(&drafted.lines) {
        let line = line.map(|index| &sewing.lines[index]);
        let (standing, source) = match line.map(|line| line.kind) {
            Some(MarkKind::Seam) => (Standing::Surviving, format!("marked as a seam on {file}")),
            Some(_) => (Standing::Conjectured, format!("a cut drawn to lay {file} flat, and no sign of sewing")),
            None => {
                (Standing::Conjectured, format!("a cut made by the program to lay {file} flat, and no sign of sewing"))
            }
        };
        (seam.name, seam.evidence) =
            (line.map(|line| line.name.clone()).unwrap_or_default(), Evidence { standing, source });
    }

    let left_out = [(drafted.crumbs_left_out, "crumb"), (drafted.holes_closed, "small hole")];
    let left_out: Vec<_> =
        left_out.iter().filter(|some| some.0 > 0).map(|&(count, noun)| wording::count(count, noun)).collect();
    if !left_out.is_empty() {
        work.warn(&capture.name, format!("the pattern leaves out {}", left_out.join(" and ")));
    }
    if !super::has_current_seams(&work.snapshot, flattening) {
        work.warn(&capture.name, "its seams have changed since it was unfolded");
    }
    if sewing.stance.is_some() && panels.iter().all(|panel| panel.lie.site.is_none()) {
        work.warn(&capture.name, "no neck or waist was found above a hem. If it is a garment, say which way is up");
    }
    if let Err(fault) = drafted.pattern.validate() {
        work.warn(&capture.name, format!("its pattern must be mended before it can be sewn: {fault}"));
    }
    Ok(drafted.pattern)
}

/// Gives the pattern of an unfolded scan back what its warp and its weft have lost, as shares of their first lengths.
pub fn set_shrinkage(snapshot: &Snapshot, id: Id<Capture>, shrinkage: [f64; 2]) -> Result<Edit> {
    let name = &snapshot.get(id).ok_or(WorkError::Gone)?.name;
    correct::check_shrinkage(name, shrinkage)?;
    let mut edit = Edit::new(snapshot, format!("State the shrinkage of {name}"));
    edit.update(unfolded(snapshot, id)?.0, |flat| {
        flat.sewing.iter_mut().for_each(|sewing| sewing.shrinkage = shrinkage)
    });
    Ok(edit)
}

fn unfolded(snapshot: &Snapshot, id: Id<Capture>) -> Result<(Id<Flattening>, &Flattening)> {
    let capture = snapshot.get(id).ok_or(WorkError::Gone)?;
    let found = flatten::of(snapshot, id).filter(|(_, flat)| flat.sewing.is_some() && flat.made_from == capture.source);
    found.ok_or_else(|| WorkError::about(&capture.name, "it must be unfolded first"))
}

/// A new reconstruction that wears the pattern. What is no garment lies on a table.
pub fn make_garment(work: &Work, id: Id<Capture>) -> Result<(Edit, Id<Reconstruction>)> {
    let (name, (record, flattening)) = (&work.get(id)?.name, unfolded(&work.snapshot, id)?);
    let (mut edit, rival) = outfit::wear(work, None, &Draft::of(&flatten::as_pattern(work, flattening)?).about(name)?)?;
    edit.set_summary(format!("Make a garment of {name}"));
    edit.rests_on(record);
    if !is_garment(work, flattening)? {
        edit.update(outfit::of(&edit.preview(), rival)?.0, |outfit| outfit.support = Support::Table);
    }
    Ok((edit, rival))
}
