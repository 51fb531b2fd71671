//! Joins and places go with a fragment when another picture or scan comes to stand for it, or when it is split.

use nalgebra::{Matrix4, Point2, Point3, Rotation3, Vector3};
use selvedge_project::records::{Capture, Form, Fragment, Join, Laying, Place};
use selvedge_project::{Digest, Edit, Id};

use super::Pose;
use super::stored::{pose_of, record_of};
use crate::flat::Recipe;
use crate::{Result, Work, captures, placement};

/// One picture or scan of a fragment, in the place of another.
pub(crate) struct Succession {
    pub fragment: Id<Fragment>,
    pub form: Form,
    pub old_frame: Digest,
    pub new_frame: Digest,
    /// A similarity, between pixels or between solids' own coordinates.
    pub old_from_new: Matrix4<f64>,
}

impl Succession {
    /// Joins stay marked as made on another outline. A place does not say which picture it was made for, so it moves
    /// only if the old one `has_stood` for the fragment.
    pub fn carry(&self, edit: &mut Edit, has_stood: bool) {
        let (now, zoom) = (edit.preview(), placement::zoom_of(&self.old_from_new));
        // Not `from_matrix`, whose search can stall at a half turn.
        let turn = Rotation3::from_matrix_unchecked(self.old_from_new.fixed_view::<3, 3>(0, 0) / zoom);
        let change = |size: f64| Pose::from_parts((self.old_from_new.column(3).xyz() * size).into(), turn.into());
        for (id, _) in now.all::<Join>().filter(|(_, join)| self.bears_on(join)) {
            edit.update(id, |join| {
                let [of_a, of_b] = [&mut join.a, &mut join.b].map(|side| {
                    if side.fragment != self.fragment {
                        return Pose::identity();
                    }
                    side.basis.extent = std::mem::replace(&mut side.basis.frame, self.new_frame.clone());
                    let size = side.size;
                    side.size *= zoom;
                    change(size)
                });
                join.a_from_b = record_of(&(of_a.inverse() * pose_of(&join.a_from_b, 1.0) * of_b));
                for spot in &mut join.seam {
                    let place = of_a.inverse_transform_point(&Point3::from_slice(&spot[..3]));
                    let normal = of_a.inverse_transform_vector(&Vector3::from_row_slice(&spot[3..]));
                    *spot = [place.x, place.y, place.z, normal.x, normal.y, normal.z];
                }
            });
        }
        let is_own = |place: &Place| has_stood && (place.fragment, place.form) == (self.fragment, self.form);
        for (id, _) in now.all::<Place>().filter(|(_, place)| is_own(place)) {
            edit.update(id, |place| {
                place.table_from_piece = record_of(&(pose_of(&place.table_from_piece, 1.0) * change(place.size)));
                place.size *= zoom;
            });
        }
        let Some(new_from_old) = self.old_from_new.try_inverse() else { return };
        // Pixels have y down, so a turn in them is the other way round on a piece, unless the cloth is turned over.
        let turn_deg = self.old_from_new.m21.atan2(self.old_from_new.m11).to_degrees();
        for (id, _) in now.all::<Laying>().filter(|(_, laying)| self.is_laid_by(laying)) {
            edit.update(id, |laying| {
                let [x, y] = laying.pixel;
                laying.pixel = new_from_old.transform_point(&Point3::new(x, y, 0.0)).xy().into();
                laying.turn_deg += if laying.is_turned_over { turn_deg } else { -turn_deg };
                laying.frame = self.new_frame.clone();
            });
        }
    }

    /// Whether the join was made on the old one.
    pub fn bears_on(&self, join: &Join) -> bool {
        [&join.a, &join.b].iter().any(|side| side.fragment == self.fragment && side.basis.frame == self.old_frame)
    }

    pub fn is_laid_by(&self, laying: &Laying) -> bool {
        laying.fragment == self.fragment && laying.frame == self.old_frame
    }
}

/// Onto the file that replaces a photograph or a solid. A thin scan's lapse, since its flattening is gone.
pub(crate) fn carry_over(
    work: &Work,
    edit: &mut Edit,
    id: Id<Capture>,
    new: &Capture,
    old_from_new: &Matrix4<f64>,
) -> Result<()> {
    let old = work.get(id)?;
    let form = if captures::is_scan(old) { Form::Solid } else { Form::Flat };
    let [old_frame, new_frame] = [old, new].map(|capture| match form {
        Form::Solid => super::stock::frame_of_solid(capture),
        Form::Flat => Recipe::of_photograph(&capture.source).basis().frame,
    });
    let succession = Succession { fragment: old.fragment, form, old_frame, new_frame, old_from_new: *old_from_new };
    let has_stood = work.snapshot.all::<Join>().any(|(_, join)| succession.bears_on(join))
        || captures::of(&work.snapshot, old.fragment).first().is_some_and(|first| first.0 == id);
    succession.carry(edit, has_stood);
    Ok(())
}

/// When a flat fragment is split: the part lies where it lay, and takes the joins whose seams run along it.
/// `is_by_part` is asked of places in its picture's pixels.
pub(crate) fn share_out(
    work: &Work,
    edit: &mut Edit,
    (whole, frame): (Id<Fragment>, &Digest),
    part: Id<Fragment>,
    is_by_part: impl Fn(Point2<f64>) -> bool,
) {
    for (_, place) in
        work.snapshot.all::<Place>().filter(|(_, place)| (place.fragment, place.form) == (whole, Form::Flat))
    {
        edit.insert(Place { fragment: part, ..place.clone() });
    }
    for (id, join) in work.snapshot.all::<Join>() {
        let sides = [(&join.a, Pose::identity()), (&join.b, pose_of(&join.a_from_b, 1.0).inverse())];
        let Some(side) = sides.iter().position(|(own, _)| own.fragment == whole && own.basis.frame == *frame) else {
            continue;
        };
        let (own, own_from_a) = sides[side];
        let pixels = join.seam.iter().map(|spot| (own_from_a * Point3::from_slice(&spot[..3])).xy() / own.size);
        if 2 * pixels.filter(|&pixel| is_by_part(pixel)).count() > join.seam.len() {
            edit.update(id, |join| [&mut join.a, &mut join.b][side].fragment = part);
        }
    }
}
