//! What the assembler needs to know of one kind of fragment.

use nalgebra::Point3;
use selvedge_geometry::{Cancelled, Progress};

use crate::{InLine, Join, Pose, Spot};

/// A sphere that holds a piece, in the piece's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub centre: Point3<f64>,
    pub radius: f64,
}

/// What one spot of two edges that lie near each other asks for. It is in `a`'s frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    /// Its normal points from `a` to `b`.
    pub spot: Spot,
    /// How far `b` should move along that.
    pub length: f64,
    /// 1 is as stiff as a spot of a join's seam.
    pub weight: f64,
}

/// Pieces are numbered from 0, and each has its own frame. Every answer depends on its arguments alone.
pub trait Matcher: Send + Sync {
    fn count(&self) -> usize;

    fn ball(&self, piece: usize) -> Ball;

    /// Two poses that put a seam within this length of each other are the same join.
    fn tolerance(&self) -> f64;

    /// Every join worth a thought, doubtful ones too: a pair may have several. Each is judged on its own, since the
    /// assembler weighs rivals and loops.
    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled>;

    /// The pieces that share threads, whether they touch or not, the likeliest first.
    fn in_line(&self, _progress: &Progress) -> Result<Vec<InLine>, Cancelled> {
        Ok(Vec::new())
    }

    /// Seats `b` against `a` from a rough pose. `None` if they do not come to meet.
    fn snap(&self, a: usize, b: usize, rough_a_from_b: &Pose) -> Option<Join>;

    /// As `snap`, from a pose that other joins imply and that is right to about the tolerance if it is right at all.
    /// It is asked of every two pieces whose balls meet, so it should say `None` quickly for those that lie apart.
    fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        self.snap(a, b, a_from_b)
    }

    /// Whether the two run into each other by more than a pose that is off by the tolerance would explain.
    fn overlaps(&self, a: usize, b: usize, a_from_b: &Pose) -> bool;

    /// Whether groups may be bent by the pushes between their pieces.
    fn is_pliable(&self) -> bool {
        false
    }

    /// How two pieces that lie so would open an overlap, and even out the gap where it is off by about `reach` or less.
    fn pushes(&self, _a: usize, _b: usize, _a_from_b: &Pose, _reach: f64) -> Vec<Push> {
        Vec::new()
    }

    /// What a further contact adds to the log odds of setting two groups together, when it seats within the tolerance
    /// of where the first join puts it. Meeting just there is seldom chance, so even a doubtful seam counts in favour.
    fn support(&self, contact: &Join) -> f64 {
        (contact.log_odds() + 4.0).max(-1.0)
    }

    /// The most log odds that setting `a`'s group and `b`'s together may have, since they might meet as well and still
    /// not belong side by side.
    fn ceiling(&self, _join: &Join, _groups: [&[(usize, Pose)]; 2], _a_from_groups: [Pose; 2]) -> f64 {
        f64::INFINITY
    }

    /// How much of a proposal's log odds has already been lost to the rivals that a join usually has. The assembler gives
    /// it back, and counts the real ones.
    fn rivalry(&self) -> f64 {
        0.0
    }

    /// How much too high a merger's log odds run once its rivals and loops are counted. The best of many has had luck.
    fn optimism(&self) -> f64 {
        0.0
    }

    /// What any one join loses in log odds for being among so many pieces. Proposals have lost it for the whole find, and
    /// the assembler gives it back as the groups grow few.
    fn crowding_among(&self, _count: usize) -> f64 {
        0.0
    }

    /// Whether the proposals come from one layout of all the pieces, so that their poses agree exactly and their
    /// probabilities allow for loops and rivals. The assembler then neither refines the one nor revises the other.
    fn has_laid_out(&self) -> bool {
        false
    }
}

/// So that the kind of fragment can be chosen while the program runs.
impl<M: Matcher + ?Sized> Matcher for Box<M> {
    fn count(&self) -> usize {
        (**self).count()
    }

    fn ball(&self, piece: usize) -> Ball {
        (**self).ball(piece)
    }

    fn tolerance(&self) -> f64 {
        (**self).tolerance()
    }

    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
        (**self).propose(progress)
    }

    fn in_line(&self, progress: &Progress) -> Result<Vec<InLine>, Cancelled> {
        (**self).in_line(progress)
    }

    fn snap(&self, a: usize, b: usize, rough_a_from_b: &Pose) -> Option<Join> {
        (**self).snap(a, b, rough_a_from_b)
    }

    fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        (**self).seat(a, b, a_from_b)
    }

    fn overlaps(&self, a: usize, b: usize, a_from_b: &Pose) -> bool {
        (**self).overlaps(a, b, a_from_b)
    }

    fn is_pliable(&self) -> bool {
        (**self).is_pliable()
    }

    fn crowding_among(&self, count: usize) -> f64 {
        (**self).crowding_among(count)
    }

    fn pushes(&self, a: usize, b: usize, a_from_b: &Pose, reach: f64) -> Vec<Push> {
        (**self).pushes(a, b, a_from_b, reach)
    }

    fn support(&self, contact: &Join) -> f64 {
        (**self).support(contact)
    }

    fn ceiling(&self, join: &Join, groups: [&[(usize, Pose)]; 2], a_from_groups: [Pose; 2]) -> f64 {
        (**self).ceiling(join, groups, a_from_groups)
    }

    fn rivalry(&self) -> f64 {
        (**self).rivalry()
    }

    fn optimism(&self) -> f64 {
        (**self).optimism()
    }

    fn has_laid_out(&self) -> bool {
        (**self).has_laid_out()
    }
}
