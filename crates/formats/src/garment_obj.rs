//! A sewn garment as OBJ: a group for each piece, with each vertex's place on the flat pattern as its `vt`.

use std::ops::Range;
use std::path::Path;

use nalgebra::{Point2, Point3};

use crate::{FormatError, write_whole};

/// In metres. Indices count from 0.
pub struct Garment<'a> {
    /// Each piece's name and triangles.
    pub pieces: Vec<(&'a str, Range<usize>)>,
    pub positions: &'a [Point3<f32>],
    pub flat: &'a [Point2<f64>],
    pub triangles: &'a [[u32; 3]],
    /// Pairs of vertices, each written as a line.
    pub threads: &'a [[u32; 2]],
    /// Why it is not to be relied on, in one line.
    pub doubt: Option<&'a str>,
}

pub fn write(path: &Path, garment: &Garment) -> Result<(), FormatError> {
    write_whole(path, |file| {
        writeln!(file, "# Selvedge garment. Units: metres. vt is the place on the flat pattern.")?;
        garment.doubt.iter().try_for_each(|doubt| writeln!(file, "# Marked: {doubt}"))?;
        garment.positions.iter().try_for_each(|at| writeln!(file, "v {} {} {}", at.x, at.y, at.z))?;
        garment.flat.iter().try_for_each(|at| writeln!(file, "vt {:.7} {:.7}", at.x, at.y))?;
        let mut groups: Vec<String> = Vec::new();
        for (name, triangles) in &garment.pieces {
            // A line break or a trailing backslash would end the name, and namesakes would run together.
            let name = name.replace(|letter: char| letter.is_control() || letter == '\\' || letter == '#', "_");
            let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
            let name = names.find(|name| !groups.contains(name)).unwrap_or_default();
            writeln!(file, "g {name}")?;
            groups.push(name);
            for [a, b, c] in
                garment.triangles[triangles.clone()].iter().map(|triangle| triangle.map(|vertex| vertex + 1))
            {
                writeln!(file, "f {a}/{a} {b}/{b} {c}/{c}")?;
            }
        }
        Ok(garment.threads.iter().try_for_each(|[a, b]| writeln!(file, "l {} {}", a + 1, b + 1))?)
    })
}
