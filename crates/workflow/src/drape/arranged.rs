//! Pieces in their places round the figure, before any is sewn: what there is to see of a garment that is being made.

use nalgebra::{Point3, Vector3};
use selvedge_cloth::wrap;
use selvedge_geometry::Mesh;
use selvedge_mannequin::Figure;
use selvedge_pattern::{PatternMesh, Site};
use selvedge_project::records::Outfit;

use crate::chart::Chart;
use crate::error::About;
use crate::{Result, Work, outfit, support, wording};

const EDGE_M: f64 = 0.025;
/// Every so many stitches are shown by their threads.
const STITCHES_A_THREAD: usize = 2;

pub struct Arranged {
    /// As it stands to be dressed.
    pub figure: Figure,
    /// `None` while no piece has a place.
    pub chart: Option<Chart>,
    /// For each vertex, the number of its piece among all the outfit's.
    pub pieces: Vec<usize>,
    pub threads: Vec<[Point3<f64>; 2]>,
}

/// What must still be done to the garments before they can be draped, in words.
pub fn unfinished(work: &Work, outfit: &Outfit) -> Result<Option<String>> {
    let pattern = outfit::layered(work, outfit, |_, _| {})?;
    let loose: Vec<_> = pattern.loose_pieces().map(|piece| format!("\"{}\"", piece.name)).collect();
    Ok(match loose.len() {
        _ if pattern.pieces.is_empty() => Some("the pattern has no pieces yet".to_owned()),
        0 => None,
        _ => {
            Some(format!("give {} a place on the body, or a seam to a piece that has one", wording::some_of(&loose, 3)))
        }
    })
}

/// Pieces with nowhere to go are left out.
pub fn arranged(work: &Work, outfit: &Outfit) -> Result<Arranged> {
    let name = &work.get(outfit.reconstruction)?.name;
    let all = if outfit.garments.is_empty() { Default::default() } else { outfit::layered(work, outfit, |_, _| {})? };
    let mut placed = all.clone();
    all.loose_pieces().try_for_each(|piece| placed.remove_piece(piece.id)).about(name)?;
    let figure = match support::posable(&outfit.support)? {
        Some((mannequin, pose)) => mannequin.posed(&wrap::dressing_pose(&pose)),
        None => Figure::clone(&*support::figure(work, &outfit.support, &placed)?),
    };
    let (mesh, points) = match placed.pieces.is_empty() {
        true => Default::default(),
        false => {
            let mesh = PatternMesh::new(&placed, EDGE_M).about(name)?;
            let points = wrap::wrap(&mesh, &figure, &work.progress).about(name)?;
            (mesh, points)
        }
    };
    let number = |id| all.pieces.iter().position(|piece| piece.id == id).unwrap_or(0);
    let owners = outfit::owners(work, outfit)?;
    let counted =
        mesh.pieces.iter().map(|piece| (owners.get(&piece.id).copied(), [piece.vertices.len(), piece.triangles.len()]));
    let mut cloth = Mesh::new(points.iter().map(|point| point.cast()).collect(), mesh.triangles.clone());
    cloth.normals = cloth.vertex_normals();
    Ok(Arranged {
        chart: Chart::new((cloth, mesh.flat.clone()), counted, &figure.mesh, EDGE_M),
        figure,
        pieces: mesh.pieces.iter().flat_map(|piece| vec![number(piece.id); piece.vertices.len()]).collect(),
        threads: mesh
            .sewn()
            .step_by(STITCHES_A_THREAD)
            .map(|pair| pair.map(|vertex| points[vertex as usize]))
            .collect(),
    })
}

/// A point of the figure to stand for each place on it.
pub fn sites(Figure { skeleton, .. }: &Figure) -> Vec<(Site, Point3<f64>)> {
    let beside = |joints: [Point3<f64>; 2], side: usize| joints[side] + Vector3::x() * [0.1, -0.1][side];
    let mut sites = vec![
        (Site::OverShoulders, skeleton.neck),
        (Site::Front, skeleton.chest),
        (Site::Back, skeleton.waist),
        (Site::RoundBody, skeleton.crotch),
    ];
    sites.extend(skeleton.has_head.then_some((Site::Head, skeleton.crown)));
    sites.extend(
        [(Site::LeftArm, 0), (Site::RightArm, 1)]
            .map(|(site, side)| (site, beside(skeleton.elbows, side)))
            .into_iter()
            .filter(|_| skeleton.has_arms),
    );
    sites.extend(
        [(Site::LeftLeg, 0), (Site::RightLeg, 1)]
            .map(|(site, side)| (site, beside(skeleton.knees, side)))
            .into_iter()
            .filter(|_| skeleton.has_legs),
    );
    sites
}
