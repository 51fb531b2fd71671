//! Between places on the pattern and places on the drape.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Point2, Point3, Vector3};
use selvedge_geometry::{Mesh, SurfacePoint, SurfaceTree, barycentric, spread};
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
/// About what the tree of a mannequin takes.
const SUPPORT_BYTES: usize = 4 << 20;
/// An edge that has curled this far behind its own fold is still what the eye takes for the edge.
const CURL_M: f64 = 0.05;
/// Of two edges in reach, one that is this much further from the eye is not the one that is meant.
const DEPTH_M: f64 = 0.3;
/// An edge is pointed at this share of a triangle inside its cloth, which tells a slit's lips apart.
const INSET: f64 = 0.05;

pub struct Chart {
    /// The drape, with its triangles and normals facing away from what it hangs on.
    pub cloth: Mesh,
    /// Each vertex's place in its piece's own coordinates.
    pub flat: Vec<Point2<f64>>,
    /// In the drape's order.
    pub pieces: Vec<Charted>,
    reach_m: f64,
    /// The pieces' edges, sewn or not: each a triangle, and which of its corners is across from the edge.
    rim: Vec<(usize, usize)>,
    worn_tree: SurfaceTree,
    flat_tree: SurfaceTree,
    support_tree: SurfaceTree,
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
        250 * self.cloth.triangles.len() + SUPPORT_BYTES
    }
}

impl Chart {
    pub fn of(work: &Work, stored: &Drape) -> Result<Arc<Self>> {
        work.cache.get_or_make(&(&stored.positions, &stored.flat, &stored.pieces), || {
            let (cloth, flat) = (drape::cloth(work, stored)?, work.load_array::<[f64; 2], Point2<f64>>(&stored.flat)?);
            let (owners, support) = (outfit::owners(work, &stored.made_from)?, drape::support(work, stored)?.mesh);
            let pieces = stored
                .pieces
                .iter()
                .map(|piece| (owners.get(&PieceId(piece.id)).copied(), [piece.vertices, piece.triangles]));
            Self::new((cloth, flat), pieces, &support, stored.made_from.edge_mm / 1000.0)
                .ok_or_else(|| work.damaged("drape"))
        })
    }

