//! Finds the table under a scanned find.
//!
//! Cloth may be as flat as the table and cover most of it, so the largest plane need not be the table. The table is
//! the plane that runs round the rim of the scan, and its colours are those found all along that rim.

mod ground;
mod rim;

use crate::{Cancelled, Mesh, Plane, Progress, Selection};
use ground::Ground;
use rim::Table;

const SAMPLES: usize = 20_000;
/// A plane with less than this share of the scan on it carries nothing, and is the find itself.
const LEAST_FIND_SHARE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Support {
    /// With the mesh's origin added. Its normal points to the side that the find lies on.
    pub plane: Plane,
    /// The vertices that are the support or lie under it. `mesh.keeping(&selection.inverted())` is the find.
    pub selection: Selection,
    /// The find does not rise measurably. A plain border of the cloth itself would look the same, and the table seen
    /// through holes is kept, since it cannot be told from a motif.
    pub by_colour_alone: bool,
}

/// `None` when no plane surrounds the scan with something lying on it. Textures must be baked into vertex colours.
pub fn find_support(mesh: &Mesh, progress: &Progress) -> Result<Option<Support>, Cancelled> {
    progress.report("Looking for the table", 0.0)?;
    let samples = mesh.samples(SAMPLES);
    let Some(table) = Table::under(&samples, !mesh.colours.is_empty()) else { return Ok(None) };
    progress.report("Telling the find from the table", 0.3)?;
    let ground = Ground::new(mesh, &table);
    progress.check()?;
    let (is_support, by_colour_alone) = ground.support();
    let is_find = |source: usize| match mesh.triangles.get(source) {
        Some(vertices) => vertices.iter().all(|&vertex| !is_support[vertex as usize]),
        None => !is_support[source],
    };
    let share = samples.iter().filter(|sample| is_find(sample.source)).count() as f64 / samples.len() as f64;
    let plane = Plane { point: table.plane.point + mesh.origin, ..table.plane };
    Ok((share > LEAST_FIND_SHARE).then_some(Support {
        plane,
        selection: Selection::Vertices(is_support),
        by_colour_alone,
    }))
}

#[cfg(test)]
mod tests {
    use nalgebra::{Isometry3, Point3, vector};

    use super::*;
    use crate::shapes;

    /// A noisy, tilted scan of a square table and whether each vertex is cloth: a disc with a hole in it.
    fn scene(thickness: f64, is_coloured: bool, is_cloud: bool) -> (Mesh, Vec<bool>) {
        let mut random = fastrand::Rng::with_seed(3);
        let mut mesh = shapes::sheet(150, 150, |u, v| Point3::new(u, v, 0.0));
        let is_cloth: Vec<bool> = mesh.positions.iter().map(|at| (0.08..0.42).contains(&at.coords.norm())).collect();
        for (at, &is_cloth) in mesh.positions.iter_mut().zip(&is_cloth) {
            at.z = 1e-3 * (random.f32() + random.f32() - 1.0) + if is_cloth { thickness as f32 } else { 0.0 };
            let mat = if (at.x * 20.0).rem_euclid(1.0) < 0.2 { [230, 230, 220] } else { [30, 110, 70] };
            let colour = if is_cloth { [150, 100, 60] } else { mat };
            mesh.colours.extend(is_coloured.then(|| colour.map(|channel: u8| channel + random.u8(..12))));
        }
        mesh.triangles.truncate(if is_cloud { 0 } else { usize::MAX });
        (mesh.transformed(&Isometry3::new(vector![5e5, 0.0, 3.0], vector![2.0, 0.4, 1.0]).to_homogeneous()), is_cloth)
    }

    /// The shares of the cloth that was removed and of the table that was kept.
    fn mistakes(mesh: &Mesh, is_cloth: &[bool]) -> (f64, f64, Support) {
        let support = find_support(mesh, &Progress::default()).unwrap().unwrap();
        let Selection::Vertices(removed) = &support.selection else { panic!("a support is made of vertices") };
        let wrong = |kind: bool| {
            let of_kind = removed.iter().zip(is_cloth).filter(|(_, is_cloth)| **is_cloth == kind);
            of_kind.clone().filter(|(removed, _)| **removed == kind).count() as f64 / of_kind.count() as f64
        };
        (wrong(true), wrong(false), support)
    }

    #[test]
    fn flat_cloth_larger_than_the_visible_table_is_told_by_height() {
        for (thickness, is_cloud) in [(0.01, false), (0.01, true), (0.0015, false), (0.0015, true)] {
            let (mesh, is_cloth) = scene(thickness, false, is_cloud);
            let (lost, left, support) = mistakes(&mesh, &is_cloth);
            assert!(lost < 0.02 && left < 0.05 && !support.by_colour_alone, "{thickness}: {lost} {left}");
            let cloth = is_cloth.iter().position(|&is_cloth| is_cloth).unwrap();
            assert!((support.plane.height_of(&mesh.point(cloth)) - thickness).abs() < 0.0012);
        }
    }

    #[test]
    fn cloth_that_does_not_rise_is_told_from_a_ruled_mat_by_colour() {
        for is_cloud in [false, true] {
            let (mesh, is_cloth) = scene(0.0, true, is_cloud);
            let (lost, left, support) = mistakes(&mesh, &is_cloth);
            assert!(lost < 0.005 && left < 0.08 && support.by_colour_alone, "{lost} {left}");
        }
    }

    #[test]
    fn a_scan_with_no_table_has_no_support() {
        let wrinkled = shapes::sheet(80, 80, |u, v| Point3::new(u, v, 0.02 * (9.0 * u).sin() * (7.0 * v + 1.0).cos()));
        let bowl = shapes::sheet(80, 80, |u, v| Point3::new(u, v, (u - 0.5).powi(2) + (v - 0.5).powi(2)));
        let point = Mesh::new(vec![Point3::origin(); 50], vec![]);
        for (index, mesh) in
            [wrinkled, bowl, shapes::sphere(1.0, 30), scene(0.0, false, true).0, point, Mesh::default()]
                .iter()
                .enumerate()
        {
            assert!(find_support(mesh, &Progress::default()).unwrap().is_none(), "{index}");
        }
    }
}
