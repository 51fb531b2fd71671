//! Whether a pattern can be cut and sewn.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use nalgebra::Point2;
use selvedge_geometry::polygon::{self, encloses, signed_area};

use crate::crossing::first_crossing;
use crate::edge::polygon_of;
use crate::{Belt, Curve, Edge, EdgeId, Pattern, PatternError, Piece, PieceFault, PinnedTo, Place, Seam, SeamFault};
use crate::{Side, Spot};

/// Points nearer than this are the same point. It is well under the width of a thread.
pub(crate) const TOUCH_M: f64 = 5e-5;
/// From a scrap to a toga, with room to spare. Anything else is a mistaken unit.
const PIECE_SIZES_M: RangeInclusive<f64> = 0.002..=20.0;
/// The fullest cartridge pleating takes up about six times its length.
const FULLEST_GATHER: f64 = 10.0;
const TRIALS_ALONG_A_SLIT: usize = 64;
/// A tailor eases in this much without calling it a gather.
const EASE: f64 = 1.1;

impl Pattern {
    /// The first fault that stops the pattern from being sewn.
    pub fn validate(&self) -> Result<(), PatternError> {
        if self.pieces.is_empty() {
            return Err(PatternError::Empty);
        }
        self.check_ids()?;
        self.pieces.iter().try_for_each(Piece::validate)?;
        for seam in &self.seams {
            self.check_seam(seam).map_err(|fault| PatternError::Seam { label: seam.label(), fault })?;
        }
        if let Some(belt) = self.belts.iter().find(|belt| !is_wearable(belt)) {
            return Err(PatternError::Belt(belt.name.clone()));
        }
        let whole = self.opened_out();
        whole
            .pieces
            .iter()
            .zip(&self.pieces)
            .filter(|(_, half)| half.on_fold.is_some())
            .try_for_each(|(piece, _)| piece.validate())?;
        whole.check_nothing_is_sewn_twice()?;
        whole.check_pins()
    }

    /// What can be sewn, but may not be meant.
    pub fn warnings(&self) -> Vec<String> {
        let uneven = self.seams.iter().filter(|seam| self.is_uneven(seam)).filter_map(|seam| {
            let [a, b] = seam.sides.each_ref().map(|side| 100.0 * self.sewn_length(side));
            (a.max(b) > EASE * a.min(b)).then(|| {
                format!("{}: its sides are {a:.1} and {b:.1} cm long, so the longer is gathered", seam.label())
            })
        });
        uneven.collect()
    }

    fn check_ids(&self) -> Result<(), PatternError> {
        let of_pieces = self.pieces.iter().flat_map(|piece| piece.edges().map(|(id, _)| id.0).chain([piece.id.0]));
        let mut seen = HashSet::new();
        let reused = of_pieces.chain(self.seams.iter().map(|seam| seam.id.0)).find(|&id| !seen.insert(id));
        reused.map_or(Ok(()), |id| Err(PatternError::IdReused(id)))
    }

    fn check_seam(&self, seam: &Seam) -> Result<(), SeamFault> {
        for stretch in seam.stretches() {
            let (piece, _) = self.edge(stretch.edge).ok_or(SeamFault::MissingEdge(stretch.edge.0))?;
            let within = [stretch.from, stretch.to].iter().all(|share| (0.0..=1.0).contains(share));
            if !within || stretch.from == stretch.to {
                return Err(SeamFault::BadStretch(self.edge_label(stretch.edge)));
            } else if stretch.mirrored && piece.on_fold.is_none() {
                return Err(SeamFault::NoMirror(self.edge_label(stretch.edge)));
            } else if piece.on_fold == Some(stretch.edge) {
                return Err(SeamFault::OnFold(self.edge_label(stretch.edge)));
            }
        }
        if seam.sides.iter().any(|side| side.stretches.is_empty()) {
            return Err(SeamFault::EmptySide);
        }
        let [a, b] = seam.sides.each_ref().map(|side| self.sewn_length(side));
        if !(pleats_fit(&seam.sides[0], a) && pleats_fit(&seam.sides[1], b)) {
            return Err(SeamFault::Pleats);
        }
        if a.max(b) > FULLEST_GATHER * a.min(b) { Err(SeamFault::Unlike(100.0 * a, 100.0 * b)) } else { Ok(()) }
    }

