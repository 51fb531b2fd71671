//! From a scan of a garment to pattern pieces.
