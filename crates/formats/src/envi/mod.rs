//! ENVI cubes.
