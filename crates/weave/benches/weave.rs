//! Times measuring a 24-megapixel photograph and grouping 1,000 fragments: `cargo bench --workspace --bench weave`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::Picture;
use selvedge_sample::{Binding, ClothOptions, Decoration, Find, FindOptions, Swatch, Wear, Weave, swatch};
use selvedge_weave::{Constraints, Description, group, measure};

const CLOTHS: u64 = 20;
/// Drawing and measuring take far longer than grouping, so only this many are made, and then used again.
const PIECES: usize = 80;
const FRAGMENTS: usize = 1000;

fn time_measuring(progress: &Progress) -> Result<(), Box<dyn Error>> {
    let weave = Some(Weave::of(Binding::Twill22, 12.0));
    let cloth = ClothOptions { weave, decoration: Decoration::Plain, ..Default::default() };
    let options = Swatch { width: 750, height: 500, px_per_cm: 100.0, turn_deg: 20.0, ..Default::default() };
    let tile = swatch(&cloth, &options)?;
    let picture = Picture::from_fn(6000, 4000, |x, y| tile[(x % tile.width(), y % tile.height())]);
    let began = Instant::now();
    let weave = measure(&picture, None, progress)?;
    let binding = weave.binding.map(|binding| binding.to_string()).unwrap_or_default();
    println!(
        "measure 24 megapixels   {:6.2} s  {binding}, {} patches",
        began.elapsed().as_secs_f64(),
        weave.patches.len()
    );
    let began = Instant::now();
    let bytes = Description::of(&picture, None, &weave, None).to_bytes().len();
    println!("describe it             {:6.2} s  {bytes} bytes", began.elapsed().as_secs_f64());
    Ok(())
}

fn time_grouping(progress: &Progress) -> Result<(), Box<dyn Error>> {
    let cloth = |seed: u64| {
        let (binding, threads_per_cm) = (Binding::ALL[seed as usize % Binding::ALL.len()], 7.0 + 0.4 * seed as f64);
        ClothOptions { weave: Some(Weave::varied_of(binding, threads_per_cm, seed)), ..ClothOptions::varied(seed) }
    };
    let (cloths, px_per_cm) = ((0..CLOTHS).map(cloth).collect(), [80.0, 100.0]);
    let options =
        FindOptions { pieces: PIECES, cloths, piece_size_m: 0.025, wear: Wear::WORN, px_per_cm, ..Default::default() };
    let pieces = Find::new(&options, progress)?.pieces;
    let described = pieces.par_iter().map(|piece| {
        let view = piece.cut_out();
        let weave = measure(&view.picture, Some(&view.mask), progress)?;
        Ok(Description::of(&view.picture, Some(&view.mask), &weave, Some(100.0 * view.px_per_cm)))
    });
    let descriptions = described.collect::<Result<Vec<_>, Cancelled>>()?;
    let (many, began) = (descriptions.iter().cycle().take(FRAGMENTS).cloned().collect::<Vec<_>>(), Instant::now());
    group(&many, &Constraints::default(), progress)?;
    println!(
        "group {FRAGMENTS} fragments    {:6.2} s  {PIECES} different ones, repeated",
        began.elapsed().as_secs_f64()
    );

    // Copies would flatter the score, so it is taken without them.
    let groups = group(&descriptions, &Constraints::default(), progress)?;
    let pairs = (0..pieces.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.map(|(a, b)| [groups[a] == groups[b], pieces[a].cloth == pieces[b].cloth]).collect();
    let right = pairs.iter().filter(|&&pair| pair == [true; 2]).count() as f64;
    let [precision, recall] = [0, 1].map(|side| right / pairs.iter().filter(|pair| pair[side]).count() as f64);
    let count = groups.iter().max().map_or(0, |last| last + 1);
    println!(
        "  the {PIECES} alone: {count} groups for {CLOTHS} cloths; of pairs, precision {precision:.2}, recall {recall:.2}"
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    time_measuring(&Progress::default())?;
    time_grouping(&Progress::default())
}
