//! What only solids need: their broken faces, seating one pair, maps of a join, and a whole shape to lay them on.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nalgebra::{Matrix4, Point3};
use selvedge_assemble::solid::{self, Seating, Surface};
use selvedge_geometry::{Field, Mesh};
use selvedge_imaging::Scan;
use selvedge_project::records::{Capture, Form, JoinStanding, MarkKind};
use selvedge_project::{Edit, Id};

use super::{Join, Piece, Pose, Stock, Table, stored, underlay};
use crate::error::About;
use crate::register::{self, Start};
use crate::{Footprint, Result, Work, WorkError, marks, scan, wording};

/// A piece whose place on a reference shape is unsure is laid there only if this much of its surface fits.
const LEAST_OVERLAP: f64 = 0.7;

impl Footprint for solid::Piece {
    fn bytes(&self) -> usize {
        Self::bytes(self)
    }
}

/// All its passes as one surface, in colour, in the piece's frame.
pub fn mesh_of(work: &Work, piece: &Piece) -> Result<Mesh> {
    let place = |(_, source, frame_from_own): &(_, _, Matrix4<f64>)| {
        let own = scan::coloured(&scan::kept(work, source)?);
        Ok(Scan::from(own.mesh.transformed(&(Matrix4::new_scaling(piece.size()) * frame_from_own))))
    };
    Ok(scan::together(piece.scans.iter().map(place).collect::<Result<_>>()?).ok_or(WorkError::Gone)?.mesh)
}

/// With the expert's corrections of which surface is which.
pub(super) fn described(work: &Work, piece: &Piece) -> Result<solid::Piece> {
    let name = &work.get(piece.capture)?.name;
    let found: Arc<solid::Piece> =
        work.cache.get_or_make(&piece.footing, || solid::Piece::describe(&mesh_of(work, piece)?).about(name))?;
    let mut corrections = Vec::new();
    for (_, mark) in marks::all(&work.snapshot).remove(&piece.capture).unwrap_or_default() {
        let surface = match mark.kind {
            MarkKind::OriginalSurface => Surface::Original,
            MarkKind::Break => Surface::Break,
            _ => continue,
        };
        let spot =
            |&at| solid::Mark { place: Point3::from(at) * piece.size(), radius: mark.radius * piece.size(), surface };
        corrections.extend(mark.points.iter().map(spot));
    }
    Ok(if corrections.is_empty() { solid::Piece::clone(&found) } else { found.with_marks(&corrections) })
}

/// The piece's surface, with how surely each vertex lies on a break.
pub fn breaks(work: &Work, piece: &Piece) -> Result<(Mesh, Field)> {
    let mesh = mesh_of(work, piece)?;
    let solid::Surfaces { broken, .. } = solid::surfaces(&described(work, piece)?, &mesh);
    Ok((mesh, Field::new("Original surface is 0, and a break 1", "", broken.values)))
}

