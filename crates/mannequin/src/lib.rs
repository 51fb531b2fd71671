//! A posable body from measurements.
