//! The second pass over an OBJ: one chunk's vertices, and then its faces.

use nalgebra::{Point3, Vector3};

use super::survey::{Chunk, Survey};
use crate::Cause;
use crate::scan::draft::Draft;
use crate::scan::words::number;

#[derive(Default)]
pub struct Vertices {
    pub positions: Vec<Point3<f32>>,
    pub colours: Vec<[f32; 3]>,
    pub normals: Vec<Vector3<f32>>,
    uvs: Vec<[f32; 2]>,
}

impl Vertices {
    /// obj-rs reads them, behind a filter that takes off colours, recentres, and drops what it cannot take.
    pub fn read(chunk: &Chunk, survey: &Survey) -> Result<Self, Cause> {
        if chunk.own.positions + chunk.own.uvs + chunk.own.normals == 0 {
            return Ok(Self::default());
        }
        let mut filtered = String::with_capacity(chunk.text.len());
        let (mut colours, mut positions) = (Vec::new(), 0);
        for (line, (keyword, rest)) in chunk.statements() {
            let shifts = match keyword {
                "v" => survey.origin.as_slice(),
                "vt" => &[0.0; 2],
                "vn" => &[0.0; 3],
                _ => continue,
            };
            filtered.push_str(keyword);
            let mut words = words(rest);
            for &shift in shifts {
                let word = words.next().or((keyword == "vt").then_some("0"));
                word.and_then(|word| push_number(&mut filtered, word, shift))
                    .ok_or_else(|| Cause::damaged(format!("line {line} lacks a number that \"{keyword}\" needs")))?;
            }
            filtered.push('\n');
            if keyword == "v" {
                if let [Some(red), Some(green), Some(blue)] = [(); 3].map(|()| words.next().and_then(number)) {
                    colours.resize(positions, UNCOLOURED);
                    colours.push([red as f32, green as f32, blue as f32]);
                }
                positions += 1;
            }
        }
        let raw = obj::raw::parse_obj(filtered.as_bytes()).map_err(Cause::damaged)?;
        Ok(Self {
            positions: raw.positions.iter().map(|&(x, y, z, _)| Point3::new(x, y, z)).collect(),
            colours,
            normals: raw.normals.iter().map(|&(x, y, z)| Vector3::new(x, y, z)).collect(),
            uvs: raw.tex_coords.iter().map(|&(u, v, _)| [u, 1.0 - v]).collect(),
        })
    }

    pub fn append(&mut self, part: Self) {
        if !part.colours.is_empty() {
            self.colours.resize(self.positions.len(), UNCOLOURED);
        }
        self.positions.extend(part.positions);
        self.colours.extend(part.colours);
        self.normals.extend(part.normals);
        self.uvs.extend(part.uvs);
    }
}

const UNCOLOURED: [f32; 3] = [1.0; 3];

fn words(arguments: &str) -> impl Iterator<Item = &str> {
    arguments.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

fn push_number(text: &mut String, word: &str, shift: f64) -> Option<()> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let fraction = unsigned.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('.');
    text.push(' ');
    if shift == 0.0 && is_digits(fraction.unwrap_or(unsigned)) {
        text.push_str(word);
    } else {
        text.push_str(&((number(word)? - shift) as f32).to_string());
    }
    Some(())
}

pub struct Faces {
    pub draft: Draft,
    /// Whether each corner that cites a normal cites the one with its vertex's number.
    pub normals_follow_vertices: bool,
}

impl Faces {
    /// Not by obj-rs, which needs every vertex in the same text and refuses a face that cites a missing normal.
    pub fn read(chunk: &Chunk, survey: &Survey, vertices: &Vertices) -> Result<Self, Cause> {
        let mut faces = Self { draft: Draft::default(), normals_follow_vertices: true };
        if chunk.own.faces == 0 {
            return Ok(faces);
        }
        let (mut seen, mut material) = (chunk.before, chunk.material);
        let (mut corners, mut uvs) = (Vec::new(), Vec::new());
        for (line, (keyword, rest)) in chunk.statements() {
            match keyword {
                "v" => seen.positions += 1,
                "vt" => seen.uvs += 1,
                "vn" => seen.normals += 1,
                "usemtl" => material = survey.materials[rest],
                "f" => {
                    corners.clear();
                    uvs.clear();
                    for word in words(rest) {
                        let mut parts = word.as_bytes().split(|&byte| byte == b'/');
                        let [vertex, uv, normal] =
                            [seen.positions, seen.uvs, seen.normals].map(|seen| index(parts.next()?, seen));
                        let vertex = vertex.filter(|&vertex| vertex < vertices.positions.len()).ok_or_else(|| {
                            Cause::damaged(format!("the face on line {line} cites a vertex that is not in the file"))
                        })?;
                        corners.push(vertex as u32);
                        uvs.extend(uv.and_then(|uv| vertices.uvs.get(uv)));
                        faces.normals_follow_vertices &= normal.is_none_or(|normal| normal == vertex);
                    }
                    if corners.len() < 3 && line == chunk.before.lines + chunk.own.lines && is_unfinished(chunk) {
                        return Err(Cause::damaged(format!("the file is cut short in the face on line {line}")));
                    }
                    faces.draft.add_face(&corners, &uvs, material);
                }
                _ => {}
            }
        }
        Ok(faces)
    }
}

fn is_unfinished(chunk: &Chunk) -> bool {
    !chunk.text.ends_with(['\n', '\r'])
}

/// An index counts from 1, or back from the last of the `seen` so far.
fn index(word: &[u8], seen: usize) -> Option<usize> {
    let value = |digits: &[u8]| {
        let add = |sum: usize, digit: &u8| sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)? as usize);
        digits.iter().try_fold(0, add).filter(|&value| value > 0)
    };
    match word {
        [b'-', digits @ ..] => seen.checked_sub(value(digits)?),
        [b'+', digits @ ..] | digits => Some(value(digits)? - 1),
    }
}
