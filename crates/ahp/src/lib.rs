//! The analytic hierarchy process (Saaty 1977): weights, consistency and ranking from pairwise comparisons.

mod comparisons;
mod priorities;
mod study;

pub use comparisons::{ComparisonError, Comparisons, MOST_COMPARED};
pub use priorities::{ACCEPTABLE_RATIO, Misfit, Priorities, RANDOM_INDEX_SOURCE};
pub use study::{Criterion, Evaluation, Rank, Study, StudyError, WeighedCriterion};
