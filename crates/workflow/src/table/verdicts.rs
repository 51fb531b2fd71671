//! The expert's word on joins.

use selvedge_project::records::{self, JoinStanding, TieKind};
use selvedge_project::{Edit, Id};

use super::{InLine, Join, Pose, Recorded, Table, stored};
use crate::{Result, WorkError, ties};

/// Two poses that put a piece within this share of its radius of each other are one.
const SAME_PLACE: f64 = 0.1;

impl Table {
    /// The same join, told so that `b` is the one to move: the smaller side, unless it is locked.
    pub fn oriented(&self, join: &Join) -> Join {
        let weight = |piece: usize| {
            let (item, group) = (&self.items[piece], self.group_of(piece));
            (group.iter().any(|&one| self.items[one].is_locked), item.pose.is_some(), group.len())
        };
        if weight(join.b) > weight(join.a) { join.reversed() } else { join.clone() }
    }

    /// Where `b`, and all that is joined to it, goes if the join is accepted. Pieces still in the tray come out of it.
    pub fn seated(&self, join: &Join) -> Vec<(usize, Pose)> {
        if self.items[join.a].group == self.items[join.b].group {
            return Vec::new();
        }
        let (held, moved) = (self.items[join.a].pose, self.items[join.b].pose);
        let target = held.unwrap_or_default() * join.a_from_b;
        let motion = target * moved.unwrap_or_default().inverse();
        let moving =
            self.group_of(join.b).iter().map(|&piece| (piece, motion * self.items[piece].pose.unwrap_or_default()));
        let mut poses: Vec<_> = moving.chain(held.is_none().then_some((join.a, Pose::identity()))).collect();
        if held.is_none() {
            let aside = self.way_from_tray(&poses);
            poses.iter_mut().for_each(|(_, pose)| *pose = aside * *pose);
        }
        poses
    }

    /// The record of much the same join.
    pub fn record_like(&self, join: &Join) -> Option<&Recorded> {
        self.records_like(join).next()
    }

    pub(super) fn records_like(
        &self,
        &Join { a, b, a_from_b, .. }: &Join,
    ) -> impl Iterator<Item = &Recorded> + use<'_> {
        let is_like = move |one: &&Recorded| {
            self.is_same_place(
                b,
                &if one.join.a == a { one.join.a_from_b } else { one.join.a_from_b.inverse() },
                &a_from_b,
            )
        };
        self.joins.iter().filter(move |one| one.is_between(a, b)).filter(is_like)
    }

    fn is_same_place(&self, piece: usize, one: &Pose, other: &Pose) -> bool {
        let piece = &self.items[piece].piece;
        piece.points(one).zip(piece.points(other)).all(|(a, b)| (a - b).norm() < SAME_PLACE * piece.radius())
    }

    /// In place of whatever this arrangement had of it. A rival leaves the find's own verdict alone.
    fn record(&self, edit: &mut Edit, join: &Join, standing: JoinStanding, note: &str) {
        let like = self.records_like(join).filter_map(|one| Some((one.id, self.snapshot.get(one.id)?)));
        let mut like = like.filter(|(_, old)| old.arrangement == self.arrangement);
        let old = like.next();
        like.for_each(|(id, _)| edit.remove(id));
        let note = old.map(|(_, old)| old.note.as_str()).filter(|_| note.is_empty()).unwrap_or(note);
        edit.put_or_insert(old.map(|(id, _)| id), stored::record_of_join(self, join, standing, note));
        edit.set_note(note);
    }

    fn pair_name(&self, join: &Join) -> String {
        format!("{} and {}", self.name(join.a), self.name(join.b))
    }
}

/// Confirms joins that go together, such as all the seams of one snap. The first seats the pieces.
pub fn accept(table: &Table, joins: &[Join], note: &str) -> Result<Edit> {
    let Some(first) = joins.first() else { return Ok(table.edit("")) };
    let more = if joins.len() > 1 { format!(", and {} more", joins.len() - 1) } else { String::new() };
    let (mut edit, mut after) =
        (table.edit(format!("Confirm the join of {}{more}", table.pair_name(first))), table.clone());
    let seated = table.seated(first);
    let lies_so =
        |piece: usize, pose: &Pose| table.items[piece].pose.is_some_and(|now| table.is_same_place(piece, &now, pose));
    if seated.iter().any(|(piece, pose)| table.items[*piece].is_locked && !lies_so(*piece, pose)) {
        return Err(WorkError::about(table.pair_name(first), "both are locked. Unlock one of them first"));
    }
    if seated.is_empty() && !lies_so(first.b, &(table.items[first.a].pose.unwrap_or_default() * first.a_from_b)) {
        return Err(WorkError::about(table.pair_name(first), "other joins hold them differently. Part them first"));
    }
    let moved: Vec<_> = seated.iter().map(|(piece, _)| *piece).collect();
    seated
        .iter()
        .filter(|(piece, _)| !table.items[*piece].is_locked)
        .for_each(|&(piece, pose)| after.items[piece].pose = Some(pose));
    joins.iter().for_each(|join| table.record(&mut edit, join, JoinStanding::Confirmed, note));

    // What the program had put where these now lie gives way.
    let ends = |join: &Join| [join.a, join.b];
    let confirmed = table.joins.iter().filter(|one| one.standing == JoinStanding::Confirmed).map(|one| &one.join);
    let vouched: std::collections::BTreeSet<_> = confirmed.chain(joins).flat_map(ends).collect();
    let both = table.with_joined(ends(first));
    let held: Vec<_> = both.iter().copied().filter(|piece| !moved.contains(piece)).collect();
    let clashes =
        moved.iter().flat_map(|&one| held.iter().map(move |&other| [other, one])).filter(|&[a, b]| after.collide(a, b));
    let ousted: Vec<_> = clashes.filter_map(|pair| pair.into_iter().find(|piece| !vouched.contains(piece))).collect();
    let gives_way = |one: &mut Recorded| one.holds() && ends(&one.join).iter().any(|piece| ousted.contains(piece));
    after.joins.extract_if(.., gives_way).for_each(|one| edit.remove(one.id));
    after.regroup();

    if !seated.is_empty() {
        after.clear_room_for(&after.with_joined(ends(first)));
    }
    after.write_places(table, &mut edit);
    Ok(edit)
}

