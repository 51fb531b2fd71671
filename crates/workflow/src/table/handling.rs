//! Moving pieces about by hand. Each function is one gesture, and takes what is joined to a piece along with it.

use nalgebra::{Point3, Translation3, UnitQuaternion, Vector3};
use selvedge_project::Edit;
use selvedge_project::records::Form;

use super::{Item, Pose, Table};
use crate::{Result, Work, WorkError, weave};

impl Table {
    /// Those of these pieces, and of what is joined to them, that are on the table and free to move.
    pub fn movable(&self, pieces: &[usize]) -> Vec<usize> {
        let held = self.items.iter().filter(|item| item.is_locked || item.pose.is_none());
        let held: std::collections::BTreeSet<_> = held.map(|item| item.group).collect();
        self.with_joined(pieces.iter().copied().filter(|&piece| !held.contains(&self.items[piece].group)))
    }

    pub fn middle_of(&self, pieces: &[usize]) -> Option<Point3<f64>> {
        Some(self.bounds_of(self.posed(pieces))?.centre())
    }

    fn changed(&self, summary: String, change: impl FnOnce(&mut Self)) -> Edit {
        let (mut edit, mut after) = (self.edit(summary), self.clone());
        change(&mut after);
        after.write_places(self, &mut edit);
        edit
    }

    fn each_changed(&self, verb: &str, pieces: &[usize], change: impl Fn(&mut Item)) -> Edit {
        self.changed(format!("{verb} {}", self.named(pieces)), |after| {
            pieces.iter().for_each(|&piece| change(&mut after.items[piece]))
        })
    }
}

/// A turn about a point.
pub fn about(pivot: &Point3<f64>, turn: Vector3<f64>) -> Pose {
    Pose::rotation_wrt_point(UnitQuaternion::from_scaled_axis(turn), *pivot)
}

/// `verb` says how, for the history.
pub fn shift(table: &Table, pieces: &[usize], motion: &Pose, verb: &str) -> Edit {
    let moving = table.movable(pieces);
    table.changed(format!("{verb} {}", table.named(&moving)), |after| after.shift(&moving, motion))
}

pub fn turn_over(table: &Table, pieces: &[usize]) -> Edit {
    let middle = table.middle_of(&table.movable(pieces)).unwrap_or_default();
    shift(table, pieces, &about(&middle, Vector3::y() * std::f64::consts::PI), "Turn over")
}

/// Takes pieces from the tray: one to `spot`, if that is given, and otherwise to wherever there is room.
pub fn lay(table: &Table, pieces: &[usize], spot: Option<Point3<f64>>) -> Edit {
    let new: Vec<_> = pieces.iter().copied().filter(|&piece| table.items[piece].pose.is_none()).collect();
    table.changed(format!("Lay {} on the table", table.named(&new)), |after| {
        for &piece in &new {
            let by = spot.unwrap_or_default() - table.items[piece].piece.centre();
            after.items[piece].pose = Some(Translation3::from(by).into());
        }
        if spot.is_none() || new.len() > 1 {
            after.set_out(&new.iter().map(|&piece| vec![piece]).collect::<Vec<_>>());
        }
    })
}

/// Their joins go too, since a piece in the tray lies against nothing.
pub fn put_back(table: &Table, pieces: &[usize]) -> Edit {
    let free: Vec<_> = pieces.iter().copied().filter(|&piece| !table.items[piece].is_locked).collect();
    let mut edit = table.each_changed("", &free, |item| item.pose = None);
    edit.set_summary(format!("Put {} back in the tray", table.named(&free)));
    let touching =
        table.joins.iter().filter(|one| one.holds() && (free.contains(&one.join.a) || free.contains(&one.join.b)));
    touching.for_each(|one| edit.remove(one.id));
    edit
}

/// Takes away the joins between these pieces and the rest, without rejecting them, and moves the pieces clear.
pub fn part(table: &Table, pieces: &[usize]) -> Edit {
    let is_whole = table.with_joined(pieces.iter().copied()).len() == pieces.len();
    let is_cut = |one: &&super::Recorded| {
        let [a, b] = [one.join.a, one.join.b].map(|piece| pieces.contains(&piece));
        one.holds() && if is_whole { a } else { a != b }
    };
    let is_free = !is_whole && pieces.iter().all(|&piece| !table.items[piece].is_locked);
    let mut edit = table.changed(format!("Part {}", table.named(pieces)), |after| {
        is_free.then(|| after.move_to_free_spot(pieces));
    });
    table.joins.iter().filter(is_cut).for_each(|one| edit.remove(one.id));
    edit
}

pub fn lock(table: &Table, pieces: &[usize], is_locked: bool) -> Edit {
    let pieces = table.with_joined(pieces.iter().copied());
    table.each_changed(if is_locked { "Lock" } else { "Unlock" }, &pieces, |item| item.is_locked = is_locked)
}

pub fn hide(table: &Table, pieces: &[usize], is_hidden: bool) -> Edit {
    table.each_changed(if is_hidden { "Hide" } else { "Show" }, pieces, |item| item.is_hidden = is_hidden)
}

/// Turns each by the least that stands its warp upright, or either system where the warp is not known. The weave is
/// measured first if it has not been.
pub fn turn_to_grain(work: &Work, table: &Table, pieces: &[usize]) -> Result<Edit> {
    let mut edit = work.edit(format!("Turn {} to the grain", table.named(pieces)));
    let fragments: Vec<_> = pieces.iter().map(|&piece| table.items[piece].piece.fragment()).collect();
    weave::measure_into(work, &mut edit, &fragments)?;
    let (readings, mut after) = (weave::readings(&edit.preview(), |id| fragments.contains(&id)), table.clone());
    let mut turned = Vec::new();
    for (piece, pose) in
        table.posed(pieces).filter(|(piece, _)| table.form == Form::Flat && !table.movable(&[*piece]).is_empty())
    {
        let (own, group) = (&table.items[piece].piece, table.group_of(piece));
        let reading =
            readings.get(&own.fragment()).into_iter().flatten().find(|one| one.subject == (own.capture, None));
        let Some((reading, system)) = reading.and_then(|one| Some((one, one.systems.get(one.warp.unwrap_or(0))?)))
        else {
            continue;
        };
        if turned.contains(&group[0]) {
            continue;
        }
        let along =
            pose * UnitQuaternion::from_scaled_axis(Vector3::z() * system.angle_deg.to_radians()) * Vector3::x();
        let period: f64 = if reading.warp.is_some() { 180.0 } else { 90.0 };
        let off = (along.y.atan2(along.x).to_degrees() - 90.0 + period / 2.0).rem_euclid(period) - period / 2.0;
        after.shift(group, &about(&table.middle_of(group).unwrap_or_default(), Vector3::z() * -off.to_radians()));
        turned.push(group[0]);
    }
    if turned.is_empty() {
        return Err(WorkError::about(
            table.named(pieces),
            "no threads can be read there, or it is locked or still in the tray",
        ));
    }
    after.write_places(table, &mut edit);
    Ok(edit)
}
