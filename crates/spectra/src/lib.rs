//! Hyperspectral cubes: colour, noise fractions, stains and fibres.
