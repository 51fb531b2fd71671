//! Makes patches of whatever triangles a file holds: split at texture seams, wound either way, or more than two to
//! an edge.

use nalgebra::Vector3;
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Welding};

use crate::patch::{NONE, Patch, next, previous};

/// An edge shared by more triangles than this is left open.
const MOST_AT_AN_EDGE: usize = 8;

/// Every triangle with three different corners, as one patch whose parts are wound as most of their area was.
pub fn whole(mesh: &Mesh, welding: &Welding) -> Patch {
    let welded = |vertex: u32| welding.welded_of[vertex as usize];
    let mut all = Patch::default();
    for (triangle, vertices) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = vertices.map(welded);
        if a != b && b != c && c != a {
            all.triangles.push(triangle as u32);
            all.vertices.extend(vertices);
        }
    }
    let ends: Vec<u32> = all.vertices.iter().map(|&vertex| welded(vertex)).collect();
    all.twins = pair_edges(mesh, &all, &ends);
    wind_alike(mesh, &mut all, &ends);
    all
}

fn pair_edges(mesh: &Mesh, all: &Patch, ends: &[u32]) -> Vec<u32> {
    let key = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    let mut edges: Vec<_> = (0..ends.len()).map(|edge| (key(ends[edge], ends[next(edge)]), edge as u32)).collect();
    edges.par_sort_unstable_by_key(|&(key, _)| key);
    let mut twins = vec![NONE; ends.len()];
    let mut join = |one: usize, other: usize| {
        let is_same_triangle = ends[previous(one)] == ends[previous(other)];
        if twins[one] == NONE && twins[other] == NONE && !is_same_triangle {
            (twins[one], twins[other]) = (other as u32, one as u32);
        }
    };
    let inwards = |edge: usize| -> Vector3<f64> {
        let [from, to, apex] = [edge, next(edge), previous(edge)].map(|corner| all.place(mesh, corner));
        (to - from).cross(&(apex - from)).cross(&(to - from)).try_normalize(0.0).unwrap_or_default()
    };
    // The file's own indices say most about which two belong together, then which run on most smoothly.
    let kinship = |&(one, other): &(usize, usize)| {
        let [ours, theirs] = [one, other].map(|edge| key(all.vertices[edge], all.vertices[next(edge)]));
        3.0 * f64::from(ours == theirs) + 0.5 * f64::from(ends[one] != ends[other]) - inwards(one).dot(&inwards(other))
    };
    for run in edges.chunk_by_mut(|a, b| a.0 == b.0) {
        if let [(_, one), (_, other)] = *run {
            join(one as usize, other as usize);
        } else if (3..=MOST_AT_AN_EDGE).contains(&run.len()) {
            run.sort_unstable();
            let choices = (1..run.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            let mut choices: Vec<_> = choices.map(|(a, b)| (run[a].1 as usize, run[b].1 as usize)).collect();
            choices.sort_by(|a, b| kinship(b).total_cmp(&kinship(a)));
            choices.into_iter().for_each(|(one, other)| join(one, other));
        }
    }
    twins
}

/// Where no winding suits both sides of an edge, as on a Möbius band, the edge is opened.
fn wind_alike(mesh: &Mesh, all: &mut Patch, ends: &[u32]) {
    let clashes = |edge: usize, twin: usize| ends[edge] == ends[twin];
    if !(0..ends.len()).any(|edge| all.twin(edge).is_some_and(|twin| clashes(edge, twin))) {
        return;
    }
    let mut reversals: Vec<Option<bool>> = vec![None; all.triangles.len()];
    for seed in 0..all.triangles.len() {
        if reversals[seed].is_some() {
            continue;
        }
        reversals[seed] = Some(false);
        let (mut reached, mut done, mut reversed_excess) = (vec![(seed, false)], 0, 0.0);
        while let Some(&(triangle, is_reversed)) = reached.get(done) {
            done += 1;
            let area = mesh.area_normal(all.triangles[triangle] as usize).norm();
            reversed_excess += if is_reversed { area } else { -area };
            for edge in 3 * triangle..3 * triangle + 3 {
                let Some(twin) = all.twin(edge) else { continue };
                let wanted = is_reversed != clashes(edge, twin);
                match reversals[twin / 3] {
                    None => {
                        reversals[twin / 3] = Some(wanted);
                        reached.push((twin / 3, wanted));
                    }
                    Some(given) if given != wanted => (all.twins[edge], all.twins[twin]) = (NONE, NONE),
                    Some(_) => {}
                }
            }
        }
        for (triangle, is_reversed) in reached {
            reversals[triangle] = Some(is_reversed != (reversed_excess > 0.0));
        }
    }
    // Swapping a triangle's last two corners swaps its first and last edges.
    let is_reversed = |triangle: usize| reversals[triangle] == Some(true);
    let moved = |edge: usize| if is_reversed(edge / 3) { edge / 3 * 3 + 2 - edge % 3 } else { edge };
    all.twins = (0..ends.len()).map(|edge| all.twin(moved(edge)).map_or(NONE, |twin| moved(twin) as u32)).collect();
    for triangle in (0..all.triangles.len()).filter(|&triangle| is_reversed(triangle)) {
        all.vertices.swap(3 * triangle + 1, 3 * triangle + 2);
    }
}
