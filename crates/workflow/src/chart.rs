//! Between places on the pattern and places on the drape.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Point2, Point3, Vector3};
use selvedge_geometry::{Mesh, SurfaceTree, spread};
use selvedge_pattern::{PieceId, Spot};
use selvedge_project::records::Drape;

use crate::{Footprint, Result, Work, drape, outfit};

/// The flat pieces are stacked this far apart in one tree, so that a search never strays from its own piece.
const STOREY_M: f32 = 64.0;
/// How many of a piece's vertices are asked which side of it is outermost.
const VOTERS: usize = 64;
/// A curved edge bulges about this far beyond its mesh, as a share of the mesh's edge length.
const BULGE_IN_EDGES: f64 = 0.25;
const ROUNDING: f64 = 1e-3;

pub struct Chart {
    /// The drape, with its triangles and normals facing away from what it hangs on.
    pub cloth: Mesh,
    /// Each vertex's place in its piece's own coordinates.
    pub flat: Vec<Point2<f64>>,
    /// In the drape's order.
    pub pieces: Vec<Charted>,
    reach_m: f64,
    worn_tree: SurfaceTree,
    flat_tree: SurfaceTree,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Charted {
    /// Its garment, counted from the innermost, and its id in that garment's own pattern. `None` for a belt.
    pub of: Option<(usize, PieceId)>,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    /// The side that is drawn faces the body.
    pub is_turned_over: bool,
}

/// A place on the cloth, which holds however the cloth lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnCloth {
    pub triangle: usize,
    pub vertices: [u32; 3],
    pub weights: [f64; 3],
}

impl OnCloth {
    /// Of anything that has a value at each of the drape's vertices.
    pub fn blend(&self, value_at: impl Fn(usize) -> Vector3<f64>) -> Vector3<f64> {
        self.vertices.iter().zip(self.weights).map(|(&vertex, weight)| value_at(vertex as usize) * weight).sum()
    }
}

impl Footprint for Chart {
    fn bytes(&self) -> usize {
        250 * self.cloth.triangles.len()
    }
}

impl Chart {
    pub fn of(work: &Work, stored: &Drape) -> Result<Arc<Self>> {
        work.cache.get_or_make(&(&stored.positions, &stored.flat, &stored.pieces), || {
            let tree = |mesh: &Mesh| SurfaceTree::new(mesh).ok_or_else(|| work.damaged("drape"));
            let (mut cloth, flat) =
                (drape::cloth(work, stored)?, work.load_array::<[f64; 2], Point2<f64>>(&stored.flat)?);
            let (owners, support) = (owners(work, stored)?, tree(&drape::support(work, stored)?.mesh)?);
            let (mut pieces, mut stacked) = (Vec::<Charted>::new(), Vec::new());
            for (storey, piece) in stored.pieces.iter().enumerate() {
                let [vertex, triangle] = pieces.last().map_or([0; 2], |last| [last.vertices.end, last.triangles.end]);
                let (vertices, triangles) = (vertex..vertex + piece.vertices, triangle..triangle + piece.triangles);
                let is_turned_over = faces_inwards(&cloth, &vertices, &support);
                if is_turned_over {
                    cloth.normals[vertices.clone()].iter_mut().for_each(|normal| *normal = -*normal);
                    cloth.triangles[triangles.clone()].iter_mut().for_each(|corners| corners.swap(1, 2));
                }
                stacked.extend(flat[vertices.clone()].iter().map(|place| on_storey(place, storey)));
                let of = owners.iter().find(|(id, _)| *id == piece.id).map(|(_, owner)| *owner);
                pieces.push(Charted { of, vertices, triangles, is_turned_over });
            }
            let (worn_tree, flat_tree) = (tree(&cloth)?, tree(&Mesh::new(stacked, cloth.triangles.clone()))?);
            let reach_m = BULGE_IN_EDGES * stored.made_from.edge_mm / 1000.0;
            Ok(Self { cloth, flat, pieces, reach_m, worn_tree, flat_tree })
        })
    }

    pub fn piece(&self, garment: usize, id: PieceId) -> Option<&Charted> {
        self.pieces.iter().find(|piece| piece.of == Some((garment, id)))
    }

    /// `None` where there is no cloth.
    pub fn locate(&self, garment: usize, spot: &Spot) -> Option<OnCloth> {
        self.nearest_flat(garment, spot).filter(|(_, off_m)| *off_m <= self.reach_m).map(|(place, _)| place)
    }

