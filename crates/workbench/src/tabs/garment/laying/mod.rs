//! Laying fragments on the garment.
