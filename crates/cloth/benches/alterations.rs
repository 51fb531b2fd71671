//! Time for a draped tunic to come back to rest after a small change to its pattern.
//!
//! `cargo bench --workspace --bench alterations [-- EDGE_MM]`

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use nalgebra::{Point2, Vector2};
use selvedge_cloth::{Drape, DrapeOptions, Fabric, Frame, Previous, Support, drape, wrap};
use selvedge_geometry::Progress;
use selvedge_mannequin::Mannequin;
use selvedge_pattern::{Cutting, Draft, Edited, Pattern};

/// As in the window.
const EDGE_MM: f64 = 20.0;

type Change = fn(&mut Pattern) -> Edited;

const CHANGES: [(&str, Change); 4] = [
    ("hem 3 cm lower", |it| it.move_edge(it.pieces[0].outline[0].id, Vector2::new(0.0, -0.03))),
    ("hem 3 cm higher", |it| it.move_edge(it.pieces[0].outline[0].id, Vector2::new(0.0, 0.03))),
    ("a slit", |it| {
        it.cut(it.pieces[0].id, &[Point2::new(0.1, -0.2), Point2::new(0.1, -0.3)], Cutting::Open).map(drop)
    }),
    ("a new seam", |it| {
        it.cut(it.pieces[0].id, &[Point2::new(-1.0, -0.3), Point2::new(1.0, -0.3)], Cutting::Sewn).map(drop)
    }),
];

fn main() -> Result<(), Box<dyn Error>> {
    let edge_mm = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(EDGE_MM);
    let options = DrapeOptions { edge_m: edge_mm / 1000.0, ..DrapeOptions::default() };
    println!("{} threads, edges of {edge_mm} mm", rayon::current_num_threads());
    println!("template        change           vertices  seconds  frames  sewn afresh  at rest");
    for template in ["egyptian-tunic", "bocksten-tunic"] {
        let draft = Draft::template(template).ok_or("the template is missing")?;
        let (measurements, pose) = wrap::wearer(&draft);
        let mannequin = Mannequin::new(&measurements)?;
        let fabric = Fabric::named(draft.pattern().fabric.as_deref().unwrap_or_default())?;
        let timed = |name: &str, pattern: &Pattern, last: Option<&Drape>| {
            let (began, mut frames, mut is_afresh) = (Instant::now(), 0, false);
            let watch = |frame: Frame| (frames, is_afresh) = (frames + 1, is_afresh || frame.stage == "Sewing");
            let previous = last.map(|drape| Previous { drape, poses: &[], tug: None });
            let support = Support::Mannequin(&mannequin, &pose);
            let hung = drape(pattern, support, &fabric, &options, previous, &Progress::default(), watch)?;
            let (vertices, seconds) = (hung.positions.len(), began.elapsed().as_secs_f64());
            println!(
                "{template}  {name:15}  {vertices:8}  {seconds:7.2}  {frames:6}  {is_afresh:11}  {}",
                hung.at_rest
            );
            Ok::<_, Box<dyn Error>>(hung)
        };
        let first = timed("first drape", draft.pattern(), None)?;
        for (name, change) in CHANGES {
            timed(name, &draft.pattern().edited(change)?.0, Some(&first))?;
        }
    }
    Ok(())
}