/// The top of a legend that serves all the table's pieces.
pub fn top_of(table: &Table, map: SeamMap) -> f32 {
    const WIDE_GAP_IN_RADII: f64 = 0.03;
    let in_units = |piece: &Piece| if piece.is_scaled { 1000.0 * piece.radius() } else { piece.shape.radius };
    let radius = table.items.iter().map(|item| in_units(&item.piece)).sum::<f64>() / table.items.len().max(1) as f64;
    if map == SeamMap::Gap { wording::round_length(WIDE_GAP_IN_RADII * radius) as f32 } else { 1.0 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeamMap {
    Gap,
    Coherence,
}

/// A piece's surface, with how it meets its neighbours. Each has the pose of the piece in that neighbour's frame.
pub fn seam_map(work: &Work, piece: &Piece, neighbours: &[(Arc<Piece>, Pose)], map: SeamMap) -> Result<(Mesh, Field)> {
    let (mesh, own) = (mesh_of(work, piece)?, described(work, piece)?);
    let blank = |name, unit| Field::new(name, unit, vec![f32::NAN; mesh.positions.len()]);
    let (mut gap, mut coherence) =
        (blank("Gap", if piece.is_scaled { "mm" } else { "scan units" }), blank("Normal coherence", ""));
    for (other, other_from_own) in neighbours {
        let found = solid::seam_maps(&mesh, &own, &described(work, other)?, other_from_own);
        for (vertex, &distance) in found.gap.values.iter().enumerate() {
            if distance.abs() < gap.values[vertex].abs() || gap.values[vertex].is_nan() {
                (gap.values[vertex], coherence.values[vertex]) = (distance, found.coherence.values[vertex]);
            }
        }
    }
    let factor = if piece.is_scaled { 1000.0 } else { piece.size().recip() as f32 };
    gap.values.iter_mut().for_each(|value| *value *= factor);
    Ok((mesh, if map == SeamMap::Gap { gap } else { coherence }))
}

pub struct Seated {
    pub edit: Edit,
    /// Its lengths are in the fixed scan's units.
    pub seating: Seating,
    /// Between the scans' own coordinates.
    pub fixed_from_moving: Matrix4<f64>,
    pub compute_time: Duration,
}

/// Seats one scan against another at their break, and lays both on the table. They are joined only if that is sure.
pub fn seat(work: &Work, moving: Id<Capture>, fixed: Id<Capture>, start: &Start) -> Result<Seated> {
    let [moving, fixed] = [work.get(moving)?, work.get(fixed)?];
    let subject = format!("{} against {}", moving.source.original.main, fixed.source.original.main);
    if moving.fragment == fixed.fragment {
        return Err(WorkError::about(subject, "they are captures of one fragment, which cannot join itself"));
    }
    let mut edit = work.edit(format!("Seat {} against {}", moving.name, fixed.name));
    [moving, fixed].iter().for_each(|one| edit.update(one.fragment, |fragment| fragment.form = Some(Form::Solid)));
    let work = &work.after(&edit);
    let table = Table::new(&work.snapshot, &Stock::of(work)?, None, Form::Solid);
    let (a, b) = table.index_of(fixed.fragment).zip(table.index_of(moving.fragment)).ok_or(WorkError::Gone)?;
    let ([held, moved], began) = ([a, b].map(|at| &table.items[at].piece), Instant::now());

    let mut from = register::start_of(start, moved.size() / held.size()).about(&subject)?;
    if let selvedge_align::Start::From(pose) = &mut from {
        pose.translation.vector *= held.size();
    }
    let (own, other) = rayon::join(|| described(work, moved), || described(work, held));
    let mut seating = solid::join(&own?, &other?, from, &work.progress).about(&subject)?;
    let compute_time = began.elapsed();

    let join = Join {
        a,
        b,
        a_from_b: seating.pose,
        probability: seating.probability,
        cues: seating.cues.clone(),
        seam: Vec::new(),
    };
    let (mut after, seated) = (table.clone(), table.seated(&table.oriented(&join)));
    if seated.iter().all(|(piece, _)| !table.items[*piece].is_locked) && !seated.is_empty() {
        seated.into_iter().for_each(|(piece, pose)| after.items[piece].pose = Some(pose));
        let is_new = table.record_like(&join).is_none();
        (seating.confident && is_new)
            .then(|| edit.insert(stored::record_of_join(&table, &join, JoinStanding::ByProgram, "")));
    }
    after.write_places(&table, &mut edit);
    let fixed_from_moving = Matrix4::new_scaling(held.size().recip()) * moved.matrix(&seating.pose);
    seating.rmse /= held.size();
    Ok(Seated { edit, seating, fixed_from_moving, compute_time })
}

/// Lays each piece that is free to move where its original surface fits a whole shape. Also says which found a
/// place, and whether each is sure of it.
pub fn place_on(work: &Work, table: &Table, path: &Path) -> Result<(Edit, Vec<(usize, bool)>)> {
    let (source, unit) = scan::take_in(work, path)?;
    let first =
        table.items.first().ok_or_else(|| WorkError::about(path.display(), "there are no solids to place on it"))?;
    let size = unit.filter(|_| table.is_scaled()).map_or(first.piece.size(), |unit| unit.metres());
    let reference = scan::kept(work, &source)?.mesh.transformed(&Matrix4::new_scaling(size));
    let is_free = |piece: &usize| table.group_of(*piece).iter().all(|&one| !table.items[one].is_locked);
    let free: Vec<_> = (0..table.items.len()).filter(is_free).collect();
    let described = work
        .each("Finding the breaks", &free, |work, &piece| Ok((piece, described(work, &table.items[piece].piece)?)))?;
    let (pieces, described): (Vec<_>, Vec<_>) = described.into_iter().flatten().unzip();
    let found = solid::place_on(&described, &reference, &work.progress).about(path.display())?;

    // What is joined goes where the surest of its pieces fits.
    let fits = |one: &solid::Placing| one.confident || one.overlap >= LEAST_OVERLAP;
    let mut found: Vec<_> =
        pieces.into_iter().zip(found).filter_map(|(piece, one)| Some((piece, one.filter(fits)?))).collect();
    found.sort_by(|(_, a), (_, b)| b.confident.cmp(&a.confident).then(b.overlap.total_cmp(&a.overlap)));
    let (mut after, mut placed, mut sliding) = (table.clone(), Vec::new(), Vec::new());
    for (piece, placing) in found {
        if !placed.contains(&piece) {
            let now = *after.items[piece].pose.get_or_insert_default();
            after.shift(table.group_of(piece), &(placing.pose * now.inverse()));
            placed.extend(table.group_of(piece));
            sliding.extend(table.group_of(piece).iter().filter(|_| !placing.confident));
        }
    }
    let left: Vec<_> =
        free.iter().filter(|piece| !placed.contains(piece)).map(|&piece| table.name(piece).to_owned()).collect();
    if !left.is_empty() {
        work.warn(wording::some_of(&left, 8), "no place was found on the reference shape");
    }
    let mut edit = work.edit(format!("Place {} on {}", table.named(&placed), source.original.main));
    if !sliding.is_empty() {
        let names = wording::some_of(&sliding.iter().map(|&piece| table.name(piece).to_owned()).collect::<Vec<_>>(), 8);
        let doubt =
            "other places on the reference shape fit as well, as they do round a thrown pot, so this one is a guess";
        work.warn(&names, doubt);
        edit.set_note(format!("{names}: {doubt}"));
    }
    underlay::record(table, &mut edit, source.original, size, &Pose::identity());
    after.clear_room_for(&placed);
    after.write_places(table, &mut edit);
    Ok((edit, placed.into_iter().map(|piece| (piece, !sliding.contains(&piece))).collect()))
}

/// The motion that brings the first spot of each pair to the second.
pub fn pose_from_pairs(pairs: &[(Point3<f64>, Point3<f64>)]) -> Result<Pose> {
    Ok(selvedge_align::pose_from_pairs(pairs).about("The picked points")?.pose)
}
