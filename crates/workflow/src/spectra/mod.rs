//! Hyperspectral cubes.
