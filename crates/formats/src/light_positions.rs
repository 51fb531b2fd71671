//! Light position (`.lp`) files.
