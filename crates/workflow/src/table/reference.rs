//! Laying flat fragments where they belong on the picture underneath.

use nalgebra::{Point3, Translation3, vector};
use selvedge_assemble::flat::reference::{self, Placing};
use selvedge_geometry::Bounds;
use selvedge_project::Edit;
use selvedge_project::records::Underlay;

use super::{Pose, Table, described, stored, underlay};
use crate::error::About;
use crate::{Result, Work, WorkError, wording};

/// A piece that its joins put further than this share of its radius from its own place disagrees with them.
const AGREEMENT: f64 = 0.35;
const MOST_NAMED: usize = 8;

pub struct Placed {
    pub edit: Edit,
    /// The pieces that are like some part of the picture.
    pub found: Vec<Found>,
}

pub struct Found {
    pub piece: usize,
    /// From the piece's pixels to the picture's.
    pub picture_from_piece: nalgebra::Matrix3<f64>,
    /// A correlation: 1 for the very same picture.
    pub likeness: f32,
    /// Otherwise the piece has not been put there.
    pub is_laid: bool,
}

/// Lays a picture underneath and places the fragments on it, as one edit.
pub fn place_on(work: &Work, table: &Table, path: &std::path::Path) -> Result<Placed> {
    let edit = underlay::lay_picture(work, table, path)?;
    place_with(&work.after(&edit), &table.as_in(&edit.preview()), edit)
}

/// Sizes the picture underneath to the fragments, and lays those whose place is sure. What is joined goes with them.
/// The rest are moved off the picture, so that none seems to have been placed.
pub fn place(work: &Work, table: &Table) -> Result<Placed> {
    place_with(work, table, work.edit(""))
}

fn place_with(work: &Work, table: &Table, mut edit: Edit) -> Result<Placed> {
    let (id, record) = underlay::of(table).ok_or(WorkError::Gone)?;
    let (name, picture) = (&record.original.main, underlay::picture(work, record)?);
    let (pieces, described) = described::flat_pieces(work, table)?;
    let found = reference::place_on(&described, &picture, &work.progress);
    work.progress.check()?;
    let reference::OnReference { pixel_size, placings } = found.about(name)?;
    let mut placings: Vec<_> =
        pieces.into_iter().zip(placings).filter_map(|(piece, one)| Some((piece, one?))).collect();
    placings.sort_by(|one, other| other.1.lead.total_cmp(&one.1.lead));
    let sure: Vec<_> = placings.iter().copied().filter(|one| one.1.is_sure).collect();

    let size = if sure.is_empty() { record.size } else { pixel_size };
    let extent = vector![picture.width(), picture.height(), 0].cast::<f64>();
    let table_from_picture = pose_of_picture(table, record, &sure, extent / 2.0, size);
    let (mut after, laid) = laid(work, table, &sure, &table_from_picture);
    let corners = [(0.0, 0.0), (extent.x, 0.0), (0.0, extent.y), (extent.x, extent.y)];
    let area = Bounds::around(corners.map(|(x, y)| table_from_picture * Point3::new(x * size, y * size, 0.0)));
    area.iter().for_each(|area| after.move_off(area, &laid));
    after.write_places(table, &mut edit);
    edit.update(id, |record| (record.size, record.table_from_own) = (size, stored::record_of(&table_from_picture)));

    let names = |pieces: &[usize]| pieces.iter().map(|&piece| table.name(piece).to_owned()).collect::<Vec<_>>();
    let (carried, own): (Vec<_>, Vec<_>) = laid.iter().partition(|&&piece| sure.iter().all(|one| one.0 != piece));
    let said = [("By their own pictures", own), ("By their joins to those", carried)].into_iter();
    let said =
        said.filter(|one| !one.1.is_empty()).map(|(how, pieces)| format!("{how}: {}", names(&pieces).join(", ")));
    edit.set_note(said.collect::<Vec<_>>().join(". "));
    edit.set_summary(format!("Place {} on {name}", table.named(&laid)));
    let left = (0..table.items.len()).filter(|piece| !laid.contains(piece));
    let (doubtful, unlike): (Vec<_>, Vec<_>) =
        left.partition(|&piece| placings.iter().any(|one| one.0 == piece && !one.1.is_sure));
    let unlike: Vec<_> = unlike.into_iter().filter(|&piece| sure.iter().all(|one| one.0 != piece)).collect();
    for (pieces, why) in [(doubtful, "several places fit about as well"), (unlike, "no place fits")] {
        if !pieces.is_empty() {
            work.warn(wording::some_of(&names(&pieces), MOST_NAMED), format!("not placed on {name}, where {why}"));
        }
    }
    let found = placings.into_iter().map(|(piece, placing)| Found {
        piece,
        picture_from_piece: nalgebra::Matrix3::new_scaling(pixel_size.recip())
            * table.items[piece].piece.plane_matrix(&placing.reference_from_piece),
        likeness: placing.likeness,
        is_laid: placing.is_sure && laid.contains(&piece),
    });
    Ok(Placed { edit, found: found.collect() })
}

/// It goes under a locked piece whose place is sure, if there is one. Otherwise its middle stays where it is.
fn pose_of_picture(
    table: &Table,
    record: &Underlay,
    sure: &[(usize, Placing)],
    middle: nalgebra::Vector3<f64>,
    size: f64,
) -> Pose {
    let by_locked = |(piece, placing): &(usize, Placing)| {
        let pose = table.items[*piece].pose.filter(|_| table.movable(&[*piece]).is_empty())?;
        Some(pose * placing.reference_from_piece.inverse())
    };
    let as_it_lies =
        || stored::pose_of(&record.table_from_own, 1.0) * Translation3::from(middle * (record.size - size));
    sure.iter().find_map(by_locked).unwrap_or_else(as_it_lies)
}

/// Each group goes where its surest piece fits, unless another of its pieces surely fits elsewhere.
fn laid(work: &Work, table: &Table, sure: &[(usize, Placing)], table_from_picture: &Pose) -> (Table, Vec<usize>) {
    let (mut after, mut laid) = (table.clone(), Vec::new());
    for group in &table.groups {
        let own: Vec<_> = sure.iter().filter(|one| group.contains(&one.0)).collect();
        let Some((first, placing)) = own.first() else { continue };
        let now = |piece: usize| table.items[piece].pose.unwrap_or_default();
        let is_locked = group.iter().any(|&piece| table.items[piece].is_locked);
        let motion = match is_locked {
            true => Pose::identity(),
            false => table_from_picture * placing.reference_from_piece * now(*first).inverse(),
        };
        let agrees = |(at, placing): &&(usize, Placing)| {
            let (piece, goal) = (&table.items[*at].piece, table_from_picture * placing.reference_from_piece);
            let pose = motion * now(*at);
            piece
                .points(&pose)
                .zip(piece.points(&goal))
                .all(|(one, other)| (one - other).norm() < AGREEMENT * piece.radius())
        };
        if own.iter().all(agrees) {
            group.iter().for_each(|&piece| after.items[piece].pose = Some(motion * now(piece)));
            laid.extend(group);
        } else {
            let names: Vec<_> = own.iter().map(|one| table.name(one.0).to_owned()).collect();
            let why = if is_locked { "they are locked elsewhere" } else { "it disagrees with how they are joined" };
            work.warn(wording::some_of(&names, MOST_NAMED), format!("not placed on the picture, since {why}"));
        }
    }
    (after, laid)
}
