//! A PLY's vertices, read straight into their places: fresh memory costs a large scan as much time as parsing does.

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::Mesh;

use super::header::{Element, Role, Scalar};
use super::records::{BLOCK_RECORDS, Block};
use super::{COLOUR, POSITION, colour_scale};
use crate::Cause;
use crate::scan::draft::{BRIGHTEST_SHARE, origin_for};

const NORMAL: [Role; 3] = [Role::NormalX, Role::NormalY, Role::NormalZ];
const UV: [Role; 2] = [Role::U, Role::V];

/// A cloud, and its texture coordinates if it has any.
pub fn read(element: &Element, blocks: &[Block]) -> Result<(Mesh, Vec<[f32; 2]>), Cause> {
    let mut sample = Vec::new();
    blocks.iter().try_for_each(|block| block.first(16).for_each(|record| sample.push(record.get(POSITION).into())))?;
    let origin = origin_for(sample);
    let mut positions = column(element, &POSITION, Point3::origin());
    let mut normals = column(element, &NORMAL, Vector3::zeros());
    let (mut colours, mut uvs) = (column(element, &COLOUR, [0; 3]), column(element, &UV, [0.0; 2]));

    // Returns whether the colours turn out to run to 255 and not to 1.
    let mut fill = |scale: f64| {
        let (positions, normals, colours) =
            (parts(&mut positions, blocks), parts(&mut normals, blocks), parts(&mut colours, blocks));
        let work = (blocks, positions, normals, colours, parts(&mut uvs, blocks)).into_par_iter();
        let are_beyond = work.map(|(block, positions, normals, colours, uvs)| {
            if uvs.is_empty() && copy_usual(*block, &origin, positions, normals, colours).is_some() {
                return Ok(false);
            }
            let (mut at, mut is_beyond) = (0, false);
            block.for_each(|record| {
                positions[at] = (Point3::from(record.get(POSITION)) - origin).cast();
                if let Some(normal) = normals.get_mut(at) {
                    *normal = Vector3::from(record.get(NORMAL)).cast();
                }
                if let Some(colour) = colours.get_mut(at) {
                    let shares = record.get(COLOUR).map(|value| (value * scale) as f32);
                    is_beyond |= shares.iter().any(|&share| share >= BRIGHTEST_SHARE);
                    *colour = shares.map(|share| (share * 255.0 + 0.5) as u8);
                }
                if let Some(uv) = uvs.get_mut(at) {
                    let [u, v] = record.get(UV);
                    *uv = [u as f32, 1.0 - v as f32];
                }
                at += 1;
            })?;
            Ok(is_beyond)
        });
        are_beyond.try_reduce(|| false, |a, b| Ok::<_, Cause>(a || b))
    };
    if fill(colour_scale(element).unwrap_or(1.0))? {
        fill(1.0 / 255.0)?;
    }
    Ok((Mesh { origin, positions, normals, colours, ..Mesh::default() }, uvs))
}

/// The quick way, for vertices as most scanners write them. `None` if they are stored in any other.
fn copy_usual(
    block: Block,
    origin: &Vector3<f64>,
    positions: &mut [Point3<f32>],
    normals: &mut [Vector3<f32>],
    colours: &mut [[u8; 3]],
) -> Option<()> {
    let floats = |bytes: [u8; 12]| Vector3::from_fn(|axis, _| f32::from_le_bytes(bytes.as_chunks().0[axis]));
    let origin = origin.cast::<f32>();
    block.copy_triples(POSITION, Scalar::F32, positions, |bytes| (floats(bytes) - origin).into())?;
    if !normals.is_empty() {
        block.copy_triples(NORMAL, Scalar::F32, normals, floats)?;
    }
    if !colours.is_empty() {
        block.copy_triples(COLOUR, Scalar::U8, colours, |bytes| bytes)?;
    }
    Some(())
}

/// Empty if the element lacks these properties.
fn column<T: Clone + Send>(element: &Element, roles: &[Role], blank: T) -> Vec<T> {
    rayon::iter::repeat_n(blank, if element.has(roles) { element.count } else { 0 }).collect()
}

/// One for each block, even of an empty column.
fn parts<'a, T>(column: &'a mut [T], blocks: &[Block]) -> Vec<&'a mut [T]> {
    column.chunks_mut(BLOCK_RECORDS).chain(std::iter::repeat_with(Default::default)).take(blocks.len()).collect()
}
