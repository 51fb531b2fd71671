//! A drape, into the project and out of it again.

use std::path::Path;

use nalgebra::{Point2, Point3};
use selvedge_cloth as cloth;
use selvedge_formats::garment_obj;
use selvedge_formats::scan::Node;
use selvedge_geometry::{Field, Mesh, Welding};
use selvedge_imaging::{Material, Scan};
use selvedge_pattern::PieceId;
use selvedge_project::records::{Drape, DrapedPiece, Fabric, Outfit, Support};

use crate::{Result, Work, exhibit, sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    Strain,
    BodyDistance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before sewing, with a thread for each pair of vertices that will meet.
    Arranged,
    Hanging,
}

pub(super) fn record_of(
    work: &Work,
    outfit: &Outfit,
    hung: &cloth::Drape,
    fabrics: &[Fabric],
    support: &Mesh,
) -> Result<Drape> {
    let points = |points: &[Point3<f32>]| work.store_array(points.iter().map(|&point| <[f32; 3]>::from(point)));
    let fabric = |piece: usize| fabrics.get(piece).unwrap_or(&outfit.garments[0].fabric);
    let flat_area = |triangle: &[u32; 3]| sheet::area_of(&triangle.map(|vertex| hung.flat[vertex as usize]));
    let pieces = || hung.pieces.iter().enumerate();
    let mass = |(index, piece): (usize, &cloth::DrapedPiece)| {
        fabric(index).mass_kg_m2 * hung.triangles[piece.triangles.clone()].iter().map(flat_area).sum::<f64>()
    };
    let record = |(index, piece): (usize, &cloth::DrapedPiece)| DrapedPiece {
        id: piece.id.0,
        name: piece.name.clone(),
        vertices: piece.vertices.len(),
        triangles: piece.triangles.len(),
        colour: fabric(index).colour,
    };
    Ok(Drape {
        reconstruction: outfit.reconstruction,
        made_from: outfit.clone(),
        pieces: pieces().map(record).collect(),
        flat: work.store_array(hung.flat.iter().map(|&place| <[f64; 2]>::from(place)))?,
        start: points(&hung.start)?,
        positions: points(&hung.positions)?,
        triangles: work.store_array(hung.triangles.iter().copied())?,
        sewn: work.store_array(hung.sewn.iter().copied())?,
        strain: work.store_array(hung.strain.values.iter().copied())?,
        body_distance: work.store_array(hung.body_distance.values.iter().copied())?,
        at_rest: hung.at_rest,
        mass_kg: pieces().map(mass).sum(),
        arrangement: hung.arrangement,
        support_positions: points(&support.points().map(|point| point.cast()).collect::<Vec<_>>())?,
        support_triangles: work.store_array(support.triangles.iter().copied())?,
    })
}

pub(super) fn for_solver(work: &Work, stored: &Drape) -> Result<cloth::Drape> {
    let (mut vertices, mut triangles) = (0..0_usize, 0..0_usize);
    let mut piece = |piece: &DrapedPiece| {
        vertices = vertices.end..vertices.end.saturating_add(piece.vertices);
        triangles = triangles.end..triangles.end.saturating_add(piece.triangles);
        cloth::DrapedPiece {
            id: PieceId(piece.id),
            name: piece.name.clone(),
            vertices: vertices.clone(),
            triangles: triangles.clone(),
        }
    };
    let drape = cloth::Drape {
        edge_m: stored.made_from.edge_mm / 1000.0,
        pieces: stored.pieces.iter().map(&mut piece).collect(),
        triangles: work.load_array::<[u32; 3], _>(&stored.triangles)?,
        sewn: work.load_array::<[u32; 2], _>(&stored.sewn)?,
        flat: work.load_array::<[f64; 2], Point2<f64>>(&stored.flat)?,
        start: work.load_array::<[f32; 3], _>(&stored.start)?,
        positions: work.load_array::<[f32; 3], _>(&stored.positions)?,
        arrangement: stored.arrangement,
        at_rest: stored.at_rest,
        self_crossings: 0,
        body_crossings: 0,
        strain: map(work, stored, Map::Strain)?,
        body_distance: map(work, stored, Map::BodyDistance)?,
    };
    let counts = [
        drape.flat.len(),
        drape.start.len(),
        drape.positions.len(),
        drape.strain.values.len(),
        drape.body_distance.values.len(),
    ];
    let mut cited = drape.triangles.as_flattened().iter().chain(drape.sewn.as_flattened());
    let is_sound = counts == [vertices.end; 5]
        && drape.triangles.len() == triangles.end
        && cited.all(|&vertex| (vertex as usize) < vertices.end);
    if is_sound { Ok(drape) } else { Err(work.damaged("drape")) }
}

