//! Setting a gore, a sector of cloth that widens a hem, into a slit or a seam.

use nalgebra::{Point2, Vector2};

use super::{EditError, Edited};
use crate::check::on_any;
use crate::{Curve, Edge, EdgeId, Pattern, Piece, PieceId, SeamId, Side, Stretch};

impl Pattern {
    /// Sets a gore in at a share of an edge, and gives the new piece. A slit is filled, whatever its length. A seam is
    /// opened from its nearer end. Any other edge is first slit, square to itself. `width_m` is across the gore's hem.
    pub fn add_gore(&mut self, at: (EdgeId, f64), mirrored: bool, length_m: f64, width_m: f64) -> Edited<PieceId> {
        let (edge, share) = at;
        let host = self.edge(edge).ok_or(EditError::Gone)?.0.clone();
        let slit = host.slits.iter().find(|slit| slit.line.id == edge || slit.right_lip == edge);
        let lips = match (self.seam_at(edge, mirrored, share).map(|seam| seam.id), slit) {
            (Some(seam), _) => self.open_seam(seam, at, mirrored, length_m)?,
            (None, Some(slit)) => {
                let lip = |edge| Stretch { mirrored, ..Stretch::along(edge) };
                let opens_at_end = on_any(host.rims(), &slit.line.end);
                [slit.line.id, slit.right_lip].map(|id| if opens_at_end { lip(id).reversed() } else { lip(id) }.into())
            }
            (None, None) => self.slit_from_edge(&host, at, mirrored, length_m)?,
        };
        self.fill(&host, lips, width_m)
    }

    /// Gives what is no longer sewn, from the seam's end inwards.
    fn open_seam(
        &mut self,
        id: SeamId,
        (edge, share): (EdgeId, f64),
        mirrored: bool,
        length_m: f64,
    ) -> Edited<[Side; 2]> {
        let sides = self.unpleated(id)?;
        let is_nearer_end = |side: &Side| {
            let index = side.stretches.iter().position(|stretch| stretch.holds(edge, mirrored, share))?;
            let last = Stretch { to: share, ..side.stretches[index] };
            let before: f64 = side.stretches[..index].iter().chain([&last]).map(|one| self.length_of(one)).sum();
            Some(before > self.sewn_length(side) / 2.0)
        };
        let from_end = sides.iter().find_map(is_nearer_end).unwrap_or(false);
        let sides = if from_end { sides.map(|side| self.reversed(&side)) } else { sides };
        let rest = sides.each_ref().map(|side| self.part_of(side, length_m, f64::MAX));
        if rest.iter().any(|side| side.stretches.is_empty()) {
            self.unpick(id)?;
        } else {
            self.resew(id, rest)?;
        }
        Ok(sides.map(|side| self.part_of(&side, 0.0, length_m)))
    }

    fn slit_from_edge(
        &mut self,
        host: &Piece,
        (edge, share): (EdgeId, f64),
        mirrored: bool,
        length_m: f64,
    ) -> Edited<[Side; 2]> {
        let track = self.find(edge)?.1.track();
        let way = track.heading(share) * if self.has_cloth_on_left(&Stretch::along(edge)) { 1.0 } else { -1.0 };
        let line = [track.at(share), track.at(share) + Vector2::new(-way.y, way.x) * length_m];
        let line = if mirrored { line.map(|point| host.across_fold(point)) } else { line };
        self.piece_mut(host.id)?.doubt();
        match self.slit_along(host.id, &line)?[..] {
            [lips] if host.whole().covers(&line[1]) => Ok(lips.map(|lip| Stretch::along(lip).into())),
            _ => Err(EditError::Refused("there is no room for so long a gore there")),
        }
    }

    /// Both lips run from the hem to the point.
    fn fill(&mut self, host: &Piece, mut lips: [Side; 2], width_m: f64) -> Edited<PieceId> {
        let length = (self.sewn_length(&lips[0]) + self.sewn_length(&lips[1])) / 2.0;
        if !(width_m > 0.0 && width_m < 2.0 * length) {
            return Err(EditError::Refused("a gore's width must be more than nothing, and less than twice its length"));
        }
        let half_turn = (width_m / 2.0 / length).asin();
        let [left, right] = [-0.5, 0.5].map(|side| Point2::new(side * width_m, -length * half_turn.cos()));
        let edges = [
            ("hem", left, right, Curve::Arc(2.0 * half_turn)),
            ("right", right, Point2::origin(), Curve::Straight),
            ("left", Point2::origin(), left, Curve::Straight),
        ];
        let id = self.ids.piece();
        let outline = edges.map(|(name, start, end, curve)| Edge {
            name: name.into(),
            ..Edge::new(self.ids.edge(), start, end, curve)
        });
        if !self.hand_of(&lips[0]) {
            lips.reverse();
        }
        let [on_left, on_right] = lips;
        self.sew(on_left, Stretch::against(outline[2].id));
        self.sew(on_right, Stretch::along(outline[1].id));
        let gore = Piece::new(id, &self.unused_name("gore"), outline.into());
        self.pieces.push(Piece { layer: host.layer, fabric: host.fabric.clone(), ..gore });
        Ok(id)
    }
}
