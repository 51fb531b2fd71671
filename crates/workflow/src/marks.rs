//! What the expert draws on a fragment.

use std::collections::BTreeMap;

use nalgebra::{Matrix4, Point2, Point3};
use selvedge_project::records::{Capture, Mark, MarkKind, Source};
use selvedge_project::{Edit, Id, Snapshot};

use crate::flat::{self, Anchors, Recipe};
use crate::{Result, Work, WorkError, captures, placement, unfolding, wording};

/// Those that are drawn on a flat picture.
pub const FLAT_KINDS: [MarkKind; 6] =
    [MarkKind::Selvedge, MarkKind::Hem, MarkKind::Seam, MarkKind::StitchHoles, MarkKind::Fold, MarkKind::Region];

/// A mark in a flat picture's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawn {
    pub id: Id<Mark>,
    pub kind: MarkKind,
    pub name: String,
    pub points: Vec<Point2<f64>>,
}

pub fn kind_name(kind: MarkKind) -> &'static str {
    match kind {
        MarkKind::Selvedge => "Selvedge",
        MarkKind::Hem => "Hem",
        MarkKind::Seam => "Seam",
        MarkKind::Cut => "Cut",
        MarkKind::Warp => "Warp",
        MarkKind::StitchHoles => "Stitch holes",
        MarkKind::Fold => "Fold",
        MarkKind::Region => "Region",
        MarkKind::OriginalSurface => "Original surface",
        MarkKind::Break => "Break",
    }
}

pub fn fewest_points(kind: MarkKind) -> usize {
    match kind {
        MarkKind::Region => 3,
        MarkKind::Selvedge | MarkKind::Hem | MarkKind::Seam | MarkKind::Cut | MarkKind::Warp | MarkKind::Fold => 2,
        MarkKind::StitchHoles | MarkKind::OriginalSurface | MarkKind::Break => 1,
    }
}

/// A mark on a file that has since been replaced, and could not be carried over, is kept but not used.
pub fn is_current(snapshot: &Snapshot, mark: &Mark) -> bool {
    snapshot.get(mark.capture).is_some_and(|capture| capture.source.original == mark.drawn_on)
}

pub(crate) type Marks<'a> = Vec<(Id<Mark>, &'a Mark)>;

/// The current ones, by capture.
pub(crate) fn all(snapshot: &Snapshot) -> BTreeMap<Id<Capture>, Marks<'_>> {
    let mut all: BTreeMap<_, Marks> = BTreeMap::new();
    let current = snapshot.all::<Mark>().filter(|(_, mark)| is_current(snapshot, mark));
    current.for_each(|(id, mark)| all.entry(mark.capture).or_default().push((id, mark)));
    all
}

pub fn drawn_on(work: &Work, capture: Id<Capture>, recipe: &Recipe) -> Result<Vec<Drawn>> {
    let mut marks = all(&work.snapshot).remove(&capture).unwrap_or_default();
    let is_edge = |mark: &Mark| recipe.passes.iter().any(|(flattening, _)| unfolding::is_cut_along(flattening, mark));
    marks.retain(|(_, mark)| {
        (FLAT_KINDS.contains(&mark.kind) || unfolding::KINDS.contains(&mark.kind)) && !is_edge(mark)
    });
    if marks.is_empty() {
        return Ok(Vec::new());
    }
    let anchors = Anchors::of(work, recipe)?;
    let drawn = |(id, mark): (Id<Mark>, &Mark)| {
        let points = mark.points.iter().map(|anchor| anchors.pixel_of(anchor)).collect();
        Drawn { id, kind: mark.kind, name: mark.name.clone(), points }
    };
    Ok(marks.into_iter().map(drawn).collect())
}

/// Its own marks, and those on photographs of the fragment that are surely registered with it.
pub(crate) fn seen_from(work: &Work, id: Id<Capture>, recipe: &Recipe) -> Result<Vec<Drawn>> {
    let (mut seen, marked) = (drawn_on(work, id, recipe)?, all(&work.snapshot));
    let siblings = captures::of(&work.snapshot, work.get(id)?.fragment);
    for (other, capture) in siblings
        .into_iter()
        .filter(|(other, one)| *other != id && !captures::is_scan(one) && marked.contains_key(other))
    {
        let places = placement::all(&work.snapshot, |_| true);
        let both = places
            .get(&id)
            .zip(places.get(&other))
            .filter(|(a, b)| a.frame == b.frame && !a.is_doubtful && !b.is_doubtful);
        let Some(own_from_other) = both.and_then(|(a, b)| Some(a.frame_from_own.try_inverse()? * b.frame_from_own))
        else {
            continue;
        };
        for mut mark in drawn_on(work, other, &Recipe::of_photograph(&capture.source))? {
            mark.points
                .iter_mut()
                .for_each(|at| *at = own_from_other.transform_point(&at.coords.push(0.0).into()).xy());
            seen.push(mark);
        }
    }
    Ok(seen)
}

/// The points are in the pixels of the capture's flat picture.
pub fn draw(work: &Work, capture: Id<Capture>, kind: MarkKind, points: &[Point2<f64>]) -> Result<(Edit, Id<Mark>)> {
    let anchors = Anchors::of(work, &flat::recipe(&work.snapshot, capture)?)?;
    add(&work.snapshot, capture, kind, points.iter().map(|pixel| anchors.anchor_at(pixel).into()).collect(), 0.0)
}

/// The points are places on the original.
pub fn add(
    snapshot: &Snapshot,
    id: Id<Capture>,
    kind: MarkKind,
    points: Vec<Point3<f64>>,
    radius: f64,
) -> Result<(Edit, Id<Mark>)> {
    let (capture, word) = (snapshot.get(id).ok_or(WorkError::Gone)?, kind_name(kind));
    if points.len() < fewest_points(kind) {
        let fewest = wording::count(fewest_points(kind), "point");
        return Err(WorkError::about(&capture.name, format!("this mark needs at least {fewest}")));
    }
    let others = snapshot.all::<Mark>().filter(|(_, mark)| mark.capture == id);
    let name = wording::unused_name(word, others.map(|(_, mark)| mark.name.as_str()));
    let mut edit = Edit::new(snapshot, format!("Mark {} on {}", name.to_lowercase(), capture.name));
    let (points, drawn_on) = (points.into_iter().map(Into::into).collect(), capture.source.original.clone());
    edit.rests_on(id);
    let mark = edit.insert(Mark { capture: id, kind, name, points, radius, drawn_on });
    Ok((edit, mark))
}

/// Onto the file that takes a capture's place. `new_from_old` is between the captures' own coordinates.
pub(crate) fn carry_over(
    work: &Work,
    edit: &mut Edit,
    id: Id<Capture>,
    new: &Source,
    new_from_old: &Matrix4<f64>,
) -> Result<()> {
    let straightening = crate::photograph::straightening(work, &work.get(id)?.source)?;
    let own = |anchor: Point3<f64>| {
        straightening.map_or(anchor, |flat| flat.flat_from_photo.transform_point(&anchor.xy()).coords.push(0.0).into())
    };
    for (mark, _) in all(&work.snapshot).remove(&id).unwrap_or_default() {
        edit.update(mark, |mark| {
            mark.points.iter_mut().for_each(|at| *at = new_from_old.transform_point(&own((*at).into())).into());
            mark.radius *= placement::zoom_of(new_from_old);
            mark.drawn_on = new.original.clone();
        });
    }
    Ok(())
}
