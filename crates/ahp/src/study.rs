//! A hierarchy with what has been said under it, and what each criterion comes to when it is weighed.

use crate::{ComparisonError, Membership, Opinion, Rating};

/// Far more than anyone could answer for.
pub const MOST_CRITERIA: usize = 500;
/// Each expert's own ranking is worked out too. A larger panel is given as tallies of grades.
pub const MOST_EXPERTS: usize = 100;

/// It weighs its children or, where it has none, is an indicator that scores the study's alternatives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Criterion {
    pub name: String,
    /// Against its siblings', until answers link it to them.
    pub starting_weight: Option<f64>,
    pub opinions: Vec<Opinion>,
    /// It means nothing where there are children.
    pub scoring: Scoring,
    pub children: Vec<Criterion>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scoring {
    #[default]
    Compared,
    Graded(Vec<Rating>),
    /// Each alternative's merit from 0 to 1, or why there is none.
    Measured {
        measure: String,
        merits: Result<Vec<f64>, String>,
    },
}

/// With no alternatives, a study only weighs its criteria.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub alternatives: Vec<String>,
    pub experts: Vec<String>,
    pub goal: Criterion,
}

/// Why a criterion has no part in the ranking. It is never scored as zero, nor taken as a tie.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Omission {
    #[error("\"{unlinked}\" has not been compared with \"{first}\", directly or through others")]
    Unlinked { first: String, unlinked: String },
    #[error("\"{0}\" has not been graded")]
    Ungraded(String),
    #[error("{0}")]
    Unmeasured(String),
    #[error("nothing under it has been scored yet")]
    NothingUnder,
    #[error(transparent)]
    Incomparable(#[from] ComparisonError),
}

impl Omission {
    /// Whether it waits for a person's answer.
    pub fn is_unjudged(&self) -> bool {
        matches!(self, Self::Unlinked { .. } | Self::Ungraded(_) | Self::Incomparable(_))
    }
}

/// Whose weights a criterion gives its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    Experts,
    /// Starting weights bridge what the answers have not yet linked.
    PartlyStarting,
    Starting,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeighedCriterion {
    pub name: String,
    /// The goal's is 0.
    pub depth: usize,
    /// Its parent's place in the same list.
    pub parent: Option<usize>,
    /// Its share of its parent. `None` until the answers there link everything.
    pub share: Option<f64>,
    /// Its share of the goal. `None` where some share above it is.
    pub weight: Option<f64>,
    /// As `weight`, once what is left out has passed its share to its siblings.
    pub counted_weight: f64,
    /// `None` for an indicator.
    pub authority: Option<Authority>,
    /// Of the combined answers. `None` where there are none.
    pub consistency_ratio: Option<f64>,
    /// Each alternative's share under it, or why it is left out.
    pub scores: Result<Vec<f64>, Omission>,
    /// For each alternative, over the graded indicators at or under it. Empty where none counts.
    pub grades: Vec<Membership>,
}

impl WeighedCriterion {
    pub fn is_indicator(&self) -> bool {
        self.authority.is_none()
    }

    /// What it adds to an alternative's score.
    pub fn contribution(&self, alternative: usize) -> f64 {
        self.scores.as_ref().map_or(0.0, |scores| self.counted_weight * scores[alternative])
    }
}

impl Criterion {
    /// Itself and all under it, each before its children.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::all)).collect()
    }
}

impl Study {
    /// The names of what a criterion compares.
    pub(crate) fn things<'a>(&'a self, criterion: &'a Criterion) -> Vec<&'a str> {
        match criterion.children.is_empty() {
            true => self.alternatives.iter().map(String::as_str).collect(),
            false => criterion.children.iter().map(|child| child.name.as_str()).collect(),
        }
    }
}
