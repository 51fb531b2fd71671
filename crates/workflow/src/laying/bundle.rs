//! A fragment and all that is joined to it, in hand to be laid on a garment.

use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2, vector};
use selvedge_pattern::{PieceId, Spot};
use selvedge_project::records::{Form, Fragment, Laying, MarkKind, Place, Reconstruction, Standing};
use selvedge_project::{Edit, Id, Snapshot};

use super::clues::{Clues, nearest_edge, turn_between};
use super::ground::{Ground, Plot};
use super::laid::set_way;
use super::region::{Region, bounds_of, inverse};
use crate::table::{Piece, Stock, Table};
use crate::{Footprint, Result, Work, WorkError, outfit, weave, wording};

/// Within these of the grain, or of an edge, a fragment is drawn on to it.
const SNAP_TURN_DEG: f64 = 10.0;
const SNAP_REACH_M: f64 = 0.035;
/// Whoever vouched for a place has not vouched for one that is further from it than these.
const SAME_PLACE_M: f64 = 0.02;
const SAME_TURN_DEG: f64 = 5.0;

/// Its frame is in metres, with y up, and its origin at its middle. The fragments lie in it as they do on the table.
pub struct Bundle {
    pub rival: Id<Reconstruction>,
    pub garment: usize,
    /// Each with the matrix from its pixels to the bundle's frame.
    pub members: Vec<(Arc<Piece>, Matrix3<f64>)>,
    regions: Vec<Region>,
    clues: Clues,
    ground: Arc<Ground>,
}

/// Where a bundle is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub piece: PieceId,
    pub piece_from_bundle: Matrix3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snap {
    Grain,
    Edge(MarkKind),
}

impl Footprint for Bundle {
    fn bytes(&self) -> usize {
        self.regions.iter().map(|region| 60 * region.edges.len()).sum()
    }
}

/// The flat fragments, joined as the reconstruction has them or else as the find does.
pub fn table_of(work: &Work, rival: Id<Reconstruction>) -> Result<Table> {
    let own = work.snapshot.find(|place: &Place| place.arrangement == Some(rival)).map(|_| rival);
    Ok(Table::new(&work.snapshot, &Stock::of(work)?, own, Form::Flat))
}

impl Bundle {
    pub fn of(
        work: &Work,
        (rival, garment): (Id<Reconstruction>, usize),
        fragment: Id<Fragment>,
        is_alone: bool,
    ) -> Result<Self> {
        let ground =
            Ground::of(work, outfit::of(&work.snapshot, rival)?.1.garments.get(garment).ok_or(WorkError::Gone)?)?;
        let (table, name) = (table_of(work, rival)?, &work.get(fragment)?.name);
        let first = table.index_of(fragment).ok_or_else(|| {
            WorkError::about(name, "only flat cloth can lie on a garment, and a scan must be laid flat first")
        })?;
        let taken = if is_alone { &[first][..] } else { table.group_of(first) };
        if let Some(&unscaled) = taken.iter().find(|&&at| !table.items[at].piece.is_scaled) {
            return Err(WorkError::about(table.name(unscaled), "its scale must be set before it can lie on a garment"));
        }
        let upright = Matrix3::new_nonuniform_scaling(&vector![1.0, -1.0]);
        let items = taken.iter().map(|&at| &table.items[at]);
        let mut members: Vec<_> = items
            .map(|item| (item.piece.clone(), upright * item.piece.plane_matrix(&item.pose.unwrap_or_default())))
            .collect();
        let outline =
            members.iter().flat_map(|(piece, way)| piece.shape.points.iter().map(|at| way.transform_point(&at.xy())));
        let [low, high] = bounds_of(&outline.collect::<Vec<_>>());
        members.iter_mut().for_each(|(_, way)| way.append_translation_mut(&-nalgebra::center(&low, &high).coords));

        let readings = weave::readings(&work.snapshot, |id| members.iter().any(|(piece, _)| piece.fragment() == id));
        let mut clues = Clues::default();
        for (piece, way) in &members {
            let own = Clues::of(work, piece, readings.get(&piece.fragment()).map_or(&[], Vec::as_slice))?.moved(way);
            clues.threads.extend(own.threads);
            clues.edges.extend(own.edges);
        }
        let regions = members.iter().map(|(piece, _)| Region::new(&piece.shape.rings)).collect();
        Ok(Self { rival, garment, members, regions, clues, ground })
    }

