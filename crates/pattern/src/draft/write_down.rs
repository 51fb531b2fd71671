//! From a pattern to a file's entries, in plain numbers.

use std::f64::consts::FRAC_PI_2;

use nalgebra::Point2;

use super::complete::find_piece;
use super::entries::*;
use super::work_out::find_edge;
use crate::{Belt, BodyPlace, Curve, Edge, Pattern, Piece, PieceId, Pin, PinnedTo, Place, Seam, Slit, Stretch};

/// Replaces the pieces, seams, belts and pins of `file`, and leaves its dimensions.
pub(super) fn write_down(pattern: &Pattern, file: File) -> File {
    let pen = Pen { metres: file.unit.plain().metres(), pattern };
    let file = File {
        // Older versions of the program go on reading whatever needs nothing newer.
        version: if pattern.pieces.iter().any(|piece| piece.on_sheet.is_some()) { 2 } else { 1 },
        name: pattern.name.clone(),
        fabric: pattern.fabric.clone(),
        pieces: pattern.pieces.iter().map(|piece| pen.piece(piece)).collect(),
        belts: pattern.belts.iter().map(|belt| pen.belt(belt)).collect(),
        last_id: pattern.ids.last.max(file.last_id),
        ..file
    };
    File {
        seams: pattern.seams.iter().map(|seam| pen.seam(seam, &file)).collect(),
        pins: pattern.pins.iter().map(|pin| pen.pin(pin, &file)).collect(),
        ..file
    }
}

/// To nine decimal places, so that changing the unit does not leave 57.99999999999999 for a person to read.
pub(super) fn number(value: f64) -> Amount {
    let rounded = (value * 1e9).round() / 1e9 + 0.0;
    // JSON cannot hold what is not a number. As a formula it fails to work out, and the message says where it is.
    if rounded.is_finite() { Amount::Number(rounded) } else { Amount::Formula("0 / 0".to_owned()) }
}

fn angle(radians: f64) -> Amount {
    number(radians.to_degrees())
}

struct Pen<'a> {
    metres: f64,
    pattern: &'a Pattern,
}

