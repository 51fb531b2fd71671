//! The first pass over an OBJ: what each chunk holds, and what precedes it.

use std::collections::HashMap;

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;

use super::lines;
use crate::Cause;
use crate::scan::draft::origin_for;
use crate::scan::within_limit;
use crate::scan::words::{number, statement};

const CHUNK_BYTES: usize = 1 << 18;
/// How many vertices of each chunk help to choose the origin.
const SAMPLE: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub lines: usize,
    pub positions: usize,
    pub uvs: usize,
    pub normals: usize,
    pub faces: usize,
}

#[derive(Default)]
pub struct Chunk<'a> {
    pub text: &'a str,
    pub own: Counts,
    pub before: Counts,
    /// The one in use where the chunk starts.
    pub material: u16,
    sample: Vec<Point3<f64>>,
    used: Vec<&'a str>,
    libraries: Vec<&'a str>,
    has_early_faces: bool,
}

#[derive(Default)]
pub struct Survey<'a> {
    pub chunks: Vec<Chunk<'a>>,
    pub origin: Vector3<f64>,
    /// What follows each `mtllib`.
    pub libraries: Vec<&'a str>,
    /// Numbered in order of use. Faces before any `usemtl` have the empty name.
    pub materials: HashMap<&'a str, u16>,
}

impl<'a> Survey<'a> {
    pub fn of(text: &'a str) -> Result<Self, Cause> {
        let mut chunks: Vec<_> = split(text).into_par_iter().map(Chunk::of).collect();
        let mut survey = Self::default();
        let (mut total, mut material) = (Counts::default(), 0);
        for chunk in &mut chunks {
            (chunk.before, chunk.material) = (total, material);
            total.lines += chunk.own.lines;
            total.positions += chunk.own.positions;
            total.uvs += chunk.own.uvs;
            total.normals += chunk.own.normals;
            total.faces += chunk.own.faces;
            let unnamed = (chunk.has_early_faces && survey.materials.is_empty()).then_some(&"");
            for name in unnamed.into_iter().chain(&chunk.used) {
                let next = u16::try_from(survey.materials.len());
                let next = next.map_err(|_| Cause::unsupported("it has more than 65,535 materials"))?;
                material = *survey.materials.entry(name).or_insert(next);
            }
            survey.libraries.append(&mut chunk.libraries);
        }
        within_limit(total.positions, "vertices")?;
        within_limit(total.faces, "faces")?;
        survey.origin = origin_for(chunks.iter().flat_map(|chunk| chunk.sample.iter().copied()));
        Ok(Self { chunks, ..survey })
    }
}

fn split(mut text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let tail = text.bytes().skip(CHUNK_BYTES).position(|byte| byte == b'\n');
        let (chunk, rest) = text.split_at(tail.map_or(text.len(), |tail| CHUNK_BYTES + tail + 1));
        chunks.push(chunk);
        text = rest;
    }
    chunks
}

impl<'a> Chunk<'a> {
    fn of(text: &'a str) -> Self {
        let mut chunk = Self { text, ..Self::default() };
        for (keyword, rest) in lines(text).map(statement) {
            chunk.own.lines += 1;
            match keyword {
                "v" => {
                    chunk.own.positions += 1;
                    if chunk.sample.len() < SAMPLE {
                        let mut values = rest.split_ascii_whitespace().map_while(number);
                        chunk.sample.push([(); 3].map(|()| values.next().unwrap_or(f64::NAN)).into());
                    }
                }
                "vt" => chunk.own.uvs += 1,
                "vn" => chunk.own.normals += 1,
                "f" => {
                    chunk.own.faces += 1;
                    chunk.has_early_faces |= chunk.used.is_empty();
                }
                "usemtl" => chunk.used.push(rest),
                "mtllib" => chunk.libraries.push(rest),
                _ => {}
            }
        }
        chunk
    }

    /// Each statement with the number of its line in the file.
    pub fn statements(&self) -> impl Iterator<Item = (usize, (&'a str, &'a str))> {
        (self.before.lines + 1..).zip(lines(self.text).map(statement))
    }
}
