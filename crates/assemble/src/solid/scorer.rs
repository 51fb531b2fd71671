//! The fitted networks. `cargo run --release --workspace --example train_solids` writes their files.

use std::sync::LazyLock;

use crate::network::Network;

pub struct Scorers {
    /// Ranks the poses that were tried coarsely.
    pub trial: Network,
    /// Gives a finished pose its odds of being a true join.
    pub fit: Network,
    /// Gives a place on a piece its odds of being a break.
    pub surface: Network,
}

pub static SCORERS: LazyLock<Scorers> = LazyLock::new(|| {
    let parse = |text: &str| Network::parse(text).unwrap_or_default();
    Scorers {
        trial: parse(include_str!("../../../../assets/scorers/solid-trial.txt")),
        fit: parse(include_str!("../../../../assets/scorers/solid-fit.txt")),
        surface: parse(include_str!("../../../../assets/scorers/solid-surface.txt")),
    }
});