/// A join that was holding the pieces together no longer does. They stay where they lie.
pub fn reject(table: &Table, join: &Join, note: &str) -> Edit {
    let mut edit = table.edit(format!("Reject the join of {}", table.pair_name(join)));
    table.record(&mut edit, join, JoinStanding::Rejected, note);
    edit
}

pub fn keep_for_later(table: &Table, join: &Join, note: &str) -> Edit {
    let mut edit = table.edit(format!("Keep the join of {} for later", table.pair_name(join)));
    table.record(&mut edit, join, JoinStanding::Later, note);
    edit
}

/// The program may then suggest it again.
pub fn withdraw(table: &Table, id: Id<records::Join>) -> Edit {
    let name = |footing: &records::Footing| table.snapshot.get(footing.fragment).map_or("", |one| one.name.as_str());
    let names = table.snapshot.get(id).map(|join| format!("{} and {}", name(&join.a), name(&join.b)));
    let mut edit = table.edit(format!("Withdraw the verdict on {}", names.unwrap_or_default()));
    edit.remove(id);
    edit
}

/// Confirms, with no help from the program, that these pieces join just as they lie: each to the nearest before it.
pub fn join_as_they_lie(table: &Table, pieces: &[usize], note: &str) -> Edit {
    let mut edit = table.edit(format!("Join {} as they lie", table.named(pieces)));
    let pose = |piece: usize| table.items[piece].pose.unwrap_or_default();
    let middles: Vec<_> = table.items.iter().enumerate().map(|(at, item)| pose(at) * item.piece.centre()).collect();
    // Each piece not yet reached, with the nearest that is and how far off that lies.
    let mut waiting: Vec<_> =
        table.posed(&table.with_joined(pieces.iter().copied())).map(|(b, _)| (b, None, f64::INFINITY)).collect();
    while let Some(&(b, nearest, _)) = waiting.iter().min_by(|one, other| one.2.total_cmp(&other.2)) {
        if let Some(a) = nearest {
            let join = Join {
                a,
                b,
                a_from_b: pose(a).inverse() * pose(b),
                probability: 1.0,
                cues: Vec::new(),
                seam: Vec::new(),
            };
            table.record(&mut edit, &join, JoinStanding::Confirmed, note);
        }
        waiting.retain(|one| table.items[one.0].group != table.items[b].group);
        for (other, nearest, least) in &mut waiting {
            for &reached in table.group_of(b) {
                let distance = (middles[reached] - middles[*other]).norm();
                (*nearest, *least) = if distance < *least { (Some(reached), distance) } else { (*nearest, *least) };
            }
        }
    }
    edit
}

/// Records that the two lie on the same threads, and lays one in line with the other, at no distance in particular.
pub fn accept_in_line(table: &Table, line: &InLine, note: &str) -> Edit {
    let fragments = [line.a, line.b].map(|piece| table.items[piece].piece.fragment());
    let (mut edit, mut after) =
        (ties::tie(&table.snapshot, &fragments, TieKind::SameThreads, table.arrangement, note), table.clone());
    let seated = table.seated(&table.oriented(&as_join(line)));
    if seated.iter().all(|(piece, _)| !table.items[*piece].is_locked) {
        seated.iter().for_each(|&(piece, pose)| after.items[piece].pose = Some(pose));
        after.clear_room_for(&table.with_joined([line.a, line.b]));
    }
    after.write_places(table, &mut edit);
    edit
}

/// For showing where the two would lie.
pub fn as_join(line: &InLine) -> Join {
    let cues = vec![super::Cue { kind: super::CueKind::Threads, strength: 1.0 }];
    Join { a: line.a, b: line.b, a_from_b: line.a_from_b, probability: line.probability, cues, seam: Vec::new() }
}