impl Pen<'_> {
    fn length(&self, metres: f64) -> Amount {
        number(metres / self.metres)
    }

    fn point(&self, point: &Point2<f64>) -> Pair {
        [self.length(point.x), self.length(point.y)]
    }

    fn points(&self, points: &[Point2<f64>]) -> Vec<Pair> {
        points.iter().map(|point| self.point(point)).collect()
    }

    fn piece(&self, piece: &Piece) -> PieceEntry {
        let chain = |edges: &Vec<Edge>| -> Vec<_> {
            edges.iter().map(|edge| EdgeEntry { on_fold: piece.on_fold == Some(edge.id), ..self.edge(edge) }).collect()
        };
        let slit = |Slit { line, right_lip }: &Slit| EdgeEntry {
            to: Some(self.point(&line.end)),
            right_id: Some(right_lip.0),
            ..self.edge(line)
        };
        let (place, hint) = match piece.place {
            Place::None => (None, None),
            Place::Body(place) => (Some(self.place(&place)), None),
            Place::Rigid(pose) => {
                let (shift, turn): ([f64; 3], [f64; 3]) =
                    (pose.translation.vector.into(), pose.rotation.scaled_axis().into());
                (None, Some(HintEntry { shift: shift.map(|x| self.length(x)), turn: turn.map(angle) }))
            }
        };
        PieceEntry {
            name: piece.name.clone(),
            id: Some(piece.id.0),
            same_as: None,
            standing: piece.evidence.standing,
            source: piece.evidence.source.clone(),
            fabric: piece.fabric.clone(),
            layer: piece.layer,
            place,
            hint,
            grain: (piece.grain != FRAC_PI_2).then(|| angle(piece.grain)),
            outline: chain(&piece.outline),
            holes: piece.holes.iter().map(chain).collect(),
            slits: piece.slits.iter().map(slit).collect(),
            folds: piece.folds.iter().map(|fold| [self.point(&fold.start), self.point(&fold.end)]).collect(),
            marks: piece.marks.iter().map(|mark| self.points(mark)).collect(),
            on_sheet: piece.on_sheet.map(|shift| self.point(&shift.into())),
        }
    }

    fn edge(&self, edge: &Edge) -> EdgeEntry {
        let plain = EdgeEntry {
            from: self.point(&edge.start),
            name: edge.name.clone(),
            id: Some(edge.id.0),
            ..EdgeEntry::default()
        };
        match &edge.curve {
            Curve::Straight => plain,
            Curve::Quadratic(control) => EdgeEntry { controls: self.points(&[*control]), ..plain },
            Curve::Cubic(first, second) => EdgeEntry { controls: self.points(&[*first, *second]), ..plain },
            Curve::Arc(turn) => EdgeEntry { arc: Some(angle(*turn)), ..plain },
            Curve::Through(points) => EdgeEntry { through: self.points(points), ..plain },
        }
    }

    fn place(&self, place: &BodyPlace) -> PlaceEntry {
        PlaceEntry {
            on: place.site,
            anchor: place.anchor.map(|anchor| self.point(&anchor)),
            level: Some(place.level).filter(|level| *level != BodyPlace::at(place.site).level),
            drop: self.length(place.drop_m),
            round: angle(place.round),
            tilt: angle(place.tilt),
            turned_over: place.turned_over,
        }
    }

    fn seam(&self, seam: &Seam, file: &File) -> SeamEntry {
        let sides = seam.sides.each_ref();
        SeamEntry {
            name: seam.name.clone(),
            id: Some(seam.id.0),
            standing: seam.evidence.standing,
            source: seam.evidence.source.clone(),
            gathered: seam.gathered,
            sides: sides.map(|side| side.stretches.iter().map(|stretch| self.stretch(stretch, file)).collect()),
            pleats: sides.map(|side| {
                side.pleats
                    .iter()
                    .map(|p| PleatEntry { at: self.length(p.at_m), depth: self.length(p.depth_m) })
                    .collect()
            }),
        }
    }

    /// By name where that is unmistakable, since a person can read it.
    fn stretch(&self, stretch: &Stretch, file: &File) -> StretchEntry {
        let named =
            self.pattern.edge(stretch.edge).filter(|(_, edge)| !edge.name.is_empty()).and_then(|(piece, edge)| {
                let name = Reference::Name(format!("{}/{}", piece.name, edge.name));
                let lip = find_edge(file, &name)
                    .ok()?
                    .right_id
                    .map(|id| if id == stretch.edge.0 { Lip::Right } else { Lip::Left });
                Some((name, lip))
            });
        let (edge, lip) = named.unwrap_or((Reference::Id(stretch.edge.0), None));
        let to = (stretch.to != 1.0 || stretch.from != 0.0).then(|| number(stretch.to));
        StretchEntry { edge, lip, mirrored: stretch.mirrored, from: number(stretch.from), to }
    }

    fn belt(&self, belt: &Belt) -> BeltEntry {
        BeltEntry {
            name: belt.name.clone(),
            width: self.length(belt.width_m),
            length: belt.length_m.map(|length| self.length(length)),
            level: Some(belt.level),
            drop: self.length(belt.drop_m),
            layer: Some(belt.layer),
            fabric: belt.fabric.clone(),
            standing: belt.evidence.standing,
            source: belt.evidence.source.clone(),
        }
    }

    fn pin(&self, pin: &Pin, file: &File) -> PinEntry {
        let piece = |id: PieceId| {
            let name = self.pattern.piece(id).map(|piece| Reference::Name(piece.name.clone()));
            name.filter(|name| find_piece(&file.pieces, name).is_ok()).unwrap_or(Reference::Id(id.0))
        };
        let plain = PinEntry {
            name: pin.name.clone(),
            piece: piece(pin.spot.piece),
            at: self.point(&pin.spot.point),
            ..PinEntry::default()
        };
        match pin.to {
            PinnedTo::Body => plain,
            PinnedTo::Cloth(to) => {
                PinEntry { to_cloth: Some(SpotEntry { piece: piece(to.piece), at: self.point(&to.point) }), ..plain }
            }
            PinnedTo::Point(to) => PinEntry { to_point: Some([to.x, to.y, to.z].map(|x| self.length(x))), ..plain },
        }
    }
}
