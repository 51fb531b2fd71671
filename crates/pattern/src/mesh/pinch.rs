//! Keeps the sewn mesh a surface.
//!
//! An edge that cuts across a corner has both ends on seams. Sewing may bring its ends together, or lay it on another
//! edge, and so pinch the cloth shut. A vertex in its middle keeps the corner open.

use std::collections::{BTreeMap, HashMap};

use super::Patch;
use super::boundary::Local;

pub(super) fn split_pinched_edges<'a>(patches: &mut [Patch], stitches: impl Iterator<Item = &'a [Local; 2]>) {
    let mut parents: HashMap<Local, Local> = HashMap::new();
    let root = |parents: &HashMap<Local, Local>, mut vertex: Local| {
        while let Some(&parent) = parents.get(&vertex).filter(|&&parent| parent != vertex) {
            vertex = parent;
        }
        vertex
    };
    let mut is_sewn: Vec<_> = patches.iter().map(|patch| vec![false; patch.points.len()]).collect();
    for &[a, b] in stitches {
        (is_sewn[a.0][a.1 as usize], is_sewn[b.0][b.1 as usize]) = (true, true);
        parents.insert(root(&parents, a), root(&parents, b));
    }

    // For each edge of the sewn mesh with both ends on seams, the sides of triangles that lie along it.
    let mut alike: BTreeMap<[Local; 2], Vec<(usize, [u32; 2])>> = BTreeMap::new();
    for (piece, patch) in patches.iter().enumerate() {
        let sides = patch.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        for side in sides.filter(|side| side.iter().all(|&end| is_sewn[piece][end as usize])) {
            let [a, b] = side.map(|end| root(&parents, (piece, end)));
            alike.entry([a.min(b), a.max(b)]).or_default().push((piece, side));
        }
    }
    for (_, sides) in alike.iter().filter(|(ends, sides)| ends[0] == ends[1] || sides.len() > 2) {
        for &(piece, ends) in sides.iter().filter(|&&(piece, [a, b])| a < b && sides.contains(&(piece, [b, a]))) {
            split(&mut patches[piece], ends);
        }
    }
}

fn split(patch: &mut Patch, [a, b]: [u32; 2]) {
    let middle = patch.points.len() as u32;
    patch.points.push(patch.points[a as usize].lerp(&patch.points[b as usize], 0.5));
    for index in 0..patch.triangles.len() {
        let whole = patch.triangles[index];
        if whole.contains(&a) && whole.contains(&b) {
            let half = |end: u32| whole.map(|corner| if corner == end { middle } else { corner });
            patch.triangles[index] = half(a);
            patch.triangles.push(half(b));
        }
    }
}
