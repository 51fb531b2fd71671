//! Making what a file held safe to compute with, and saying what that took.

use rayon::prelude::*;
use selvedge_geometry::Mesh;

use crate::Cause;

const BLOCK: usize = 1 << 14;

pub(super) fn repair(mesh: &mut Mesh, warnings: &mut Vec<String>) -> Result<(), Cause> {
    if mesh.positions.is_empty() {
        return Err(Cause::damaged("it holds no vertices, so it is not a scan"));
    }
    let undefined = drop_undefined_vertices(mesh);
    if mesh.positions.is_empty() {
        return Err(Cause::damaged("none of its coordinates is a number"));
    }
    if undefined > 0 {
        warnings
            .push(format!("vertices whose coordinates are not numbers were left out, with their faces: {undefined}"));
    }
    keep_triangles(mesh, |[a, b, c]| a != b && b != c && c != a);
    let detached = detach_fins(mesh);
    if detached > 0 {
        warnings.push(format!("triangles were detached where more than two share an edge (non-manifold): {detached}"));
    }
    for value in mesh.corner_uvs.as_flattened_mut().as_flattened_mut().iter_mut().filter(|value| !value.is_finite()) {
        *value = 0.0;
    }
    settle_normals(mesh);
    Ok(())
}

fn retain<T>(values: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    values.retain(|_| kept.next() == Some(&true));
}

fn keep_triangles(mesh: &mut Mesh, keep: impl Fn([u32; 3]) -> bool + Sync) {
    if !mesh.triangles.par_chunks(BLOCK).all(|block| block.iter().all(|&triangle| keep(triangle))) {
        let kept: Vec<_> = mesh.triangles.iter().map(|&triangle| keep(triangle)).collect();
        retain(&mut mesh.triangles, &kept);
        retain(&mut mesh.corner_uvs, &kept);
        retain(&mut mesh.triangle_materials, &kept);
    }
}

fn drop_undefined_vertices(mesh: &mut Mesh) -> usize {
    let is_defined = |point: &nalgebra::Point3<f32>| point.iter().all(|value| value.is_finite());
    if mesh.positions.par_chunks(BLOCK).all(|block| block.iter().all(is_defined)) {
        return 0;
    }
    let kept: Vec<_> = mesh.positions.iter().map(is_defined).collect();
    keep_triangles(mesh, |triangle| triangle.iter().all(|&vertex| kept[vertex as usize]));
    let new_index: Vec<u32> =
        kept.iter().scan(0, |next, &kept| Some(std::mem::replace(next, *next + u32::from(kept)))).collect();
    mesh.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = new_index[*vertex as usize]);
    retain(&mut mesh.positions, &kept);
    retain(&mut mesh.normals, &kept);
    retain(&mut mesh.colours, &kept);
    kept.len() - mesh.positions.len()
}

/// Gives every triangle after the second on an edge its own vertices, at the end of the list. No surface is lost.
fn detach_fins(mesh: &mut Mesh) -> usize {
    let crowded = crowded_edges(mesh);
    if crowded.is_empty() {
        return 0;
    }
    let mut uses = vec![0; crowded.len()];
    let mut detached = 0;
    for triangle in &mut mesh.triangles {
        let found = edges(triangle).map(|edge| crowded.binary_search(&edge).ok());
        if found.iter().flatten().all(|&edge| uses[edge] < 2) {
            found.iter().flatten().for_each(|&edge| uses[edge] += 1);
            continue;
        }
        detached += 1;
        for vertex in triangle {
            let original = std::mem::replace(vertex, mesh.positions.len() as u32) as usize;
            mesh.positions.push(mesh.positions[original]);
            mesh.normals.extend(mesh.normals.get(original).copied());
            mesh.colours.extend(mesh.colours.get(original).copied());
        }
    }
    detached
}

fn edges(&[a, b, c]: &[u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to)))
}

