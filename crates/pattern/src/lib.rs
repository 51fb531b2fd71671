//! Pattern pieces, seams, grain, templates and meshing.
