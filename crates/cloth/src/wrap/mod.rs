//! Puts pieces round a figure, ready to be sewn: in the order of their layers, and crossing nothing.
//!
//! A flat-cut garment is first laid out as it would lie on a table, a front and a back that join at the folds
//! (`layout`). The two are then parted just enough to hold the body (`tent`). Skirts, hoods and belts go round it
//! instead (`ring`), and pieces with no place follow their seams (`follow`). The cloth is stretched in places, and
//! takes its true size as it is sewn.

mod abut;
mod belt;
mod film;
mod follow;
mod form;
mod girdle;
mod layout;
mod ridge;
mod ring;
mod rows;
mod stands;
mod tent;
#[cfg(test)]
mod tests;
mod wearer;

use nalgebra::{Point3, Rotation2, Vector2, Vector3};
use selvedge_geometry::Progress;
use selvedge_mannequin::Figure;
use selvedge_pattern::{BodyPlace, MeshedPiece, PatternMesh, Place, Site};

use crate::DrapeError;
pub use belt::with_belts;
use form::Form;
use rows::Rows;
pub use stands::{t_bar_for, table_for};
pub use wearer::{dressing_pose, wearer};

/// A vertex that has been given its place.
#[derive(Clone, Copy, Debug)]
struct Laid {
    at: Point3<f64>,
    /// Away from the body.
    out: Vector3<f64>,
    /// The height on the body that it belongs to, which tells a sleeve from the waist that it hangs beside.
    level: f64,
}

struct Wrapping<'a> {
    mesh: &'a PatternMesh,
    form: Form,
    laid: Vec<Option<Laid>>,
    /// The room left between the cloth and the body, and between one layer and the next.
    gap: f64,
}

/// A start for every vertex of `mesh`. Sleeves need the arms clear of the body: see [`dressing_pose`].
pub fn wrap(mesh: &PatternMesh, figure: &Figure, progress: &Progress) -> Result<Vec<Point3<f64>>, DrapeError> {
    let gap = (0.5 * mesh.edge_m).max(0.01);
    let mut wrapping = Wrapping { mesh, form: Form::new(figure), laid: vec![None; mesh.flat.len()], gap };
    for (rank, layer) in mesh.layers().into_iter().enumerate() {
        progress.check()?;
        wrapping.lay_out(layer, rank);
        wrapping.put_round(layer, rank);
        wrapping.follow_seams(layer);
    }
    let start = wrapping.laid.iter().zip(0..).map(|(laid, vertex)| {
        laid.map(|laid| laid.at).ok_or_else(|| DrapeError::Unplaced(mesh.pieces[mesh.piece_of(vertex)].name.clone()))
    });
    Ok(wrapping.form.into_world(start.collect::<Result<_, _>>()?, gap))
}

/// A piece that has a place on the body, with its vertices measured from its anchor: x to the right, y up.
struct Placed<'a> {
    piece: &'a MeshedPiece,
    place: BodyPlace,
    points: Vec<Vector2<f64>>,
}

impl<'a> Wrapping<'a> {
    fn placed(&self, layer: i32, sites: &[Site]) -> Vec<Placed<'a>> {
        let on_layer = self.mesh.pieces.iter().filter(|piece| piece.layer == layer);
        let placed = on_layer.filter_map(|piece| match piece.place {
            Place::Body(place) if sites.contains(&place.site) => Some(Placed::new(self.mesh, piece, place)),
            _ => None,
        });
        placed.collect()
    }

    /// The stitches that have an end on `piece`, with that end first.
    fn stitches_of(&self, piece: &'a MeshedPiece) -> impl Iterator<Item = [usize; 2]> + use<'a> {
        let both_ways = self.mesh.sewn().flat_map(|[a, b]| [[a as usize, b as usize], [b as usize, a as usize]]);
        both_ways.filter(|[own, _]| piece.vertices.contains(own))
    }
}

impl<'a> Placed<'a> {
    fn new(mesh: &PatternMesh, piece: &'a MeshedPiece, place: BodyPlace) -> Self {
        let turned = |flat: Vector2<f64>| {
            Rotation2::new(place.tilt) * Vector2::new(if place.turned_over { -flat.x } else { flat.x }, flat.y)
        };
        let points: Vec<_> = mesh.flat[piece.vertices.clone()].iter().map(|flat| turned(flat.coords)).collect();
        let anchor =
            place.anchor.map_or_else(|| usual_anchor(place.site, points.iter().copied()), |at| turned(at.coords));
        Self { piece, place, points: points.into_iter().map(|point| point - anchor).collect() }
    }

    fn vertices(&self) -> impl Iterator<Item = (usize, Vector2<f64>)> + '_ {
        self.piece.vertices.clone().zip(self.points.iter().copied())
    }

    fn span(&self, axis: usize) -> [f64; 2] {
        span(self.points.iter().map(|point| point[axis]))
    }

    /// Whether the two are parts of one girth: at one site and height.
    fn is_beside(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|placed| (placed.place.site, placed.place.level, placed.place.drop_m));
        a == b
    }

    /// The widths of all the pieces that make up this one's girth.
    fn girth_among(&self, all: &[Self]) -> f64 {
        all.iter().filter(|other| self.is_beside(other)).map(|other| other.span(0)).map(|[a, b]| b - a).sum()
    }
}

fn usual_anchor(site: Site, points: impl Iterator<Item = Vector2<f64>> + Clone) -> Vector2<f64> {
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| span(points.clone().map(|point| point[axis])));
    Vector2::new((left + right) / 2.0, if site == Site::OverShoulders { (bottom + top) / 2.0 } else { top })
}

/// The least and the greatest.
fn span(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
