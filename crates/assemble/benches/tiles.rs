//! Times and scores the assembling of square tiles: `cargo bench --workspace --bench tiles`.
#![allow(clippy::print_stdout)]

#[path = "../examples/train_flat/leaves.rs"]
#[allow(dead_code)]
mod leaves;

use std::error::Error;
use std::time::Instant;

use nalgebra::Vector3;
use selvedge_assemble::tiles::{Tile, TileMatcher};
use selvedge_assemble::{AssembleOptions, Assembler};
use selvedge_geometry::Progress;

const SIDE: u32 = 28;

fn main() -> Result<(), Box<dyn Error>> {
    let (progress, options) = (Progress::default(), AssembleOptions { least_probability: 0.01, ..Default::default() });
    println!("tiles  pictures  lost  compare s  lay out s  assemble s  in all s  right neighbours");
    for (columns, rows, pictures, lost) in [(24, 18, 1, 0.0), (24, 18, 4, 0.15), (80, 63, 1, 0.0)] {
        let (mut random, mut tiles) = (fastrand::Rng::with_seed(1), Vec::new());
        for number in 0..pictures {
            let leaves = leaves::dead_leaves(&mut random);
            let picture = image::imageops::resize(&leaves, columns * SIDE, rows * SIDE, image::imageops::CatmullRom);
            for (x, y) in (0..columns * rows).map(|at| (at % columns, at / columns)).filter(|_| random.f64() >= lost) {
                tiles.push((
                    (number, x, y),
                    image::imageops::crop_imm(&picture, x * SIDE, y * SIDE, SIDE, SIDE).to_image(),
                ));
            }
        }
        random.shuffle(&mut tiles);

        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
        let described = tiles.iter().map(|tile| Tile::describe(&tile.1)).collect::<Result<Vec<_>, _>>()?;
        let (matcher, compare) = (TileMatcher::new(&described, 1.0, &progress)?, lap());
        let (assembler, lay_out) = (Assembler::new(matcher, &progress)?, lap());
        let (assembly, assemble) = (assembler.assemble(&[], &options, &progress)?, lap());

        let places: std::collections::HashMap<_, _> = tiles.iter().map(|tile| tile.0).zip(assembly.places).collect();
        let seams = places.iter().flat_map(|one| [(one, 1, 0), (one, 0, 1)]);
        let judged = seams.filter_map(|((&(number, x, y), place), right, down)| {
            let other = places.get(&(number, x + right, y + down))?;
            let step = place.group_from_piece.inv_mul(&other.group_from_piece).translation.vector / f64::from(SIDE);
            Some(place.group == other.group && (step - Vector3::new(right, down, 0).cast::<f64>()).norm() < 0.1)
        });
        let judged: Vec<_> = judged.collect();
        let right = judged.iter().filter(|&&is_right| is_right).count() as f64 / judged.len() as f64;
        let (count, all) = (tiles.len(), compare + lay_out + assemble);
        println!(
            "{count:>5} {pictures:>9} {lost:>5.2} {compare:>10.2} {lay_out:>10.2} {assemble:>11.2} {all:>9.2} {right:>17.3}"
        );
    }
    Ok(())
}
