//! Changes to a pattern that need more than the pattern.
