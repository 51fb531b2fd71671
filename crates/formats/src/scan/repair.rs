//! Making what a file held safe to compute with, and saying what that took.

use rayon::prelude::*;
use selvedge_geometry::Mesh;

use crate::Cause;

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

fn keep_triangles(mesh: &mut Mesh, keep: impl Fn([u32; 3]) -> bool) {
    if !mesh.triangles.iter().all(|&triangle| keep(triangle)) {
        let kept: Vec<_> = mesh.triangles.iter().map(|&triangle| keep(triangle)).collect();
        retain(&mut mesh.triangles, &kept);
        retain(&mut mesh.corner_uvs, &kept);
        retain(&mut mesh.triangle_materials, &kept);
    }
}

fn drop_undefined_vertices(mesh: &mut Mesh) -> usize {
    let kept: Vec<_> = mesh.positions.iter().map(|point| point.iter().all(|value| value.is_finite())).collect();
    if kept.contains(&false) {
        keep_triangles(mesh, |triangle| triangle.iter().all(|&vertex| kept[vertex as usize]));
        let new_index = starts(kept.iter().map(|&kept| kept.into()));
        mesh.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = new_index[*vertex as usize]);
        retain(&mut mesh.positions, &kept);
        retain(&mut mesh.normals, &kept);
        retain(&mut mesh.colours, &kept);
    }
    kept.len() - mesh.positions.len()
}

/// The sum of all that comes before each count.
fn starts(counts: impl Iterator<Item = u32>) -> Vec<u32> {
    counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect()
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

/// The edges that more than two triangles share, in order. Filing edges by their lower vertex spares a full sort.
fn crowded_edges(mesh: &Mesh) -> Vec<(u32, u32)> {
    let mut counts = vec![0; mesh.positions.len()];
    mesh.triangles.iter().flat_map(edges).for_each(|(low, _)| counts[low as usize] += 1);
    let mut ends = starts(counts.iter().copied());
    let mut highs = vec![0; 3 * mesh.triangles.len()];
    mesh.triangles.iter().flat_map(edges).for_each(|(low, high)| {
        highs[ends[low as usize] as usize] = high;
        ends[low as usize] += 1;
    });
    const BLOCK: usize = 1 << 14;
    let in_block = |(block, (ends, counts)): (usize, (&[u32], &[u32]))| {
        let (mut crowded, mut sorted) = (Vec::new(), Vec::new());
        for (offset, (&end, &count)) in ends.iter().zip(counts).enumerate().filter(|(_, (_, count))| **count > 2) {
            sorted.clear();
            sorted.extend_from_slice(&highs[(end - count) as usize..end as usize]);
            sorted.sort_unstable();
            let low = (block * BLOCK + offset) as u32;
            crowded.extend(sorted.windows(3).filter(|run| run[0] == run[2]).map(|run| (low, run[0])));
        }
        crowded.dedup();
        crowded
    };
    ends.par_chunks(BLOCK).zip(counts.par_chunks(BLOCK)).enumerate().flat_map_iter(in_block).collect()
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
