//! Scans and scenes.
