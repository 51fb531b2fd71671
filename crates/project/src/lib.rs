//! The document: its records, edits, journal and store.
