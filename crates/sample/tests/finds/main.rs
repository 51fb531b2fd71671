//! What is drawn agrees with what the truth says.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod pieces;
mod scans;
mod weaving;

use selvedge_geometry::Progress;
use selvedge_sample::{Find, FindOptions};

fn find(options: &FindOptions) -> Find {
    Find::new(options, &Progress::default()).unwrap()
}

fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let (a, b) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let spreads = mean(&|pair| (pair.0 - a).powi(2)) * mean(&|pair| (pair.1 - b).powi(2));
    mean(&|pair| (pair.0 - a) * (pair.1 - b)) / spreads.sqrt()
}