    /// With its middle at the spot, the face that is up on the table outermost, and its threads on the grain.
    pub fn fresh_at(&self, spot: &Spot) -> Hold {
        let plot = self.ground.pieces.get(&spot.piece);
        let across = if plot.is_some_and(|plot| plot.is_turned_over) { -1.0 } else { 1.0 };
        let facing = Matrix3::new_nonuniform_scaling(&vector![across, 1.0]);
        let turn = plot.and_then(|plot| self.clues.moved(&facing).turn_to(plot.grain)).unwrap_or(0.0);
        Hold {
            piece: spot.piece,
            piece_from_bundle: (Matrix3::new_rotation(turn) * facing).append_translation(&spot.point.coords),
        }
    }

    /// The hold in which one of its fragments lies so.
    pub fn hold_of(&self, fragment: Id<Fragment>, piece: PieceId, piece_from_pixels: &Matrix3<f64>) -> Option<Hold> {
        let (_, way) = self.members.iter().find(|(member, _)| member.fragment() == fragment)?;
        Some(Hold { piece, piece_from_bundle: piece_from_pixels * inverse(way) })
    }

    /// Drawn on to the grain, and a marked hem, selvedge or seam on to an edge, where it is near. It turns about `pivot`.
    pub fn snapped(&self, hold: Hold, pivot: &Point2<f64>) -> (Hold, Vec<Snap>) {
        let Some(plot) = self.ground.pieces.get(&hold.piece) else { return (hold, Vec::new()) };
        let turn = self.clues.moved(&hold.piece_from_bundle).turn_to(plot.grain);
        let turn = turn.filter(|turn| turn.abs() < SNAP_TURN_DEG.to_radians());
        let (mut hold, mut snaps) =
            (hold.turned(turn.unwrap_or(0.0), pivot), Vec::from_iter(turn.map(|_| Snap::Grain)));
        // A first edge turns it and draws it in. Another, at an angle to that, may still slide it along.
        let mut slide: Option<Vector2<f64>> = None;
        for _ in 0..2 {
            let Some(Pull { kind, middle, turn, along, gap }) = self.nearest_pull(plot, &hold, slide) else { break };
            let across = vector![-along.y, along.x];
            hold = match slide.replace(along) {
                None => hold.turned(turn, &middle).shifted(&(across * across.dot(&gap))),
                Some(free) => hold.shifted(&(free * across.dot(&gap) / across.dot(&free))),
            };
            snaps.push(Snap::Edge(kind));
        }
        (hold, snaps)
    }

    fn nearest_pull(&self, plot: &Plot, hold: &Hold, slide: Option<Vector2<f64>>) -> Option<Pull> {
        let pull = |(kind, line): &(MarkKind, Vec<Point2<f64>>)| {
            let middle = Point2::from(line.iter().map(|point| point.coords).sum::<Vector2<f64>>() / line.len() as f64);
            let (nearest, along) = nearest_edge(plot, *kind, &middle)?;
            let (turn, along) = (turn_between(&(line.last()? - line.first()?), &along), along.try_normalize(0.0)?);
            Some(Pull { kind: *kind, middle, turn, along, gap: nearest - middle })
        };
        let is_near = |pull: &Pull| {
            let is_new = slide.is_none_or(|free| free.perp(&pull.along).abs() > 0.5);
            is_new && pull.gap.norm() < SNAP_REACH_M && pull.turn.abs() < SNAP_TURN_DEG.to_radians()
        };
        let edges = self.clues.moved(&hold.piece_from_bundle).edges;
        edges.iter().filter_map(pull).filter(is_near).min_by(|a, b| a.gap.norm().total_cmp(&b.gap.norm()))
    }

