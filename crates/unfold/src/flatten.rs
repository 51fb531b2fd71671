use std::collections::HashMap;

use nalgebra::{Point2, Point3};
use selvedge_geometry::polygon::signed_area;
use selvedge_geometry::{DisjointSets, Field, Mesh, Progress, Welding};

use crate::arap::Layout;
use crate::arrange::arrange;
use crate::garment::{Anatomy, lies, way_up};
use crate::guide::{Guide, Guided};
use crate::lay_out::Job;
use crate::{Cut, Lie, UnfoldError, lips, point_of, sew};

/// The factorised matrix grows faster than the mesh, and past this needs more memory than a desktop has.
pub const MOST_TRIANGLES: usize = 8_000_000;
const LEAST_TOLERANCE: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlattenOptions {
    /// Without cuts, a surface that cannot lie flat is refused, and one that can is flattened however much it strains.
    pub allow_cuts: bool,
    /// A piece is cut while its mean strain, leaving out what noise causes, is above this share. Raising it gives
    /// fewer cuts and less true pieces.
    pub tolerated_strain: f64,
}

impl Default for FlattenOptions {
    fn default() -> Self {
        Self { allow_cuts: true, tolerated_strain: 0.025 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlatPiece {
    /// Indices of the flat mesh's triangles, in order.
    pub triangles: Vec<u32>,
    /// Closed loops, with the origin added. The outer one is first and runs anticlockwise; holes run clockwise.
    pub outlines: Vec<Vec<Point2<f64>>>,
    /// On the surface, in its unit squared.
    pub area: f64,
    /// Where it lay, if the surface was read as a garment.
    pub lie: Lie,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flattening {
    /// In the input's unit, at z = 0 and facing +z. It has the input's triangles in the input's order, with their
    /// colours, texture places and materials. A triangle that was wound against its neighbours has its last two corners
    /// swapped.
    pub mesh: Mesh,
    /// For each flat vertex, the input's vertex, in rising order. One on a cut appears more than once, and one that no
    /// triangle uses does not appear.
    pub sources: Vec<u32>,
    /// The largest first.
    pub pieces: Vec<FlatPiece>,
    /// A triangle's strain is the most that it is lengthened or shortened in any direction, as a share. The mean is by
    /// area.
    pub mean_strain: f64,
    /// Of any triangle but a sliver, whose shape means nothing.
    pub max_strain: f64,
    /// For each flat vertex, the mean strain of the triangles round it, in percent.
    pub strain: Field,
    /// How many triangles face down. Zero whenever cuts are allowed.
    pub turned_over: usize,
    /// Which stretches of the pieces' outlines were joined.
    pub cuts: Vec<Cut>,
    /// For a garment with no armholes, the girth of the opening at its top.
    pub bare_top: Option<f64>,
}

/// Lays a surface flat at true scale, never mirrored.
pub fn flatten(mesh: &Mesh, options: &FlattenOptions, progress: &Progress) -> Result<Flattening, UnfoldError> {
    unfold(mesh, &Guide::default(), options, progress)
}

/// Cuts a surface as the guide says, and then flattens it. `options` rule only the cuts that come after those.
pub fn unfold(
    mesh: &Mesh,
    guide: &Guide,
    options: &FlattenOptions,
    progress: &Progress,
) -> Result<Flattening, UnfoldError> {
    match mesh.triangles.len() {
        0 => return Err(UnfoldError::Cloud),
        count if count > MOST_TRIANGLES => return Err(UnfoldError::TooManyTriangles(count)),
        _ if !(LEAST_TOLERANCE..).contains(&options.tolerated_strain) => {
            return Err(UnfoldError::Tolerance(options.tolerated_strain));
        }
        _ => progress.report("Joining triangles", 0.0)?,
    }
    let area = Some(mesh.area()).filter(|&area| area > 0.0).ok_or(UnfoldError::NoArea)?;
    let welding = Welding::of(&mesh.positions);
    let mut whole = sew::whole(mesh, &welding);
    let Guided { drawn, anatomy, bare_top } = guide.cut(mesh, &welding, &mut whole, options.allow_cuts, progress)?;
    progress.report("Flattening", 0.1)?;
    let job = Job {
        mesh,
        options: *options,
        progress,
        area,
        triangles_done: &0.into(),
        is_planned: false,
        is_guided: whole.is_cut,
    };
    let mut layouts = job.lay_out(whole.parts())?;
    if layouts.is_empty() {
        return Err(UnfoldError::NoArea);
    }
    arrange(&mut layouts, |layout| anatomy.as_ref().map(|anatomy| way_up(mesh, layout, anatomy)));
    Ok(Flattening { bare_top, ..Flattening::gathered(mesh, &welding, &layouts, &drawn, anatomy.as_ref()) })
}

/// A vertex of the input, a piece, and one of that piece's places.
type Spot = (u32, u32, u32);

impl Flattening {
    fn gathered(
        input: &Mesh,
        welding: &Welding,
        layouts: &[Layout],
        drawn: &HashMap<[u32; 2], usize>,
        anatomy: Option<&Anatomy>,
    ) -> Self {
        let corners = spots_of_corners(input, welding, layouts);
        // Nearly every vertex has one spot, so only the others need sorting in.
        let mut firsts: Vec<Option<Spot>> = vec![None; input.positions.len()];
        let mut spots = corners.as_flattened().to_vec();
        spots.retain(|&spot| firsts[spot.0 as usize].replace(spot) != Some(spot));
        spots.sort_unstable();
        spots.dedup();
        let mut starts = vec![0; input.positions.len()];
        spots.iter().enumerate().rev().for_each(|(index, spot)| starts[spot.0 as usize] = index);
        let index_of = |spot: Spot| match starts[spot.0 as usize] {
            start if spots[start] == spot => start as u32,
            _ => spots.partition_point(|other| *other < spot) as u32,
        };

        let place = |&(_, piece, node): &Spot| layouts[piece as usize].places[node as usize];
        let points: Vec<_> = spots.iter().map(place).map(|place| Point3::new(place.re, place.im, 0.0)).collect();
        let sources: Vec<u32> = spots.iter().map(|spot| spot.0).collect();
        let mut mesh = Mesh {
            colours: sources.iter().map_while(|&source| input.colours.get(source as usize).copied()).collect(),
            corner_uvs: input.corner_uvs.clone(),
            triangle_materials: input.triangle_materials.clone(),
            ..Mesh::from_points(&points, corners.iter().map(|spots| spots.map(index_of)).collect())
        };
        for (triangle, uvs) in mesh.corner_uvs.iter_mut().enumerate() {
            if corners[triangle][1].0 != input.triangles[triangle][1] {
                uvs.swap(1, 2);
            }
        }

        let (mut pieces, rims): (Vec<_>, Vec<_>) = layouts.iter().map(|layout| piece_of(layout, welding)).unzip();
        let cuts = lips::cuts(&rims, drawn);
        let groups = DisjointSets::firsts_under(pieces.len(), cuts.iter().map(|cut| cut.lips.map(|lip| lip.piece)));
        let lies = anatomy.into_iter().flat_map(|anatomy| lies(input, layouts, &groups, anatomy));
        pieces.iter_mut().zip(lies).for_each(|(piece, lie)| piece.lie = lie);
        corners.iter().enumerate().for_each(|(at, spots)| pieces[spots[0].1 as usize].triangles.push(at as u32));
        let (mut total, mut max_strain, mut turned_over) = (0.0, 0.0_f64, 0);
        let mut around: Vec<Vec<(f64, f64)>> = layouts.iter().map(|one| vec![(0.0, 0.0); one.places.len()]).collect();
        for (layout, around) in layouts.iter().zip(&mut around) {
            for (triangle, rest) in layout.rests.iter().enumerate() {
                let stretch = layout.stretch(triangle);
                let strain = stretch.strain();
                total += strain * rest.area;
                max_strain = max_strain.max(if rest.is_sliver { 0.0 } else { strain });
                turned_over += usize::from(stretch.is_turned_over());
                for &node in &layout.nodes[3 * triangle..3 * triangle + 3] {
                    let (sum, area) = &mut around[node as usize];
                    (*sum, *area) = (*sum + strain * rest.area, *area + rest.area);
                }
            }
        }
        let sums = spots.iter().map(|&(_, piece, node)| around[piece as usize][node as usize]);
        let strain = Field::new("Strain", "%", sums.map(|(sum, area)| (100.0 * sum / area) as f32).collect());
        let mean_strain = total / pieces.iter().map(|piece| piece.area).sum::<f64>();
        Self { mesh, sources, pieces, mean_strain, max_strain, strain, turned_over, cuts, bare_top: None }
    }
}

/// A triangle with two corners at one place took no part in the flattening, and lies where its vertices do.
fn spots_of_corners(input: &Mesh, welding: &Welding, layouts: &[Layout]) -> Vec<[Spot; 3]> {
    let (mut laid, mut homes) = (vec![None; input.triangles.len()], vec![None; welding.first_of.len()]);
    let welded = |vertex: u32| welding.welded_of[vertex as usize] as usize;
    for (piece, layout) in layouts.iter().enumerate().rev() {
        for (index, &triangle) in layout.patch.triangles.iter().enumerate() {
            let spots =
                [0, 1, 2].map(|at| (layout.patch.vertices[3 * index + at], piece as u32, layout.nodes[3 * index + at]));
            spots.iter().for_each(|&(vertex, piece, node)| homes[welded(vertex)] = Some((piece, node)));
            laid[triangle as usize] = Some(spots);
        }
    }
    let collapsed = |vertices: &[u32; 3]| {
        let first = vertices.iter().find_map(|&vertex| homes[welded(vertex)]).unwrap_or((0, 0));
        vertices.map(|vertex| {
            let (piece, node) = homes[welded(vertex)].filter(|home| home.0 == first.0).unwrap_or(first);
            (vertex, piece, node)
        })
    };
    laid.into_iter()
        .zip(&input.triangles)
        .map(|(spots, vertices)| spots.unwrap_or_else(|| collapsed(vertices)))
        .collect()
}

/// Without its triangles. Also gives its outlines as welded vertices.
fn piece_of(layout: &Layout, welding: &Welding) -> (FlatPiece, Vec<Vec<u32>>) {
    let place = |&edge: &usize| point_of(layout.places[layout.nodes[edge] as usize]);
    let measured = |edges: Vec<usize>| {
        let outline: Vec<_> = edges.iter().map(place).collect();
        (signed_area(&outline), outline, edges)
    };
    let mut borders: Vec<_> = layout.patch.borders().into_iter().map(measured).collect();
    borders.sort_by(|a, b| b.0.total_cmp(&a.0));
    let welded = |&edge: &usize| welding.welded_of[layout.patch.vertices[edge] as usize];
    let (outlines, rims) =
        borders.into_iter().map(|(_, outline, edges)| (outline, edges.iter().map(welded).collect())).unzip();
    (FlatPiece { triangles: vec![], outlines, area: layout.area(), lie: Lie::default() }, rims)
}
