//! Making, turning and judging seams.

use super::{EditError, Edited};
use crate::{Pattern, Place, Seam, SeamId, Side, Site};

/// Sides are said to differ when they do by more than both this length and this share of the longer.
const UNEVEN_M: f64 = 0.005;
const UNEVEN: f64 = 0.02;

impl Pattern {
    /// Sews two sides [as they should be joined](Self::as_joined).
    pub fn join(&mut self, one: &Side, other: &Side) -> SeamId {
        let [one, other] = self.as_joined(one, other);
        self.sew(one, other).id
    }

    /// Two sides, in the directions that leave both pieces with their right sides out. The same side twice is folded
    /// in half.
    pub fn as_joined(&self, one: &Side, other: &Side) -> [Side; 2] {
        let length = self.sewn_length(one);
        let (one, other) = match one == other {
            true => (self.part_of(one, 0.0, length / 2.0), self.part_of(one, length / 2.0, length)),
            false => (one.clone(), other.clone()),
        };
        let other = if self.hand_of(&one) == self.hand_of(&other) { self.reversed(&other) } else { other };
        [one, other]
    }

    /// Its own name, or else those of the pieces that it joins.
    pub fn name_of(&self, seam: &Seam) -> String {
        let piece = |side: &Side| Some(&self.edge(side.stretches.first()?.edge)?.0.name);
        match seam.sides.each_ref().map(piece) {
            [Some(one), Some(other)] if seam.name.is_empty() && one == other => format!("{one} to itself"),
            [Some(one), Some(other)] if seam.name.is_empty() => format!("{one} to {other}"),
            _ => seam.name.clone(),
        }
    }

    pub fn seam_mut(&mut self, id: SeamId) -> Edited<&mut Seam> {
        self.seams.iter_mut().find(|seam| seam.id == id).ok_or(EditError::Gone)
    }

    pub fn unpick(&mut self, id: SeamId) -> Edited {
        self.seam_mut(id)?;
        self.seams.retain(|seam| seam.id != id);
        Ok(())
    }

    /// Sews the second side from its other end.
    pub fn reverse_seam(&mut self, id: SeamId) -> Edited {
        let [one, other] = &self.seam(id).ok_or(EditError::Gone)?.sides;
        self.resew(id, [one.clone(), self.reversed(other)])
    }

    /// Leaves the end of the longer side unsewn, so that nothing is gathered.
    pub fn even_out(&mut self, id: SeamId) -> Edited {
        let sides = self.unpleated(id)?;
        let shorter = self.sewn_length(&sides[0]).min(self.sewn_length(&sides[1]));
        let sides = sides.map(|side| self.part_of(&side, 0.0, shorter));
        self.resew(id, sides)
    }

    pub(super) fn resew(&mut self, id: SeamId, sides: [Side; 2]) -> Edited {
        let seam = self.seam_mut(id)?;
        if seam.sides != sides {
            seam.sides = sides;
            seam.evidence.doubt("resewn");
        }
        Ok(())
    }

    /// Whether its sides differ in length, and it is not said to be gathered.
    pub fn is_uneven(&self, seam: &Seam) -> bool {
        let [one, other] = seam.sides.each_ref().map(|side| self.sewn_length(side));
        !seam.gathered && (one - other).abs() > UNEVEN_M.max(UNEVEN * one.max(other))
    }

    /// Whether it would bring one piece's right side against the other's wrong side. Pieces without a place on the
    /// body can turn over as they need.
    pub fn is_twisted(&self, seam: &Seam) -> bool {
        let is_placed = |side: &Side| matches!(self.place_of(side), Some(Place::Body(_)));
        seam.sides.iter().all(is_placed) && self.hand_of(&seam.sides[0]) == self.hand_of(&seam.sides[1])
    }

    /// Whether it joins a front and a back at edges that are on opposite sides of the wearer, as happens when the back
    /// is thought of as seen from the front.
    pub fn crosses_the_body(&self, seam: &Seam) -> bool {
        let towards_left = |side: &Side| {
            let stretch = side.stretches.first()?;
            let (piece, edge) = self.edge(stretch.edge)?;
            let Place::Body(place) = piece.place else { return None };
            let point = edge.track().at((stretch.from + stretch.to) / 2.0);
            let point = if stretch.mirrored { piece.across_fold(point) } else { point };
            let [low, high] = piece.whole().bounds();
            let aside = (point.x - piece.anchor()?.x) / (high.x - low.x);
            let is_plain = matches!(place.site, Site::Front | Site::Back) && place.tilt == 0.0 && aside.abs() > 0.2;
            is_plain.then_some((place.site, (aside > 0.0) ^ place.turned_over ^ (place.site == Site::Back)))
        };
        let is_alone = |site: Site| {
            self.pieces.iter().filter(|piece| matches!(piece.place, Place::Body(at) if at.site == site)).count() == 1
        };
        let ends = towards_left(&seam.sides[0]).zip(towards_left(&seam.sides[1]));
        ends.is_some_and(|(one, other)| one.0 != other.0 && one.1 != other.1)
            && is_alone(Site::Front)
            && is_alone(Site::Back)
    }

    pub(super) fn unpleated(&self, id: SeamId) -> Edited<[Side; 2]> {
        let sides = self.seam(id).ok_or(EditError::Gone)?.sides.clone();
        let is_plain = sides.iter().all(|side| side.pleats.is_empty());
        if is_plain { Ok(sides) } else { Err(EditError::Refused("that seam has pleats in it")) }
    }

    fn place_of(&self, side: &Side) -> Option<Place> {
        Some(self.edge(side.stretches.first()?.edge)?.0.place)
    }

    /// Whether the cloth is on the needle's left, seen from outside the garment.
    pub(super) fn hand_of(&self, side: &Side) -> bool {
        let is_turned = matches!(self.place_of(side), Some(Place::Body(place)) if place.turned_over);
        side.stretches.first().is_some_and(|stretch| self.has_cloth_on_left(stretch)) ^ is_turned
    }
}
