//! A fragment and all that is joined to it, in hand to be laid on a garment.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use nalgebra::{Matrix3, Point2, vector};
use selvedge_project::records::{Form, Fragment, Laying, Reconstruction, Standing};
use selvedge_project::{Edit, Id, Snapshot};

use super::clues::Clues;
use super::fit::inverse;
use super::ground::Ground;
use super::hold::Hold;
use super::laid::set_way;
use super::region::{Region, bounds_of};
use crate::table::{Piece, Stock, Table, arrangement_for};
use crate::{Footprint, Result, Work, WorkError, outfit, weave, wording};

/// Whoever vouched for a place has not vouched for one that is further from it than these.
const SAME_PLACE_M: f64 = 0.02;
const SAME_TURN_DEG: f64 = 5.0;

/// Its frame is in metres, with y up, and its origin at its middle. The fragments lie in it as they do on the table.
pub struct Bundle {
    pub rival: Id<Reconstruction>,
    pub garment: usize,
    /// Each with the matrix from its pixels to the bundle's frame.
    pub members: Vec<(Arc<Piece>, Matrix3<f64>)>,
    /// From its middle to the farthest of its cloth.
    pub radius_m: f64,
    regions: Vec<Region>,
    pub(super) clues: Clues,
    pub(super) ground: Arc<Ground>,
}

impl Footprint for Bundle {
    fn bytes(&self) -> usize {
        self.regions.iter().map(|region| 60 * region.edges.len()).sum()
    }
}

/// The flat fragments, joined as the reconstruction has them or else as the find does.
pub fn table_of(work: &Work, rival: impl Into<Option<Id<Reconstruction>>>) -> Result<Table> {
    Ok(Table::new(&work.snapshot, &Stock::of(work)?, arrangement_for(&work.snapshot, rival.into()), Form::Flat))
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
        let outline: Vec<_> = outline.collect();
        let [low, high] = bounds_of(&outline);
        let middle = nalgebra::center(&low, &high);
        let radius_m = outline.iter().map(|at| (at - middle).norm()).fold(0.0, f64::max);
        members.iter_mut().for_each(|(_, way)| way.append_translation_mut(&-middle.coords));

        let readings = weave::readings(&work.snapshot, |id| members.iter().any(|(piece, _)| piece.fragment() == id));
        let mut clues = Clues::default();
        for (piece, way) in &members {
            let own = Clues::of(work, piece, readings.get(&piece.fragment()).map_or(&[], Vec::as_slice))?.moved(way);
            clues.threads.extend(own.threads);
            clues.edges.extend(own.edges);
        }
        let regions = members.iter().map(|(piece, _)| Region::new(&piece.shape.rings)).collect();
        Ok(Self { rival, garment, members, radius_m, regions, clues, ground })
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

    /// The way that its warp runs, anticlockwise from the x axis, and whether that is known to be the warp. If not, it
    /// is the more upright system of threads. `None` where nothing shows how they run.
    pub(crate) fn grain(&self) -> Option<(f64, bool)> {
        Some((FRAC_PI_2 - self.clues.turn_to(FRAC_PI_2)?, self.clues.is_warp_known()))
    }

    pub fn fragments(&self) -> Vec<Id<Fragment>> {
        self.members.iter().map(|(piece, _)| piece.fragment()).collect()
    }

    /// The name of its one fragment, or a count of several.
    pub fn name(&self, snapshot: &Snapshot) -> String {
        match &self.members[..] {
            [(only, _)] => snapshot.get(only.fragment()).map(|fragment| fragment.name.clone()).unwrap_or_default(),
            several => wording::count(several.len(), "fragment"),
        }
    }
}

fn is_same_place(old: &Laying, new: &Laying) -> bool {
    let setting = |laying: &Laying| (laying.garment, laying.piece, laying.is_turned_over);
    setting(old) == setting(new)
        && (Point2::from(old.on_piece) - Point2::from(new.on_piece)).norm() < SAME_PLACE_M
        && ((old.turn_deg - new.turn_deg + 180.0).rem_euclid(360.0) - 180.0).abs() < SAME_TURN_DEG
}