    fn check_nothing_is_sewn_twice(&self) -> Result<(), PatternError> {
        let mut sewn: HashMap<EdgeId, Vec<(f64, f64, &Seam)>> = HashMap::new();
        for (seam, stretch) in self.seams.iter().flat_map(|seam| seam.stretches().map(move |s| (seam, s))) {
            let (low, high) = (stretch.from.min(stretch.to), stretch.from.max(stretch.to));
            let earlier = sewn.entry(stretch.edge).or_default();
            if let Some((.., other)) = earlier.iter().find(|(from, to, _)| high.min(*to) - low.max(*from) > 1e-6) {
                let fault = SeamFault::SewnTwice { edge: self.edge_label(stretch.edge), other: other.label() };
                return Err(PatternError::Seam { label: seam.label(), fault });
            }
            earlier.push((low, high, seam));
        }
        Ok(())
    }

    fn check_pins(&self) -> Result<(), PatternError> {
        let on_cloth = |spot: Spot| {
            self.piece(spot.piece).is_some_and(|p| p.covers(&spot.point) || on_any(p.lines(), &spot.point))
        };
        let nowhere = |to| matches!(to, PinnedTo::Point(point) if !point.iter().all(|x| x.is_finite()));
        let loose = self.pins.iter().find(|pin| !pin.spots().all(on_cloth) || nowhere(pin.to));
        loose.map_or(Ok(()), |pin| Err(PatternError::Pin(pin.name.clone())))
    }

    fn edge_label(&self, id: EdgeId) -> String {
        match self.edge(id) {
            Some((piece, edge)) if !edge.name.is_empty() => format!("edge \"{}\" of \"{}\"", edge.name, piece.name),
            Some((piece, _)) => format!("edge {} of \"{}\"", id.0, piece.name),
            None => format!("edge {}", id.0),
        }
    }
}

fn is_wearable(belt: &Belt) -> bool {
    let sizes = belt.length_m.into_iter().chain([belt.width_m]);
    belt.drop_m.is_finite() && sizes.into_iter().all(|size| (0.001..=20.0).contains(&size))
}

/// A pleat lies on the cloth before its first fold and under the cloth after its second, so both must be there.
fn pleats_fit(side: &Side, sewn_length: f64) -> bool {
    let (mut free_from, mut taken_up) = (0.0, 0.0);
    side.pleats.iter().all(|pleat| {
        let fits = pleat.depth_m > TOUCH_M
            && pleat.at_m - pleat.depth_m > free_from - TOUCH_M
            && pleat.at_m - taken_up < sewn_length + TOUCH_M;
        (free_from, taken_up) = (pleat.at_m + 2.0 * pleat.depth_m, taken_up + 2.0 * pleat.depth_m);
        fits
    })
}

pub(crate) fn on_any<'a>(mut edges: impl Iterator<Item = &'a Edge>, point: &Point2<f64>) -> bool {
    edges.any(|edge| edge.track().nearest(point).1 <= TOUCH_M)
}

impl Piece {
    /// The first fault that stops the piece from being cut.
    pub fn validate(&self) -> Result<(), PatternError> {
        self.check_numbers()
            .and_then(|()| self.check_lines())
            .and_then(|()| self.check_cuts())
            .map_err(|fault| self.error(fault))
    }

    pub(crate) fn error(&self, fault: PieceFault) -> PatternError {
        PatternError::Piece { name: self.name.clone(), fault }
    }

