//! What is to be filled, and the lines that a person draws through it.

use std::path::Path;

use nalgebra::Point2;
use selvedge_formats::{photo, read_whole};
use selvedge_geometry::polygon::convex_hull;
use selvedge_imaging::{Brush, Mask};
use selvedge_project::records::{Capture, Filling, Fragment, Original, Role};
use selvedge_project::{Digest, Edit, Id, Snapshot};

use crate::error::About;
use crate::flat::{self, Recipe};
use crate::{Result, Work, WorkError, input, photograph, scale};

/// In pixels.
const HULL_TOLERANCE: f64 = 1.0;

/// Each takes in those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Losses {
    /// What a person has marked.
    Marked,
    /// Whatever the cut-out encloses.
    #[default]
    Holes,
    /// The bays in its edge, as far as a thread drawn tight round it.
    Bays,
}

impl Losses {
    /// What lies outside the cut-out, and is to be filled.
    pub(super) fn beyond(self, cloth: &Mask) -> Mask {
        let (width, height) = (cloth.width(), cloth.height());
        let whole = match self {
            Self::Marked => return Mask::empty(width, height),
            Self::Holes => cloth.without_holes_under(u64::MAX),
            Self::Bays => Mask::within(width, height, &[hull_of(cloth)]).union(cloth).without_holes_under(u64::MAX),
        };
        whole.without(cloth)
    }
}

fn hull_of(cloth: &Mask) -> Vec<Point2<f64>> {
    convex_hull(cloth.outlines(HULL_TOLERANCE).into_iter().flat_map(|outline| outline.outer).collect())
}

/// `None` too where it was made on a picture that the capture no longer has.
pub fn filling_of<'a>(snapshot: &'a Snapshot, id: Id<Capture>, recipe: &Recipe) -> Option<(Id<Filling>, &'a Filling)> {
    snapshot
        .find(|filling: &Filling| filling.capture == id)
        .filter(|(_, filling)| filling.frame == recipe.basis().frame)
}

/// Changes the capture's record, or begins one. One that was made on another picture is replaced.
pub(super) fn update(
    edit: &mut Edit,
    snapshot: &Snapshot,
    id: Id<Capture>,
    change: impl FnOnce(&mut Filling),
) -> Result<()> {
    let recipe = flat::recipe(snapshot, id)?;
    let blank = Filling { capture: id, frame: recipe.basis().frame, marked: None, lines: Vec::new(), fill: None };
    let mut filling = filling_of(snapshot, id, &recipe).map_or(blank, |(_, filling)| filling.clone());
    change(&mut filling);
    edit.rests_on(id);
    edit.put_or_insert(snapshot.find(|other: &Filling| other.capture == id).map(|found| found.0), filling);
    Ok(())
}

pub(super) fn load_mask(work: &Work, digest: &Digest, like: &Mask) -> Result<Mask> {
    let mask = Mask::from_bytes(&work.snapshot.load(digest)?).ok();
    mask.filter(|mask| (mask.width(), mask.height()) == (like.width(), like.height()))
        .ok_or_else(|| work.damaged("filling"))
}

/// What a person has marked as lost.
pub fn marked(work: &Work, id: Id<Capture>) -> Result<Option<Mask>> {
    let recipe = flat::recipe(&work.snapshot, id)?;
    let digest = filling_of(&work.snapshot, id, &recipe).and_then(|(_, filling)| filling.marked.as_ref());
    digest.map(|digest| load_mask(work, digest, &recipe.flat(work)?.mask)).transpose()
}

fn with_marks(work: &Work, id: Id<Capture>, change: impl FnOnce(Mask) -> Result<Mask>) -> Result<Edit> {
    let none = super::nothing_of(&flat::recipe(&work.snapshot, id)?.flat(work)?.picture);
    let mask = change(marked(work, id)?.unwrap_or(none))?;
    let digest = (mask.area() > 0).then(|| work.snapshot.store(mask.to_bytes())).transpose()?;
    let mut edit = work.edit(format!("Mark the losses of {}", work.get(id)?.name));
    update(&mut edit, &work.snapshot, id, |filling| filling.marked = digest)?;
    Ok(edit)
}