    /// By way of the piece's nearest triangle, with how far off that lies.
    pub(crate) fn nearest_flat(&self, garment: usize, spot: &Spot) -> Option<(OnCloth, f64)> {
        let storey = self.pieces.iter().position(|piece| piece.of == Some((garment, spot.piece)))?;
        let wanted = on_storey(&spot.point, storey);
        let nearest = self.flat_tree.nearest(&wanted);
        Some((self.within(nearest.triangle as usize, &spot.point), (nearest.point - wanted).norm().into()))
    }

    /// In this triangle if it holds the spot, which tells a slit's lips apart. Otherwise the nearest place on the cloth.
    pub(crate) fn by_way_of(&self, triangle: usize, garment: usize, spot: &Spot) -> OnCloth {
        let own = self.within(triangle, &spot.point);
        let is_beyond = own.weights.iter().any(|&weight| weight < -ROUNDING);
        let place = is_beyond.then(|| self.nearest_flat(garment, spot)).flatten().map_or(own, |(nearest, _)| nearest);
        let weights = place.weights.map(|weight| weight.max(0.0));
        OnCloth { weights: weights.map(|weight| weight / weights.iter().sum::<f64>()), ..place }
    }

    /// A flat place, by a triangle that holds it or nearly does.
    fn within(&self, triangle: usize, place: &Point2<f64>) -> OnCloth {
        self.weighed(triangle, &place.coords.push(0.0), |vertex| self.flat[vertex].coords.push(0.0))
    }

    /// Where a line of sight first meets the cloth.
    pub fn along(&self, from: &Point3<f64>, direction: &Vector3<f64>) -> Option<OnCloth> {
        let hit = self.worn_tree.first_hit(&from.cast(), &direction.cast())?;
        Some(self.weighed(hit.triangle as usize, &hit.point.coords.cast(), |vertex| self.cloth.point(vertex).coords))
    }

    pub fn point(&self, place: &OnCloth) -> Point3<f64> {
        place.blend(|vertex| self.cloth.point(vertex).coords).into()
    }

    /// Away from the body.
    pub fn normal(&self, place: &OnCloth) -> Vector3<f64> {
        place.blend(|vertex| self.cloth.normals[vertex].cast()).try_normalize(0.0).unwrap_or_else(Vector3::y)
    }

    /// The garment, and the place on its pattern. `None` on a belt.
    pub fn spot(&self, place: &OnCloth) -> Option<(usize, Spot)> {
        let (garment, piece) = self.pieces.iter().find(|piece| piece.triangles.contains(&place.triangle))?.of?;
        let point = place.blend(|vertex| self.flat[vertex].coords.push(0.0)).xy().into();
        Some((garment, Spot { piece, point }))
    }

    fn weighed(&self, triangle: usize, at: &Vector3<f64>, corner: impl Fn(usize) -> Vector3<f64>) -> OnCloth {
        let vertices = self.cloth.triangles[triangle];
        let [a, b, c] = vertices.map(|vertex| corner(vertex as usize) - at);
        let normal = (b - a).cross(&(c - a));
        let share = |area: Vector3<f64>| area.dot(&normal) / normal.norm_squared().max(f64::MIN_POSITIVE);
        let [of_b, of_c] = [c.cross(&a), a.cross(&b)].map(share);
        OnCloth { triangle, vertices, weights: [1.0 - of_b - of_c, of_b, of_c] }
    }
}

fn on_storey(place: &Point2<f64>, storey: usize) -> Point3<f32> {
    place.coords.cast::<f32>().push(storey as f32 * STOREY_M).into()
}

/// Each piece's id in the whole outfit, with its garment and its id there.
fn owners(work: &Work, stored: &Drape) -> Result<Vec<(u32, (usize, PieceId))>> {
    let (mut owners, mut under) = (Vec::new(), 0_u32);
    for (index, garment) in stored.made_from.garments.iter().enumerate() {
        let draft = outfit::draft(work, garment)?;
        owners.extend(draft.pattern().pieces.iter().map(|piece| (piece.id.0.saturating_add(under), (index, piece.id))));
        under = under.saturating_add(draft.pattern().ids.last);
    }
    Ok(owners)
}

fn faces_inwards(cloth: &Mesh, vertices: &Range<usize>, support: &SurfaceTree) -> bool {
    let vote = |vertex: usize| {
        let place = cloth.positions[vertices.start + vertex];
        let outwards = (place - support.nearest(&place).point).try_normalize(0.0).unwrap_or_default();
        outwards.dot(&cloth.normals[vertices.start + vertex])
    };
    spread(vertices.len(), VOTERS).map(vote).sum::<f32>() < 0.0
}
