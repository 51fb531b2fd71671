//! The groups as they stand.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Place;
use super::relax::{Contact, Tie, relax};
use crate::{Join, Matcher, Pose, Push};

/// Two pieces, and how they push on each other.
pub type Press = ([usize; 2], Vec<Push>);

#[derive(Default)]
pub struct Group {
    pub members: Vec<usize>,
    /// Each as its matcher seated it, with the probability of the merger that made it.
    pub joins: Vec<(Join, f64)>,
    /// No two states of any groups have the same.
    pub revision: usize,
}

pub struct Layout {
    /// A group that has been merged into another is empty.
    pub groups: Vec<Group>,
    pub group_of: Vec<usize>,
    /// Each piece's, in its group.
    pub poses: Vec<Pose>,
    /// Pieces that the expert has joined are one body, which refining never bends.
    body_of: Vec<usize>,
    revisions: usize,
}

impl Layout {
    pub fn new(count: usize) -> Self {
        Self {
            groups: (0..count).map(|piece| Group { members: vec![piece], joins: vec![], revision: piece }).collect(),
            group_of: (0..count).collect(),
            poses: vec![Pose::identity(); count],
            body_of: (0..count).collect(),
            revisions: count,
        }
    }

    pub fn group(&self, piece: usize) -> &Group {
        &self.groups[self.group_of[piece]]
    }

    /// The pieces that move with this one, and their poses.
    pub fn placed_with(&self, piece: usize) -> Vec<(usize, Pose)> {
        self.group(piece).members.iter().map(|&member| (member, self.poses[member])).collect()
    }

    pub fn are_together(&self, a: usize, b: usize) -> bool {
        self.group_of[a] == self.group_of[b]
    }

    pub fn a_from_b(&self, a: usize, b: usize) -> Pose {
        self.poses[a].inv_mul(&self.poses[b])
    }

    /// What takes the group of `b` into that of `a`, to make a join.
    pub fn motion_for(&self, join: &Join) -> Pose {
        self.poses[join.a] * join.a_from_b * self.poses[join.b].inverse()
    }

    /// Moves the group of `b` into that of `a`, if they are two.
    pub fn merge(&mut self, [a, b]: [usize; 2], motion: &Pose, joins: impl IntoIterator<Item = (Join, f64)>) {
        let (kept, moved) = (self.group_of[a], self.group_of[b]);
        if kept != moved {
            let moved = std::mem::take(&mut self.groups[moved]);
            for &piece in &moved.members {
                (self.group_of[piece], self.poses[piece]) = (kept, motion * self.poses[piece]);
            }
            self.groups[kept].members.extend(moved.members);
            self.groups[kept].joins.extend(moved.joins);
        }
        self.groups[kept].joins.extend(joins);
        self.revise(a);
    }

    /// Notes that a piece's group has changed.
    pub fn revise(&mut self, piece: usize) {
        self.groups[self.group_of[piece]].revision = self.revisions;
        self.revisions += 1;
    }

    /// Makes each group so far one rigid body.
    pub fn freeze(&mut self) {
        self.body_of.clone_from(&self.group_of);
    }

    /// Refines all the poses of a piece's group together.
    pub fn refine(&mut self, piece: usize, matcher: &dyn Matcher) {
        let mut poses = std::mem::take(&mut self.poses);
        let group = self.group(piece);
        self.relax(&group.members, group.joins.iter().map(|one| &one.0), &[], &mut poses, matcher);
        self.poses = poses;
    }

    /// One step of refining, on poses that need not be the layout's own.
    pub fn relax<'a>(
        &self,
        members: &[usize],
        joins: impl Iterator<Item = &'a Join>,
        presses: &[Press],
        poses: &mut [Pose],
        matcher: &dyn Matcher,
    ) {
        let mut numbers = BTreeMap::new();
        for &member in members {
            let next = numbers.len();
            numbers.entry(self.body_of[member]).or_insert(next);
        }
        let number = |piece: usize| numbers[&self.body_of[piece]];
        let ties = joins.map(|join| {
            let pieces = [join.a, join.b];
            Tie { join, bodies: pieces.map(number), poses: pieces.map(|piece| poses[piece]) }
        });
        let contacts = presses.iter().map(|(pieces, pushes)| Contact {
            pushes,
            bodies: pieces.map(number),
            pose: poses[pieces[0]],
        });
        let motions = relax(numbers.len(), &ties.collect::<Vec<_>>(), &contacts.collect::<Vec<_>>(), matcher);
        for &member in members {
            poses[member] = motions[number(member)] * poses[member];
            poses[member].rotation.renormalize();
        }
    }

    pub fn finished(&self) -> (Vec<Place>, Vec<Join>) {
        let mut groups: Vec<_> =
            self.groups.iter().filter_map(|group| Some((group, *group.members.iter().min()?))).collect();
        groups.sort_by_key(|&(group, first)| (Reverse(group.members.len()), first));
        let mut places = vec![Place { group: 0, group_from_piece: Pose::identity() }; self.poses.len()];
        let mut joins = Vec::new();
        for (number, (group, first)) in groups.into_iter().enumerate() {
            for &member in &group.members {
                let group_from_piece = if member == first { Pose::identity() } else { self.a_from_b(first, member) };
                places[member] = Place { group: number, group_from_piece };
            }
            joins.extend(group.joins.iter().map(|(join, probability)| Join {
                a_from_b: self.a_from_b(join.a, join.b),
                probability: *probability,
                ..join.clone()
            }));
        }
        (places, joins)
    }
}