/// With a round brush, along a path in the flat picture's pixels.
pub fn mark(work: &Work, id: Id<Capture>, path: &[Point2<f64>], radius_px: f64, brush: Brush) -> Result<Edit> {
    with_marks(work, id, |mut mask| {
        mask.stroke(path, radius_px, brush);
        Ok(mask)
    })
}

/// Marks what is white in a picture of the flat picture's size, in place of any earlier marks.
pub fn mark_from_file(work: &Work, id: Id<Capture>, path: &Path) -> Result<Edit> {
    with_marks(work, id, |earlier| white_in(work, path, (earlier.width(), earlier.height())))
}

fn white_in(work: &Work, path: &Path, (width, height): (u32, u32)) -> Result<Mask> {
    let photo::Photo { picture, mask: opaque, .. } = photo::load(path)?;
    if picture.dimensions() != (width, height) {
        let cause = format!(
            "the mask is {} × {} pixels, and the picture {width} × {height}",
            picture.width(),
            picture.height()
        );
        return Err(WorkError::about(path.display(), cause));
    }
    let is_white = |x, y| picture[(x, y)].0.map(u32::from).iter().sum::<u32>() >= 3 * 128;
    let white = opaque.unwrap_or_else(|| Mask::full(width, height)).filtered(is_white);
    if white.area() == 0 {
        work.warn(path.display(), "nothing in the mask is white, so it marks no loss");
    }
    Ok(white)
}

/// Brings in a photograph with a mask of its losses. It is not cut out: all else that is opaque is taken for cloth.
pub fn take_in(work: &Work, path: &Path, mask: &Path, px_per_cm: Option<f64>) -> Result<(Edit, Id<Capture>)> {
    let (main, name, bytes) = (input::name_of(path), input::stem_of(path), read_whole(path)?);
    let photo::Photo { picture, mask: opaque, warnings, .. } = photo::parse(&bytes).about(path.display())?;
    warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    let opaque = super::without_fills(work, (path, &bytes), picture.dimensions(), opaque)?;
    let lost = white_in(work, mask, picture.dimensions())?;
    let cloth = opaque.unwrap_or_else(|| Mask::full(picture.width(), picture.height())).without(&lost);
    if cloth.area() == 0 {
        return Err(WorkError::about(
            mask.display(),
            "it marks all the cloth as lost, so there is nothing to fill from",
        ));
    }
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    work.cache.put(&original, picture.into());
    let source = photograph::source_with(work, original, None, (cloth, None))?;
    let (frame, marked) = (Recipe::of_photograph(&source).basis().frame, Some(work.snapshot.store(lost.to_bytes())?));
    let mut edit = work.edit(format!("Add {name}"));
    let fragment = edit.insert(Fragment { name: name.clone(), ..Fragment::default() });
    let scale = px_per_cm.map(|pixels| scale::stated(0.01 / pixels));
    let capture = edit.insert(Capture { fragment, name, role: Role::Whole, source, scale });
    edit.insert(Filling { capture, frame, marked, lines: Vec::new(), fill: None });
    Ok((edit, capture))
}

/// An edge or a stripe, from surviving cloth through a loss, in the flat picture's pixels.
pub fn draw_line(snapshot: &Snapshot, id: Id<Capture>, points: &[Point2<f64>]) -> Result<Edit> {
    let name = &snapshot.get(id).ok_or(WorkError::Gone)?.name;
    if points.iter().all(|at| *at == points[0]) {
        return Err(WorkError::about(name, "a line needs two points that lie apart"));
    }
    let mut edit = Edit::new(snapshot, format!("Draw a line through the losses of {name}"));
    update(&mut edit, snapshot, id, |filling| filling.lines.push(super::stored_line(points)))?;
    Ok(edit)
}
