//! Where each fragment of a reconstruction lies on the pattern.

use std::sync::Arc;

use nalgebra::{Matrix3, Point2, vector};
use rayon::prelude::*;
use selvedge_pattern::{Evidence, Pattern, PieceId, Spot};
use selvedge_project::records::{Capture, Flattening, Laying, Mark, Reconstruction, Ruling, Weave};
use selvedge_project::{Id, Snapshot};

use super::clues::Clues;
use super::faults::{self, Faults};
use super::fit::inverse;
use super::ground::{Ground, Way};
use super::region::{Region, bounds_of};
use super::{of, overlay};
use crate::sheet::area_of;
use crate::table::{Piece, Stock};
use crate::{Footprint, Result, Work, evidence, outfit, weave};

/// A hole or a crumb that is less than this share of its fragment across is not outlined.
const LEAST_OUTLINED: f64 = 0.1;

#[derive(Default)]
pub struct Dressing {
    /// In the order in which they were first laid.
    pub laid: Vec<Laid>,
    /// Those whose picture has been replaced, or whose scale is no longer known. They must be laid again.
    pub lapsed: Vec<Id<Laying>>,
}

pub struct Laid {
    pub id: Id<Laying>,
    /// Counted from the innermost.
    pub garment: usize,
    pub fragment: Arc<Piece>,
    pub name: String,
    /// Of its place.
    pub evidence: Evidence,
    /// The first is the piece that its middle lies on. A piece comes twice where the fragment closes round it.
    pub parts: Vec<Part>,
    /// What lies on no piece, in the pixels of its flat picture.
    pub overhang: Vec<[Point2<f64>; 3]>,
    /// Its [`main_rings`] in pixels, in runs, each with the part that it lies on or hangs over from.
    pub outline: Vec<(usize, Vec<Point2<f64>>)>,
    pub area_m2: f64,
    pub faults: Faults,
    /// In pixels.
    pub(super) region: Region,
    pub(super) clues: Clues,
    pub(super) ground: Arc<Ground>,
}

pub struct Part {
    /// In its garment's own pattern.
    pub piece: PieceId,
    pub piece_from_pixels: Matrix3<f64>,
    /// What of the fragment lies on that piece, in pixels.
    pub triangles: Vec<[Point2<f64>; 3]>,
}

impl Footprint for Dressing {
    fn bytes(&self) -> usize {
        self.laid.iter().map(|laid| 150 * laid.region.edges.len()).sum()
    }
}

impl Dressing {
    /// It changes whenever the dressing would.
    pub fn key(snapshot: &Snapshot, rival: Id<Reconstruction>) -> impl std::fmt::Debug + PartialEq + Send + use<> {
        let garments = outfit::of(snapshot, rival).map_or(&[][..], |(_, outfit)| &outfit.garments);
        let patterns: Vec<_> = garments.iter().map(|garment| garment.pattern.clone()).collect();
        let layings: Vec<_> = of(snapshot, rival).map(|(id, laying)| (id, laying.clone())).collect();
        let stamps = [
            Snapshot::stamp::<selvedge_project::records::Fragment>,
            Snapshot::stamp::<Capture>,
            Snapshot::stamp::<Flattening>,
            Snapshot::stamp::<Mark>,
            Snapshot::stamp::<Weave>,
            Snapshot::stamp::<Ruling>,
        ];
        (patterns, layings, stamps.map(|stamp| stamp(snapshot)), Stock::key(snapshot))
    }

    pub fn of(work: &Work, rival: Id<Reconstruction>) -> Result<Self> {
        let layings: Vec<_> = of(&work.snapshot, rival).collect();
        if layings.is_empty() {
            return Ok(Self::default());
        }
        let garments = &outfit::of(&work.snapshot, rival)?.1.garments;
        let grounds = garments.iter().map(|garment| Ground::of(work, garment)).collect::<Result<Vec<_>>>()?;
        let stock = Stock::of(work)?;
        let readings = weave::readings(&work.snapshot, |id| layings.iter().any(|(_, laying)| laying.fragment == id));
        let lay = |&(id, laying): &(Id<Laying>, &Laying)| {
            let is_it = |piece: &&Arc<Piece>| {
                piece.fragment() == laying.fragment && piece.is_scaled && piece.footing.basis.frame == laying.frame
            };
            let ground =
                grounds.get(laying.garment).filter(|ground| ground.pieces.contains_key(&PieceId(laying.piece)));
            let Some((fragment, ground)) = stock.pieces.iter().find(is_it).zip(ground) else { return Ok(Err(id)) };
            let clues = Clues::of(work, fragment, readings.get(&laying.fragment).map_or(&[], Vec::as_slice))?;
            let name = work.get(laying.fragment)?.name.clone();
            Ok(Ok(Laid::new((id, laying), name, fragment.clone(), clues, ground.clone())))
        };
        let mut dressing = Self::default();
        for one in layings.par_iter().map(lay).collect::<Result<Vec<_>>>()? {
            match one {
                Ok(laid) => dressing.laid.push(laid),
                Err(id) => dressing.lapsed.push(id),
            }
        }
        let found: Vec<_> = dressing.laid.par_iter().map(|laid| faults::of(laid, &dressing.laid)).collect();
        dressing.laid.iter_mut().zip(found).for_each(|(laid, faults)| laid.faults = faults);
        Ok(dressing)
    }

    pub fn lapsed_names(&self, snapshot: &Snapshot) -> Vec<String> {
        self.lapsed.iter().filter_map(|&id| Some(snapshot.get(snapshot.get(id)?.fragment)?.name.clone())).collect()
    }