    /// The cloth needs normals. Each piece comes with its counts of vertices and triangles, in the cloth's order.
    /// `None` if the cloth or the support has no triangles.
    pub(crate) fn new(
        (mut cloth, flat): (Mesh, Vec<Point2<f64>>),
        counted: impl Iterator<Item = (Option<(usize, PieceId)>, [usize; 2])>,
        support: &Mesh,
        edge_m: f64,
    ) -> Option<Self> {
        let (mut pieces, mut stacked, support_tree) = (Vec::<Charted>::new(), Vec::new(), SurfaceTree::new(support)?);
        for (storey, (of, counts)) in counted.enumerate() {
            let [vertex, triangle] = pieces.last().map_or([0; 2], |last| [last.vertices.end, last.triangles.end]);
            let (vertices, triangles) = (vertex..vertex + counts[0], triangle..triangle + counts[1]);
            let is_turned_over = faces_inwards(&cloth, &vertices, &support_tree);
            if is_turned_over {
                cloth.normals[vertices.clone()].iter_mut().for_each(|normal| *normal = -*normal);
                cloth.triangles[triangles.clone()].iter_mut().for_each(|corners| corners.swap(1, 2));
            }
            stacked.extend(flat[vertices.clone()].iter().map(|place| on_storey(place, storey)));
            pieces.push(Charted { of, vertices, triangles, is_turned_over });
        }
        let (worn_tree, flat_tree) =
            (SurfaceTree::new(&cloth)?, SurfaceTree::new(&Mesh::new(stacked, cloth.triangles.clone()))?);
        let (rim, reach_m) = (rim_of(&cloth.triangles), BULGE_IN_EDGES * edge_m);
        Some(Self { cloth, flat, pieces, reach_m, rim, worn_tree, flat_tree, support_tree })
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

    /// Where a line of sight first meets the cloth. `None` if it meets the support before that.
    pub fn along(&self, from: &Point3<f64>, direction: &Vector3<f64>) -> Option<OnCloth> {
        let [cloth, support] = self.hits(from, direction);
        let depth = |hit: &SurfacePoint| (hit.point.cast() - from).norm();
        let hit = cloth.filter(|cloth| support.is_none_or(|support| depth(&support) >= depth(cloth)))?;
        Some(self.weighed(hit.triangle as usize, &hit.point.coords.cast(), |vertex| self.cloth.point(vertex).coords))
    }

    /// The edge of a garment's piece that is seen nearest to a line of sight, and within `reach_m` of it. The line need
    /// not meet the cloth. `direction` is a unit vector.
    pub fn edge_along(
        &self,
        garment: usize,
        (from, direction): (&Point3<f64>, &Vector3<f64>),
        reach_m: f64,
    ) -> Option<OnCloth> {
        let aside = |place: &OnCloth| {
            let offset = self.point(place) - from;
            offset - direction * offset.dot(direction)
        };
        let scored = self.rim.iter().filter_map(|&(triangle, across)| {
            let at = |share: f64| {
                let mut weights = [INSET, (1.0 - INSET) * (1.0 - share), (1.0 - INSET) * share];
                weights.rotate_right(across);
                OnCloth { triangle, vertices: self.cloth.triangles[triangle], weights }
            };
            let [start, end] = [0.0, 1.0].map(|share| aside(&at(share)));
            let share = start.dot(&(start - end)) / (end - start).norm_squared().max(f64::MIN_POSITIVE);
            let place = at(share.clamp(0.0, 1.0));
            let gap_m = Some(aside(&place).norm()).filter(|gap_m| *gap_m <= reach_m)?;
            self.spot(&place).filter(|(its, _)| *its == garment)?;
            let cover_m = self.cover_m(&self.point(&place), (from, direction));
            let depth_m = (self.point(&place) - from).dot(direction);
            (cover_m < CURL_M).then_some((gap_m + reach_m * (cover_m / CURL_M + depth_m / DEPTH_M), place))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }

    /// How far a point lies behind the first cloth or support that is seen there, by someone who looks the way of this
    /// unit vector from the plane through `from`.
    pub fn cover_m(&self, point: &Point3<f64>, (from, direction): (&Point3<f64>, &Vector3<f64>)) -> f64 {
        let hits = self.hits(&(point - direction * (point - from).dot(direction)), direction);
        hits.iter().flatten().map(|hit| (point - hit.point.cast()).dot(direction)).fold(0.0, f64::max)
    }

    /// On the cloth, and on the support.
    fn hits(&self, from: &Point3<f64>, direction: &Vector3<f64>) -> [Option<SurfacePoint>; 2] {
        [&self.worn_tree, &self.support_tree].map(|tree| tree.first_hit(&from.cast(), &direction.cast()))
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
        let corners = vertices.map(|vertex| corner(vertex as usize).into());
        OnCloth { triangle, vertices, weights: barycentric(corners, &Point3::from(*at)) }
    }
}

fn on_storey(place: &Point2<f64>, storey: usize) -> Point3<f32> {
    place.coords.cast::<f32>().push(storey as f32 * STOREY_M).into()
}

/// See [`Chart::rim`].
fn rim_of(triangles: &[[u32; 3]]) -> Vec<(usize, usize)> {
    let sides = (0..triangles.len()).flat_map(|triangle| {
        (0..3).map(move |across| {
            let [a, b] = [1, 2].map(|step| triangles[triangle][(across + step) % 3]);
            ([a.min(b), a.max(b)], (triangle, across))
        })
    });
    let mut sides: Vec<_> = sides.collect();
    sides.sort_unstable();
    sides.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1).map(|only| only[0].1).collect()
}

fn faces_inwards(cloth: &Mesh, vertices: &Range<usize>, support: &SurfaceTree) -> bool {
    let vote = |vertex: usize| {
        let place = cloth.positions[vertices.start + vertex];
        let outwards = (place - support.nearest(&place).point).try_normalize(0.0).unwrap_or_default();
        outwards.dot(&cloth.normals[vertices.start + vertex])
    };
    spread(vertices.len(), VOTERS).map(vote).sum::<f32>() < 0.0
}
