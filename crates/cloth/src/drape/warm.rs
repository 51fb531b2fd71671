//! Starts a changed pattern from the last drape of it, by laying each new piece over the old one.

use selvedge_pattern::{BodyPlace, MeshedPiece, PatternMesh, Place};

use super::overlay::{Flat, Overlay};
use crate::lanes::Vector;
use crate::{Drape, DrapedPiece};

/// A piece is taken to have been cut from one that has lost this much of its area, or more.
const LEAST_LOSS: f64 = 0.8;

/// FNV-1a of where the pieces are put on. Anchors move with a piece's dimensions, and so do not count. Nor do seams,
/// since one that has changed is found to stand open.
///
/// Projects store it, and it is taken from `Debug`: renaming a field of a place has every stored drape put on afresh.
pub fn digest_of_arrangement<'a>(pieces: impl IntoIterator<Item = &'a MeshedPiece>) -> u32 {
    let placed = |piece: &MeshedPiece| match piece.place {
        Place::Body(place) => (piece.layer, Place::Body(BodyPlace { anchor: None, ..place })),
        other => (piece.layer, other),
    };
    let text = format!("{:?}", pieces.into_iter().map(placed).collect::<Vec<_>>());
    text.bytes().fold(0x811c_9dc5, |digest, byte| (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A position for each of `mesh`'s vertices. `None` if it is too unlike the earlier one.
pub fn carried_over(mesh: &PatternMesh, earlier: &Drape, overlay: Overlay) -> Option<Vec<Vector>> {
    let heirs = heirs(mesh, earlier)?;
    let is_sound =
        earlier.positions.len() == earlier.flat.len() && earlier.positions.iter().all(|at| at.coords.sum().is_finite());
    if !is_sound || earlier.arrangement != digest_of_arrangement(heirs.iter().map(|&heir| &mesh.pieces[heir])) {
        return None;
    } else if mesh.flat == earlier.flat && mesh.triangles == earlier.triangles {
        return Some(earlier.positions.iter().map(|position| position.coords).collect());
    }
    let old = |DrapedPiece { vertices, triangles, .. }: &DrapedPiece| {
        Flat::new(earlier.flat.get(vertices.clone())?, earlier.triangles.get(triangles.clone())?, vertices.start)
    };
    let new = |MeshedPiece { vertices, triangles, .. }: &MeshedPiece| {
        Flat::new(&mesh.flat[vertices.clone()], &mesh.triangles[triangles.clone()], vertices.start)
    };
    let olds = earlier.pieces.iter().map(old).collect::<Option<Vec<_>>>()?;
    let news = mesh.pieces.iter().map(new).collect::<Option<Vec<_>>>()?;
    let mut positions = Vec::with_capacity(mesh.flat.len());
    for (index, new) in news.iter().enumerate() {
        let has_lost_it = |&old: &usize| olds[old].area() - news[heirs[old]].area() > LEAST_LOSS * new.area();
        let lift = |old: usize| olds[old].lift(new, overlay, &earlier.positions[earlier.pieces[old].vertices.clone()]);
        positions.extend(match heirs.iter().position(|&heir| heir == index) {
            Some(old) => lift(old)?,
            None if overlay == Overlay::InPlace => {
                let mut cut: Vec<_> = (0..olds.len()).filter(has_lost_it).collect();
                // A front and a back may have been cut alike, and only their seams tell whose part this is.
                cut.sort_by_key(|&old| !is_sewn(mesh, [index, heirs[old]]));
                cut.into_iter().find_map(lift)?
            }
            None => return None,
        });
    }
    Some(positions)
}

fn is_sewn(mesh: &PatternMesh, [one, other]: [usize; 2]) -> bool {
    let place = |piece: usize, vertex: u32| {
        mesh.pieces[piece].vertices.contains(&(vertex as usize)).then(|| mesh.flat[vertex as usize])
    };
    let closes = |a: u32, b: u32| place(one, a).zip(place(other, b)).is_some_and(|(a, b)| (a - b).norm() < mesh.edge_m);
    mesh.sewn().any(|[a, b]| closes(a, b) || closes(b, a))
}

/// For each earlier piece, its index in `mesh`. Names come first, since a belt's id shifts as the pattern gains edges.
fn heirs(mesh: &PatternMesh, earlier: &Drape) -> Option<Vec<usize>> {
    let mut heirs = Vec::new();
    for old in &earlier.pieces {
        let free = || mesh.pieces.iter().enumerate().filter(|(index, _)| !heirs.contains(index));
        let named = free().find(|(_, new)| new.name == old.name);
        heirs.push(named.or_else(|| free().find(|(_, new)| new.id == old.id))?.0);
    }
    Some(heirs)
}
