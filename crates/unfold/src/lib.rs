//! Cutting and flattening surfaces.
