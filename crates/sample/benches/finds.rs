//! Times the making and drawing of finds: `cargo bench --workspace --bench finds`.
#![allow(clippy::print_stdout)]

use std::time::Instant;

use rayon::prelude::*;
use selvedge_geometry::Progress;
use selvedge_sample::{Find, FindOptions, SampleError};

fn main() -> Result<(), SampleError> {
    println!("{:>6} {:>6} {:>10} {:>10} {:>11}", "finds", "pieces", "tearing ms", "drawing ms", "megapixels");
    for (finds, pieces) in [(20, 25), (1, 500), (1, 2000)] {
        let (mut tearing, mut drawing, mut pixels) = (0.0, 0.0, 0);
        for seed in 0..finds {
            let began = Instant::now();
            let find = Find::new(&FindOptions::varied(seed, pieces), &Progress::default())?;
            let torn = Instant::now();
            pixels += find.pieces.par_iter().map(|piece| piece.cut_out().picture.len() / 3).sum::<usize>();
            tearing += 1e3 * (torn - began).as_secs_f64();
            drawing += 1e3 * torn.elapsed().as_secs_f64();
        }
        println!("{finds:>6} {pieces:>6} {tearing:>10.0} {drawing:>10.0} {:>11.1}", pixels as f64 / 1e6);
    }
    Ok(())
}