    /// Each fragment goes on the piece that its own middle comes to, across seams. A new place is conjecture.
    pub fn lay(&self, snapshot: &Snapshot, hold: &Hold) -> Edit {
        let backs: Vec<_> = self.members.iter().map(|(_, way)| inverse(way)).collect();
        let covers = |at: &Point2<f64>| {
            self.regions.iter().zip(&backs).any(|(region, back)| region.contains(&back.transform_point(at)))
        };
        let ways = self.ground.spread((hold.piece, hold.piece_from_bundle), &Point2::origin(), covers);
        let mut edit = Edit::new(snapshot, format!("Lay {} on the garment", self.name(snapshot)));
        edit.rests_on_all::<Laying>();
        outfit::of(snapshot, self.rival).into_iter().for_each(|(id, _)| edit.rests_on(id));
        for (member, bundle_from_pixels) in &self.members {
            let pixel = member.shape.centre.xy();
            let (piece, way) =
                ways[self.ground.holding(&ways, &bundle_from_pixels.transform_point(&pixel)).unwrap_or(0)];
            let mut laying = Laying {
                reconstruction: self.rival,
                garment: self.garment,
                piece: piece.0,
                fragment: member.fragment(),
                frame: member.footing.basis.frame.clone(),
                pixel: pixel.into(),
                on_piece: [0.0; 2],
                turn_deg: 0.0,
                is_turned_over: false,
                standing: Standing::Conjectured,
                source: String::new(),
            };
            set_way(&mut laying, (piece, way * bundle_from_pixels));
            let old = super::of(snapshot, self.rival).find(|(_, old)| old.fragment == laying.fragment);
            if let Some((_, old)) = old.filter(|(_, old)| is_same_place(old, &laying)) {
                (laying.standing, laying.source) = (old.standing, old.source.clone());
            }
            edit.put_or_insert(old.map(|(id, _)| id), laying);
        }
        edit
    }

    /// The name of its one fragment, or a count of several.
    pub fn name(&self, snapshot: &Snapshot) -> String {
        match &self.members[..] {
            [(only, _)] => snapshot.get(only.fragment()).map(|fragment| fragment.name.clone()).unwrap_or_default(),
            several => wording::count(several.len(), "fragment"),
        }
    }
}

/// How a marked edge lies against the nearest edge of the piece.
struct Pull {
    kind: MarkKind,
    middle: Point2<f64>,
    turn: f64,
    along: Vector2<f64>,
    gap: Vector2<f64>,
}

fn is_same_place(old: &Laying, new: &Laying) -> bool {
    let setting = |laying: &Laying| (laying.garment, laying.piece, laying.is_turned_over);
    setting(old) == setting(new)
        && (Point2::from(old.on_piece) - Point2::from(new.on_piece)).norm() < SAME_PLACE_M
        && ((old.turn_deg - new.turn_deg + 180.0).rem_euclid(360.0) - 180.0).abs() < SAME_TURN_DEG
}

impl Hold {
    pub fn middle(&self) -> Point2<f64> {
        self.piece_from_bundle.transform_point(&Point2::origin())
    }

    pub fn shifted(self, by: &Vector2<f64>) -> Self {
        Self { piece_from_bundle: self.piece_from_bundle.append_translation(by), ..self }
    }

    /// Anticlockwise on the piece.
    pub fn turned(self, angle: f64, pivot: &Point2<f64>) -> Self {
        self.changed(&Matrix3::new_rotation(angle), pivot)
    }

    /// Left for right.
    pub fn turned_over(self) -> Self {
        self.changed(&Matrix3::new_nonuniform_scaling(&vector![-1.0, 1.0]), &self.middle())
    }

    fn changed(self, change: &Matrix3<f64>, pivot: &Point2<f64>) -> Self {
        let about = change.prepend_translation(&-pivot.coords).append_translation(&pivot.coords);
        Self { piece_from_bundle: about * self.piece_from_bundle, ..self }
    }
}
