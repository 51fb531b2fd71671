//! Copies and mirror images.

use std::collections::HashMap;
use std::f64::consts::PI;

use nalgebra::Point2;

use super::{EditError, Edited};
use crate::{BodyPlace, Curve, EdgeId, Evidence, Pattern, Piece, PieceId, Place, Seam, Site, Standing};

impl Pattern {
    /// A second piece of the same shape, with the seams that join the first to itself. The copy of a front goes behind,
    /// and that of a left sleeve on the right, if nothing is there yet.
    pub fn duplicate(&mut self, id: PieceId) -> Edited<PieceId> {
        self.copy(id, false)
    }

    /// As [`Self::duplicate`], with left and right exchanged.
    pub fn mirrored_copy(&mut self, id: PieceId) -> Edited<PieceId> {
        self.copy(id, true)
    }

    /// Makes the piece a half, which opens out about this edge and stays symmetrical.
    pub fn mirror_about(&mut self, id: EdgeId) -> Edited {
        let (piece, edge) = self.find(id)?;
        if self.seams.iter().flat_map(Seam::stretches).any(|stretch| stretch.edge == id) {
            return Err(EditError::Refused("that edge is sewn: unpick its seam first"));
        }
        let piece = self.piece_mut(piece)?;
        if piece.on_fold.is_some() {
            return Err(EditError::Refused("the piece is mirrored already: make its halves independent first"));
        } else if edge.curve != Curve::Straight || !piece.outline.contains(&edge) {
            return Err(EditError::Refused("a piece is mirrored about a straight edge of its outline"));
        }
        piece.on_fold = Some(id);
        piece.doubt();
        Ok(())
    }

    fn copy(&mut self, id: PieceId, is_mirrored: bool) -> Edited<PieceId> {
        let original = self.piece_mut(id)?.clone();
        let heirs: HashMap<_, _> = original.edges().map(|(edge, _)| (edge, self.ids.edge())).collect();
        let mut copy = Piece {
            id: self.ids.piece(),
            name: self.unused_name(&other_hand(&original.name)),
            place: self.place_opposite(&original),
            evidence: copied(&original.evidence, &original.name),
            on_fold: original.on_fold.and_then(|fold| heirs.get(&fold).copied()),
            on_sheet: None,
            ..original
        };
        copy.lines_mut().for_each(|line| line.id = heirs[&line.id]);
        copy.slits.iter_mut().for_each(|slit| slit.right_lip = heirs[&slit.right_lip]);
        if is_mirrored {
            copy.mirror();
        }
        let own = self.seams.iter().filter(|seam| seam.stretches().all(|stretch| heirs.contains_key(&stretch.edge)));
        for mut seam in own.cloned().collect::<Vec<_>>() {
            seam.stretches_mut().for_each(|stretch| stretch.edge = heirs[&stretch.edge]);
            let (name, evidence) = (other_hand(&seam.name), copied(&seam.evidence, &seam.label()));
            self.seams.push(Seam { id: self.ids.seam(), name, evidence, ..seam });
        }
        Ok(self.pieces.push_mut(copy).id)
    }

    fn place_opposite(&self, piece: &Piece) -> Place {
        let Place::Body(place) = piece.place else { return Place::None };
        let pairs = [[Site::Front, Site::Back], [Site::LeftArm, Site::RightArm], [Site::LeftLeg, Site::RightLeg]];
        let pair = pairs.into_iter().find(|pair| pair.contains(&place.site));
        let is_taken = |site: &Site| {
            let on_layer = self.pieces.iter().filter(|other| other.layer == piece.layer);
            on_layer.into_iter().any(|other| matches!(other.place, Place::Body(other) if other.site == *site))
        };
        let free = pair.into_iter().flatten().find(|site| !is_taken(site));
        free.map_or(Place::None, |site| Place::Body(BodyPlace { site, ..place }))
    }
}

impl Piece {
    fn mirror(&mut self) {
        let flip = |point: Point2<f64>| Point2::new(-point.x, point.y);
        self.lines_mut().for_each(|line| *line = line.mapped(flip));
        self.slits.iter_mut().for_each(|slit| std::mem::swap(&mut slit.line.id, &mut slit.right_lip));
        self.map_drawing(flip);
        self.grain = PI - self.grain;
        if let Place::Body(place) = &mut self.place {
            (place.round, place.tilt) = (-place.round, -place.tilt);
        }
    }
}

/// That a thing survives does not mean that its fellow does.
fn copied(evidence: &Evidence, original: &str) -> Evidence {
    match evidence.standing {
        Standing::Surviving => Evidence { standing: Standing::Inferred, source: format!("copied from {original}") },
        _ => evidence.clone(),
    }
}

/// "left sleeve" gives "right sleeve", and "front" gives "back".
fn other_hand(name: &str) -> String {
    let pairs = [["left", "right"], ["front", "back"]];
    let pair = pairs.into_iter().find(|pair| name.split(' ').any(|word| pair.contains(&word))).unwrap_or_default();
    let exchanged =
        name.split(' ').map(|word| pair.iter().position(|one| *one == word).map_or(word, |at| pair[1 - at]));
    exchanged.collect::<Vec<_>>().join(" ")
}
