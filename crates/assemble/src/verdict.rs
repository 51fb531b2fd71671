//! The expert's last word.

use crate::Pose;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The two join just so. Earlier verdicts prevail over later ones that contradict them.
    Accepted { a: usize, b: usize, a_from_b: Pose },
    /// The two do not join like this, or, with no pose, in any way. They may still lie apart in one group.
    Rejected { a: usize, b: usize, a_from_b: Option<Pose> },
    /// The two are never in one group.
    Apart { a: usize, b: usize },
}

impl Verdict {
    pub fn pieces(&self) -> [usize; 2] {
        let (Self::Accepted { a, b, .. } | Self::Rejected { a, b, .. } | Self::Apart { a, b }) = *self;
        [a, b]
    }

    pub fn pose(&self) -> Option<&Pose> {
        match self {
            Self::Accepted { a_from_b, .. } => Some(a_from_b),
            Self::Rejected { a_from_b, .. } => a_from_b.as_ref(),
            Self::Apart { .. } => None,
        }
    }
}
