//! The analytic hierarchy process: weights, consistency and ranking.