pub fn map(work: &Work, stored: &Drape, map: Map) -> Result<Field> {
    Ok(match map {
        Map::Strain => Field::new("Strain", "%", work.load_array::<f32, _>(&stored.strain)?),
        Map::BodyDistance => {
            Field::new("Distance from the body", "mm", work.load_array::<f32, _>(&stored.body_distance)?)
        }
    })
}

/// Every piece in its fabric's colour, shaded smoothly across the seams.
pub fn cloth(work: &Work, stored: &Drape) -> Result<Mesh> {
    let drape = for_solver(work, stored)?;
    let mut mesh = Mesh::new(drape.positions, drape.triangles);
    let (welding, own) = (Welding::of(&mesh.positions), mesh.vertex_normals());
    // A piece may be sewn wrong side out, so normals are summed as lines, whichever way they point.
    let mut shared = vec![nalgebra::Vector3::zeros(); welding.first_of.len()];
    for (normal, &welded) in own.iter().zip(&welding.welded_of) {
        let sum = &mut shared[welded as usize];
        *sum += normal * normal.dot(sum).signum();
    }
    let smooth = |(normal, &welded): (&nalgebra::Vector3<f32>, &u32)| {
        let line = shared[welded as usize].try_normalize(0.0).unwrap_or(nalgebra::Vector3::y());
        line * line.dot(normal).signum()
    };
    mesh.normals = own.iter().zip(&welding.welded_of).map(smooth).collect();
    mesh.colours = stored.pieces.iter().flat_map(|piece| vec![piece.colour; piece.vertices]).collect();
    Ok(mesh)
}

pub fn support(work: &Work, stored: &Drape) -> Result<Scan> {
    let mesh = Mesh::new(
        work.load_array::<[f32; 3], _>(&stored.support_positions)?,
        work.load_array::<[u32; 3], _>(&stored.support_triangles)?,
    );
    if mesh.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= mesh.positions.len()) {
        return Err(work.damaged("drape"));
    }
    Ok(Scan { mesh, materials: vec![Material::plain("support", crate::support::COLOUR)] })
}

/// Why it is not to be relied on, if it is not.
pub fn mark_of(work: &Work, stored: &Drape) -> Option<&'static str> {
    let is_current = super::is_current(&work.snapshot, stored);
    (!is_current).then_some(exhibit::OUT_OF_DATE).or((!stored.at_rest).then_some(exhibit::NOT_AT_REST))
}

/// The garment, with a material for each colour of cloth, and then what it hangs on.
pub fn nodes(work: &Work, stored: &Drape, with_support: bool) -> Result<Vec<Node>> {
    let mut garment = Scan::from(Mesh { colours: Vec::new(), ..cloth(work, stored)? });
    for piece in &stored.pieces {
        let material =
            garment.materials.iter().position(|material| material.colour == piece.colour).unwrap_or_else(|| {
                garment.materials.push(Material::plain(&format!("cloth of {}", piece.name), piece.colour));
                garment.materials.len() - 1
            });
        garment.mesh.triangle_materials.extend(vec![material as u16; piece.triangles]);
    }
    let garment = Node::new(&format!("Reconstruction: {}", work.get(stored.reconstruction)?.name), garment);
    let mut nodes = vec![exhibit::flagged(work, garment, mark_of(work, stored))];
    if with_support {
        let is_guessed = matches!(stored.made_from.support, Support::Body { is_unit_guessed: true, .. });
        let node = Node::new(crate::support::name(&stored.made_from.support), support(work, stored)?);
        nodes.push(exhibit::flagged(work, node, is_guessed.then_some("unit guessed")));
    }
    Ok(nodes)
}

/// The garment alone, piece by piece, with its flat pattern.
pub fn write_obj(work: &Work, stored: &Drape, path: &Path, moment: Moment) -> Result<()> {
    let drape = for_solver(work, stored)?;
    let doubt = mark_of(work, stored)
        .inspect(|mark| work.warn(path.display(), format!("the drape in it is marked \"{mark}\"")));
    let (positions, threads) =
        if moment == Moment::Arranged { (&drape.start, &drape.sewn[..]) } else { (&drape.positions, &[][..]) };
    let pieces = drape.pieces.iter().map(|piece| (piece.name.as_str(), piece.triangles.clone())).collect();
    Ok(garment_obj::write(
        path,
        &garment_obj::Garment { pieces, positions, flat: &drape.flat, triangles: &drape.triangles, threads, doubt },
    )?)
}
