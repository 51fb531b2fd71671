//! Comparison matrices and AHP studies.
