//! A pattern piece from the outline of an assembly, or of one fragment.

use nalgebra::{Point2, Vector2};
use selvedge_imaging::Mask;
use selvedge_pattern::{Evidence, PieceId, Standing};
use selvedge_project::records::{Fragment, JoinStanding, Reconstruction};
use selvedge_project::{Edit, Id};

use super::{Worn, alter};
use crate::laying::{Bundle, table_of};
use crate::table::Table;
use crate::{Footprint, Result, Work, WorkError, wording};

/// The assembly is drawn this many pixels across. Cracks of twice the second number are closed, and the outline is
/// followed to the third, which leaves few enough corners to edit.
const PIXELS: f64 = 800.0;
const CRACK_PX: u32 = 8;
const TOLERANCE_PX: f64 = 8.0;

/// The groups on the table, the largest first, each by one of its fragments and its name.
pub struct Assemblies(pub Vec<(Id<Fragment>, String)>);

impl Footprint for Assemblies {
    fn bytes(&self) -> usize {
        100 * self.0.len()
    }
}

fn name_of(table: &Table, group: &[usize]) -> String {
    wording::some_of(&group.iter().map(|&member| table.name(member).to_owned()).collect::<Vec<_>>(), 3)
}

pub fn assemblies(work: &Work, rival: Option<Id<Reconstruction>>) -> Result<Assemblies> {
    let table = table_of(work, rival)?;
    let mut groups: Vec<_> = table.groups.iter().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    Ok(Assemblies(
        groups.iter().map(|group| (table.items[group[0]].piece.fragment(), name_of(&table, group))).collect(),
    ))
}

/// Adds the outline of the fragment and all that is joined to it, turned as it lies on the table, with the grain of its
/// threads. It counts as surviving, unless it rests on a join that nobody has confirmed, on a doubtful cut-out or on a
/// picture that the program made.
pub fn add(work: &Work, edit: &mut Edit, worn: Worn, fragment: Id<Fragment>) -> Result<PieceId> {
    let after = work.after(edit);
    let table = table_of(&after, worn.0)?;
    let group = table.group_of(table.index_of(fragment).ok_or(WorkError::Gone)?);
    let name = name_of(&table, group);
    if group.iter().any(|&member| !table.items[member].piece.is_scaled) {
        return Err(WorkError::about(name, "its scale is unknown, so it cannot be drawn at true size. Set that first"));
    }
    let corners =
        outline_of(&table, group).ok_or_else(|| WorkError::about(&name, "it is too thin to have an outline"))?;
    let mut joins = table.joins.iter().filter(|one| one.holds() && group.contains(&one.join.a));
    let is_doubtful = |&member: &usize| {
        let recipe = table.items[member].piece.recipe.as_ref();
        table.is_opened_out(member) || recipe.is_some_and(|recipe| recipe.source.doubt.is_some())
    };
    let is_sure = joins.all(|one| one.standing == JoinStanding::Confirmed) && !group.iter().any(is_doubtful);
    let standing = if is_sure { Standing::Surviving } else { Standing::Inferred };
    let grain = Bundle::of(&after, worn, fragment, false)?.grain();
    let source = match grain {
        Some((_, true)) => format!("the outline of {name}"),
        Some((_, false)) => format!("the outline of {name}; its more upright threads are assumed to be the warp"),
        None => format!("the outline of {name}; its grain is assumed"),
    };
    edit.set_summary(format!("Make a piece of the outline of {name}"));
    alter(work, edit, worn, |pattern| {
        let id = pattern.add_piece(&name, &corners)?;
        let piece = pattern.piece_mut(id)?;
        (piece.on_sheet, piece.evidence) = (None, Evidence { standing, source });
        piece.grain = grain.map_or(piece.grain, |(grain, _)| grain);
        Ok(id)
    })
}

/// In metres, with y up.
fn outline_of(table: &Table, group: &[usize]) -> Option<Vec<Point2<f64>>> {
    let posed = || group.iter().map(|&member| (member, table.items[member].pose.unwrap_or_default()));
    let bounds = table.bounds_of(posed()).filter(|bounds| bounds.size().max() > 0.0)?;
    let (pixel_m, margin) = (bounds.size().max() / PIXELS, Vector2::repeat(2.0 * f64::from(CRACK_PX)));
    let [width, height] = [0, 1].map(|axis| (bounds.size()[axis] / pixel_m + 2.0 * margin[axis]) as u32);
    let masks = posed().map(|(member, pose)| {
        let piece = &table.items[member].piece;
        let matrix = piece.plane_matrix(&pose);
        let pixel = |at: &Point2<f64>| Point2::from((matrix.transform_point(at) - bounds.min.xy()) / pixel_m + margin);
        let rings: Vec<Vec<_>> = piece.shape.rings.iter().map(|ring| ring.iter().map(pixel).collect()).collect();
        Mask::within(width, height, &rings)
    });
    let whole = masks.reduce(|one, other| one.union(&other))?.grown(CRACK_PX).eroded(CRACK_PX);
    let outer = whole.outlines(TOLERANCE_PX).into_iter().next()?.outer;
    Some(outer.iter().map(|at| Point2::new(at.x, -at.y) * pixel_m).collect())
}
