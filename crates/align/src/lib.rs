//! Registration of overlapping scans by ICP and normal coherence.
