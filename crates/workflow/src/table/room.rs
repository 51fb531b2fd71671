//! Finding room on the table, so that nothing is laid on anything else unasked.

use nalgebra::{Point3, Translation3, UnitQuaternion, Vector3, vector};
use selvedge_geometry::Bounds;
use selvedge_project::records::Form;

use super::{Pose, Table, is_face_down};

/// The space left between things, as a share of a usual piece's radius.
const MARGIN: f64 = 0.25;
/// How many points of one outline are tried against another.
const PROBES: usize = 32;
/// They are drawn this far in towards the middle, so that pieces which only touch do not count.
const PROBE_INSET: f64 = 0.12;
/// Solids whose middles are nearer than this share of their radii together are taken to run into each other.
const SOLID_CLEARANCE: f64 = 0.45;

impl Table {
    pub(super) fn posed<'a>(&'a self, pieces: &'a [usize]) -> impl Iterator<Item = (usize, Pose)> + 'a {
        pieces.iter().filter_map(|&piece| Some((piece, self.items[piece].pose?)))
    }

    pub(super) fn shift(&mut self, pieces: &[usize], motion: &Pose) {
        pieces.iter().for_each(|&piece| self.items[piece].pose = self.items[piece].pose.map(|pose| motion * pose));
    }

    pub(super) fn collide(&self, one: usize, other: usize) -> bool {
        let [Some(a), Some(b)] = [one, other].map(|at| Some((&self.items[at].piece, self.items[at].pose?))) else {
            return false;
        };
        let apart = (a.1 * a.0.centre() - b.1 * b.0.centre()).norm() / (a.0.radius() + b.0.radius());
        let pokes = |(piece, pose): &(&std::sync::Arc<super::Piece>, Pose),
                     (other, there): &(&std::sync::Arc<super::Piece>, Pose)| {
            let probes = piece.points(pose).step_by(piece.shape.points.len() / PROBES + 1);
            let inset = probes.map(|at| at.lerp(&(pose * piece.centre()), PROBE_INSET));
            inset.filter(|at| other.covers(there, at) && piece.covers(pose, at)).nth(1).is_some()
        };
        match self.form {
            Form::Flat => apart < 1.0 && (pokes(&a, &b) || pokes(&b, &a)),
            Form::Solid => apart < SOLID_CLEARANCE,
        }
    }

    fn margin(&self) -> f64 {
        MARGIN * self.items.iter().map(|item| item.piece.radius()).sum::<f64>() / self.items.len().max(1) as f64
    }

    /// Moves whatever these pieces have come to lie on to the nearest free spot, unless it is locked.
    pub(super) fn clear_room_for(&mut self, pieces: &[usize]) {
        for group in self.groups.clone().into_iter().filter(|group| !pieces.contains(&group[0])) {
            let is_in_the_way = group.iter().any(|&one| pieces.iter().any(|&other| self.collide(one, other)));
            if is_in_the_way && !group.iter().any(|&piece| self.items[piece].is_locked) {
                self.move_to_free_spot(&group);
            }
        }
    }

    /// Moves the groups that are not among `staying`, nor locked, into rows below an area if any of them lies on it.
    pub(super) fn move_off(&mut self, area: &Bounds, staying: &[usize]) {
        let is_free = |group: &&Vec<usize>| !staying.contains(&group[0]) && !self.movable(&group[..1]).is_empty();
        let free: Vec<_> = self.groups.iter().filter(is_free).cloned().collect();
        let is_on_it =
            |own: Bounds| (0..2).all(|axis| own.min[axis] < area.max[axis] && own.max[axis] > area.min[axis]);
        if free.iter().filter_map(|group| self.bounds_of(self.posed(group))).any(is_on_it) {
            self.set_out_after(&free, Some(*area));
        }
    }

    pub(super) fn move_to_free_spot(&mut self, pieces: &[usize]) {
        let by = self.way_to_free_spot(&self.posed(pieces).collect::<Vec<_>>());
        self.shift(pieces, &by.into());
    }

    /// Where pieces that come from the tray together find room, near the middle of what is on the table.
    pub(super) fn way_from_tray(&self, poses: &[(usize, Pose)]) -> Translation3<f64> {
        let both = self.bounds_of(self.shown()).zip(self.bounds_of(poses.iter().copied()));
        let to_middle = Translation3::from(both.map(|(all, own)| all.centre() - own.centre()).unwrap_or_default());
        self.way_to_free_spot(&poses.iter().map(|&(piece, pose)| (piece, to_middle * pose)).collect::<Vec<_>>())
            * to_middle
    }

