//! Solid fragments, on generated objects whose answer is known.
#![allow(clippy::unwrap_used)]

mod assembling;
mod awkward;
mod finds;
mod pairs;
mod reference;
mod surfaces;