/// The edges that more than two triangles share, in order.
fn crowded_edges(mesh: &Mesh) -> Vec<(u32, u32)> {
    let is_suspect = suspect_vertices(mesh);
    let suspects = |triangles: &[[u32; 3]]| {
        let is_near =
            |corners: &&[u32; 3]| corners.iter().map(|&vertex| u8::from(is_suspect[vertex as usize])).sum::<u8>() > 1;
        let edges = triangles.iter().filter(is_near).flat_map(edges);
        edges.filter(|&(low, high)| is_suspect[low as usize] && is_suspect[high as usize]).collect::<Vec<_>>()
    };
    let mut edges: Vec<_> = mesh.triangles.par_chunks(BLOCK).flat_map_iter(suspects).collect();
    edges.par_sort_unstable();
    edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() > 2).map(|uses| uses[0]).collect()
}

/// The ends of every crowded edge, and of a few others. Sorting all edges would take longer than reading the file.
///
/// Of three triangles on an edge, two run along it the same way. So each vertex keeps a byte for each of the first
/// eight that it leads to, and an edge is suspect if its byte is there already or there is no room for it. The two
/// halves of the mesh are taken side by side, and the vertices that they share are suspect too.
fn suspect_vertices(mesh: &Mesh) -> Vec<bool> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let survey = |triangles: &[[u32; 3]]| {
        // Zeroed by writing: the system would map each untouched page once to be read, and again to be written.
        let mut seen: Vec<u64> = rayon::iter::repeat_n(0, mesh.positions.len()).collect();
        let mut is_suspect = vec![false; mesh.positions.len()];
        for &[a, b, c] in triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let (bytes, byte) = (&mut seen[from as usize], u64::from(to.wrapping_mul(0x9e37_79b1) >> 24).max(1));
                let differences = *bytes ^ (byte * ONES);
                if (differences.wrapping_sub(ONES) & !differences & (ONES << 7)) | (*bytes >> 56) != 0 {
                    (is_suspect[from as usize], is_suspect[to as usize]) = (true, true);
                }
                *bytes = *bytes << 8 | byte;
            }
        }
        (seen, is_suspect)
    };
    let halves = mesh.triangles.split_at(mesh.triangles.len() / 2);
    let (first, second) = rayon::join(|| survey(halves.0), || survey(halves.1));
    let vertices = (first.0, first.1, second.0, second.1).into_par_iter();
    vertices.map(|(early, is_early, late, is_late)| is_early | is_late | ((early != 0) & (late != 0))).collect()
}

/// Makes the normals unit ones. Those that the file left blank come from the triangles.
fn settle_normals(mesh: &mut Mesh) {
    let normalise = |normal: &mut nalgebra::Vector3<f32>| {
        *normal = normal.try_normalize(0.0).filter(|unit| unit.sum().is_finite()).unwrap_or_default();
        usize::from(normal.norm_squared() == 0.0)
    };
    let blanks: usize = mesh.normals.par_iter_mut().map(normalise).sum();
    if blanks == mesh.normals.len() {
        mesh.normals = Vec::new();
    } else if blanks > 0 {
        let computed = mesh.vertex_normals();
        for (normal, computed) in mesh.normals.iter_mut().zip(computed).filter(|(given, _)| given.norm_squared() == 0.0)
        {
            *normal = computed;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use nalgebra::Point3;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_edge_is_left_crowded_and_no_surface_is_lost(mut triangles in prop::collection::vec([0..30_u32, 0..30, 0..30], 1..150)) {
            triangles.retain(|[a, b, c]| a != b && b != c && c != a);
            let tangle = Mesh::new((0..30).map(|at| Point3::new(at, at * at, 0).cast()).collect(), triangles);
            let mut mended = tangle.clone();
            repair(&mut mended, &mut Vec::new()).unwrap();
            let mut uses = BTreeMap::new();
            mended.triangles.iter().flat_map(edges).for_each(|edge| *uses.entry(edge).or_insert(0) += 1);
            prop_assert!(uses.values().all(|&count| count <= 2));
            prop_assert!((0..tangle.triangles.len()).all(|triangle| mended.corners(triangle) == tangle.corners(triangle)));
        }
    }
}
