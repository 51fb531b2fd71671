//! Relief from photographs under known lights.