    fn check_numbers(&self) -> Result<(), PieceFault> {
        let mut numbers = vec![self.grain];
        numbers.extend(self.edges().map(|(_, edge)| edge.length()));
        let drawn =
            self.marks.iter().flatten().copied().chain(self.folds.iter().flat_map(|fold| [fold.start, fold.end]));
        numbers.extend(drawn.map(|point| point.x + point.y));
        match self.place {
            Place::None => {}
            Place::Rigid(pose) => numbers.extend(pose.to_homogeneous().iter()),
            Place::Body(at) => numbers.extend([at.drop_m, at.round, at.tilt, at.anchor.map_or(0.0, |p| p.x + p.y)]),
        }
        if numbers.iter().all(|number| number.is_finite()) { Ok(()) } else { Err(PieceFault::NotANumber) }
    }

    fn check_lines(&self) -> Result<(), PieceFault> {
        if let Some((_, edge)) =
            self.edges().find(|(_, edge)| matches!(edge.curve, Curve::Arc(turn) if turn.abs() >= TAU))
        {
            return Err(PieceFault::FullTurn(edge.start));
        }
        let [low, high] = self.bounds();
        if !self.outline.is_empty() && !PIECE_SIZES_M.contains(&(high - low).max()) {
            return Err(PieceFault::Size((high - low).max()));
        }
        if let Some((_, edge)) = self.edges().find(|(_, edge)| edge.length() < TOUCH_M / 10.0) {
            return Err(PieceFault::NoLength(edge.start));
        }
        let chains = || [&self.outline].into_iter().chain(&self.holes);
        for (edge, next) in chains().flat_map(|chain| chain.iter().zip(chain.iter().cycle().skip(1))) {
            if (next.start - edge.end).norm() > TOUCH_M {
                return Err(PieceFault::Open { at: edge.end, gap_mm: 1000.0 * (next.start - edge.end).norm() });
            }
        }
        let polygons: Vec<_> = chains().map(|chain| polygon_of(chain)).collect();
        let mut lines: Vec<_> = polygons.iter().flat_map(|polygon| polygon::sides(polygon)).collect();
        for slit in &self.slits {
            lines.extend(slit.line.track().points().array_windows());
        }
        if let Some(point) = first_crossing(lines, TOUCH_M / 10.0) {
            return Err(PieceFault::Crossing(point));
        }
        if polygons.iter().any(|polygon| signed_area(polygon).abs() < TOUCH_M * TOUCH_M) {
            return Err(PieceFault::NoArea);
        }
        let is_fold = |id| self.outline.iter().any(|edge| edge.id == id && edge.curve == Curve::Straight);
        if self.on_fold.is_none_or(is_fold) { Ok(()) } else { Err(PieceFault::Fold) }
    }

    fn check_cuts(&self) -> Result<(), PieceFault> {
        let (outline, holes) =
            (self.outline_points(), self.holes.iter().map(|hole| polygon_of(hole)).collect::<Vec<_>>());
        for (index, hole) in holes.iter().enumerate() {
            let in_another = holes.iter().enumerate().any(|(other, round)| other != index && encloses(round, &hole[0]));
            if in_another || !encloses(&outline, &hole[0]) {
                return Err(PieceFault::CutOutside(hole[0]));
            }
        }
        // Slits may meet the fold or lie along it, so a half is judged once it is opened out.
        for (index, slit) in self.slits.iter().enumerate().filter(|_| self.on_fold.is_none()) {
            let others = || self.rims().chain(self.slits[..index].iter().map(|earlier| &earlier.line));
            let track = slit.line.track();
            // A slit that leaves the cloth exactly through a corner crosses no line, so it is tried all along.
            let along = (0..TRIALS_ALONG_A_SLIT).map(|step| track.at((step as f64 + 0.5) / TRIALS_ALONG_A_SLIT as f64));
            let is_bare =
                |point: &Point2<f64>| !encloses(&outline, point) || holes.iter().any(|hole| encloses(hole, point));
            let middle = track.at(0.5);
            if let Some(point) =
                [middle].into_iter().chain(along).find(is_bare).or(on_any(others(), &middle).then_some(middle))
            {
                return Err(PieceFault::CutOutside(point));
            } else if on_any(others(), &slit.line.start) && on_any(others(), &slit.line.end) {
                return Err(PieceFault::CutThrough(middle));
            }
        }
        Ok(())
    }
}
