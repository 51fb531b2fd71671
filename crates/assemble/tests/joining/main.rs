//! The assembler on made-up proposals, and the flat matcher on generated finds.
#![allow(clippy::unwrap_used)]

mod assembler;
mod awkward;
mod finds;
mod flat;
#[path = "../../examples/train_flat/leaves.rs"]
#[allow(dead_code)]
mod leaves;
mod network;
mod reference;
mod tiles;
