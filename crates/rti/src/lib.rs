//! Normals and albedo from photographs under known lights.
