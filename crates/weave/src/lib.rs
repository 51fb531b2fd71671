//! Thread counts, binding, the likeness of two cloths, and grouping.