    fn way_to_free_spot(&self, poses: &[(usize, Pose)]) -> Translation3<f64> {
        let Some(own) = self.bounds_of(poses.iter().copied()) else { return Translation3::identity() };
        let others: Vec<_> = (0..self.items.len()).filter(|piece| poses.iter().all(|one| one.0 != *piece)).collect();
        let taken: Vec<_> = self.posed(&others).filter_map(|one| self.bounds_of([one])).collect();
        let margin = self.margin();
        let step = margin.max(own.diagonal() / 16.0);
        let is_free = |by: &Vector3<f64>| {
            let is_clear = |other: &Bounds, axis: usize| {
                own.min[axis] + by[axis] > other.max[axis] + margin
                    || own.max[axis] + by[axis] < other.min[axis] - margin
            };
            taken.iter().all(|other| is_clear(other, 0) || is_clear(other, 1))
        };
        // Each turn of the spiral is longer than the last, so it leaves any table in few steps.
        let along_spiral = |at: f64| vector![at.cos(), at.sin(), 0.0] * step * (1.03_f64.powf(at) + at / 6.0 - 1.0);
        (0..1000).map(f64::from).map(along_spiral).find(is_free).unwrap_or_default().into()
    }

    /// Sets groups that are new to the table in rows, after everything else.
    pub(super) fn set_out(&mut self, groups: &[Vec<usize>]) {
        self.set_out_after(groups, None);
    }

    fn set_out_after(&mut self, groups: &[Vec<usize>], area: Option<Bounds>) {
        let mut is_new = vec![false; self.items.len()];
        groups.iter().flatten().for_each(|&piece| is_new[piece] = true);
        let old: Vec<_> = (0..self.items.len()).filter(|&piece| !is_new[piece]).collect();
        let (taken, margin) =
            (self.bounds_of(self.posed(&old)).into_iter().chain(area).reduce(Bounds::union), self.margin());
        groups.iter().filter(|group| group.len() > 1).for_each(|group| self.square_up(group));
        let boxes: Vec<_> =
            groups.iter().filter_map(|group| Some((group, self.bounds_of(self.posed(group))?))).collect();
        let area: f64 = boxes.iter().map(|(_, bounds)| (bounds.size().x + margin) * (bounds.size().y + margin)).sum();
        let widest = boxes.iter().map(|(_, bounds)| bounds.size().x).chain(taken.map(|taken| taken.size().x));
        let width = widest.fold(1.3 * area.sqrt(), f64::max);
        let corner = taken.map_or(Point3::origin(), |taken| Point3::new(taken.min.x, taken.max.y + margin, 0.0));
        let (mut pen, mut row_height) = (Vector3::zeros(), 0.0_f64);
        for (group, bounds) in boxes {
            if pen.x > 0.0 && pen.x + bounds.size().x > width {
                (pen, row_height) = (vector![0.0, pen.y + row_height + margin, 0.0], 0.0);
            }
            let by = corner + pen - Point3::new(bounds.min.x, bounds.min.y, bounds.centre().z);
            self.shift(group, &Translation3::from(by).into());
            (pen.x, row_height) = (pen.x + bounds.size().x + margin, row_height.max(bounds.size().y));
        }
    }

    /// Turns an assembly of cloth mostly face up, and so that it takes the least room, which sets straight edges level.
    fn square_up(&mut self, group: &[usize]) {
        if self.form == Form::Solid || self.is_of_tiles() {
            return;
        }
        if 2 * self.posed(group).filter(|(_, pose)| is_face_down(pose)).count() > group.len() {
            self.shift(group, &Pose::rotation(Vector3::y() * std::f64::consts::PI));
        }
        let turns =
            (-45..45).map(|degrees| UnitQuaternion::from_scaled_axis(Vector3::z() * f64::from(degrees).to_radians()));
        let area = |turn: &UnitQuaternion<f64>| {
            let bounds = self.bounds_of(self.posed(group).map(|(piece, pose)| (piece, turn * pose)));
            bounds.map_or(0.0, |bounds| bounds.size().xy().product())
        };
        let best = turns.map(|turn| (area(&turn), turn)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.into_iter().for_each(|(_, turn)| self.shift(group, &Pose::from_parts(Translation3::identity(), turn)));
    }
}