    /// The uppermost fragment at a place on a garment's pattern, and the pixel of it that lies there.
    pub fn at(&self, garment: usize, spot: &Spot) -> Option<(&Laid, Point2<f64>)> {
        self.laid
            .iter()
            .rev()
            .filter(|laid| laid.garment == garment)
            .find_map(|laid| Some((laid, laid.pixel_at(spot)?)))
    }
}

impl Laid {
    fn new(
        (id, laying): (Id<Laying>, &Laying),
        name: String,
        fragment: Arc<Piece>,
        clues: Clues,
        ground: Arc<Ground>,
    ) -> Self {
        let region = Region::new(&fragment.shape.rings);
        let first = (PieceId(laying.piece), piece_from_pixels(laying, fragment.size()));
        let ways = ground.spread(first, &laying.pixel.into(), |pixel| region.contains(pixel));
        let outlines = ways.iter().flat_map(|(piece, way)| {
            let (edges, back) = (ground.pieces.get(piece).map_or(&[][..], |plot| &plot.region.edges), inverse(way));
            edges.iter().map(move |edge| edge.map(|end| back.transform_point(&end)))
        });
        let cut = overlay::cut(&region, outlines);
        let part = |&(piece, piece_from_pixels): &Way| Part { piece, piece_from_pixels, triangles: Vec::new() };
        let (mut parts, mut overhang, mut area): (Vec<_>, _, _) = (ways.iter().map(part).collect(), Vec::new(), 0.0);
        for corners in &cut.corners {
            let triangle = corners.map(|corner| cut.points[corner]);
            area += area_of(&triangle);
            let holder = ground.holding(&ways, &cut.middle(corners));
            holder.map_or(&mut overhang, |part| &mut parts[part].triangles).push(triangle);
        }
        let runs = |ring: &Vec<Point2<f64>>| {
            let held: Vec<_> =
                ring.iter().chain(ring.first()).map(|&at| (ground.holding(&ways, &at).unwrap_or(0), at)).collect();
            held.chunk_by(|a, b| a.0 == b.0)
                .map(|run| (run[0].0, run.iter().map(|one| one.1).collect()))
                .collect::<Vec<_>>()
        };
        let outline = main_rings(&fragment).flat_map(runs).collect();
        let evidence = Evidence { standing: evidence::of_record(laying.standing), source: laying.source.clone() };
        let (garment, area_m2, faults) = (laying.garment, area * fragment.size().powi(2), Faults::default());
        Self { id, garment, fragment, name, evidence, parts, overhang, outline, area_m2, faults, region, clues, ground }
    }

    pub(super) fn ways(&self) -> Vec<Way> {
        self.parts.iter().map(|part| (part.piece, part.piece_from_pixels)).collect()
    }

    /// Those that it lies on, in its garment's pattern.
    pub fn piece_names(&self, pattern: &Pattern) -> Vec<String> {
        let pieces = self.parts.iter().enumerate().filter(|(index, part)| *index == 0 || !part.triangles.is_empty());
        let mut names: Vec<_> = pieces.filter_map(|(_, part)| Some(pattern.piece(part.piece)?.name.clone())).collect();
        names.dedup();
        names
    }

    /// Where a pixel of its flat picture lies on the pattern. `None` beyond the garment's edge.
    pub fn spot_of(&self, pixel: &Point2<f64>) -> Option<Spot> {
        let part = &self.parts[self.ground.holding(&self.ways(), pixel)?];
        Some(Spot { piece: part.piece, point: part.piece_from_pixels.transform_point(pixel) })
    }

    /// `None` where the fragment does not lie.
    pub fn pixel_at(&self, spot: &Spot) -> Option<Point2<f64>> {
        self.parts.iter().enumerate().filter(|(_, part)| part.piece == spot.piece).find_map(|(index, part)| {
            let pixel = inverse(&part.piece_from_pixels).transform_point(&spot.point);
            let is_here = self.region.contains(&pixel)
                && self.ground.holding(&self.ways(), &pixel).is_none_or(|holder| holder == index);
            is_here.then_some(pixel)
        })
    }
}

/// Those that are worth outlining. A line round every hole of worn cloth would hide the cloth.
pub fn main_rings(fragment: &Piece) -> impl Iterator<Item = &Vec<Point2<f64>>> {
    let across = |ring: &Vec<Point2<f64>>| {
        let [low, high] = bounds_of(ring);
        (high - low).max()
    };
    let least = LEAST_OUTLINED * fragment.shape.rings.iter().map(across).fold(0.0, f64::max);
    fragment.shape.rings.iter().filter(move |ring| across(ring) >= least)
}

/// A picture has y down and a piece has it up, so a fragment that lies face up is mirrored by this.
pub(super) fn piece_from_pixels(laying: &Laying, metres_a_pixel: f64) -> Matrix3<f64> {
    let downwards = if laying.is_turned_over { 1.0 } else { -1.0 };
    Matrix3::new_translation(&laying.on_piece.into())
        * Matrix3::new_rotation(laying.turn_deg.to_radians())
        * Matrix3::new_nonuniform_scaling(&(vector![1.0, downwards] * metres_a_pixel))
        * Matrix3::new_translation(&-nalgebra::Vector2::from(laying.pixel))
}

/// The reverse of [`piece_from_pixels`], about the pixel that the laying already names.
pub(super) fn set_way(laying: &mut Laying, (piece, piece_from_pixels): Way) {
    laying.piece = piece.0;
    laying.on_piece = piece_from_pixels.transform_point(&laying.pixel.into()).into();
    laying.turn_deg = piece_from_pixels.m21.atan2(piece_from_pixels.m11).to_degrees();
    laying.is_turned_over = piece_from_pixels.determinant() > 0.0;
}
