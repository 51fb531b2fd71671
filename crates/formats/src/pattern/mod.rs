//! Sewing patterns.
