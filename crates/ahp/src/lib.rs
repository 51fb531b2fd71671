//! The analytic hierarchy process (Saaty 1977): weights, consistency and ranking from pairwise comparisons, with graded
//! and measured indicators, several experts, and the ranking's sensitivity to each weight.

mod comparisons;
mod evaluation;
mod grades;
mod panel;
mod priorities;
mod sensitivity;
mod study;
mod weighing;

pub use comparisons::{ComparisonError, Comparisons, MOST_COMPARED, nearest_on_scale};
pub use evaluation::{CLOSE_LEAD, CLOSE_SHIFT, Choice, Closeness, Evaluation, Rank};
pub use grades::{Grade, Membership, Rating};
pub use panel::{Disagreement, Opinion, WIDE_DISAGREEMENT, combined, disagreement};
pub use priorities::{ACCEPTABLE_RATIO, Misfit, Priorities, RANDOM_INDEX_SOURCE};
pub use sensitivity::{Reign, Sensitivity, Upset};
pub use study::{Authority, Criterion, MOST_CRITERIA, MOST_EXPERTS, Omission, Scoring, Study, WeighedCriterion};
