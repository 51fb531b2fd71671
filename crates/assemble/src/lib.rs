//! Finds joins between fragments, and assembles them.
