//! Times measuring a 24-megapixel photograph and grouping 1,000 fragments: `cargo bench --workspace --bench weave`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};
use selvedge_sample::{Binding, ClothOptions, Decoration, Find, FindOptions, Swatch, Wear, Weave, swatch};
use selvedge_weave::{Constraints, Description, group, measure};

const CLOTHS: u64 = 20;

fn time_measuring(progress: &Progress) -> Result<(), Box<dyn Error>> {
    let weave = Some(Weave::of(Binding::Twill22, 12.0));
    let cloth = ClothOptions { weave, decoration: Decoration::Plain, ..Default::default() };
    let options = Swatch { width: 6000, height: 4000, px_per_cm: 100.0, turn_deg: 20.0, ..Default::default() };
    let (picture, began) = (swatch(&cloth, &options)?, Instant::now());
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
        FindOptions { pieces: 1000, cloths, piece_size_m: 0.025, wear: Wear::WORN, px_per_cm, ..Default::default() };
    let pieces = Find::new(&options, progress)?.pieces;
    let described = pieces.par_iter().map(|piece| {
        let view = piece.cut_out();
        let weave = measure(&view.picture, Some(&view.mask), progress)?;
        Ok(Description::of(&view.picture, Some(&view.mask), &weave, Some(100.0 * view.px_per_cm)))
    });
    let (descriptions, began) = (described.collect::<Result<Vec<_>, Cancelled>>()?, Instant::now());
    let groups = group(&descriptions, &Constraints::default(), progress)?;
    let seconds = began.elapsed().as_secs_f64();
    let pairs = (0..pieces.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.map(|(a, b)| [groups[a] == groups[b], pieces[a].cloth == pieces[b].cloth]).collect();
    let right = pairs.iter().filter(|&&pair| pair == [true; 2]).count() as f64;
    let [precision, recall] = [0, 1].map(|side| right / pairs.iter().filter(|pair| pair[side]).count() as f64);
    let count = groups.iter().max().map_or(0, |last| last + 1);
    println!("group {:4} fragments    {seconds:6.2} s  {count} groups for {CLOTHS} cloths", pieces.len());
    println!("  of pairs: precision {precision:.2}, recall {recall:.2}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    time_measuring(&Progress::default())?;
    time_grouping(&Progress::default())
}
