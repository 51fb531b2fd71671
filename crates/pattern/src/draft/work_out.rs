//! From a completed file to a pattern: formulas become metres, and names become ids.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Isometry3, Point2, Vector3};

use super::DraftError;
use super::complete::{find_piece, only};
use super::entries::*;
use super::formula::{self, Names};
use crate::{Belt, BodyPlace, Curve, Edge, EdgeId, Evidence, FoldLine, Ids, Level, Pattern, Piece, PieceId, Pin};
use crate::{PinnedTo, Place, Pleat, Seam, SeamId, Side, Slit, Spot, Stretch};

/// A fault in words, which the caller says the place of.
type Worked<T> = Result<T, String>;

struct Sums<'a> {
    file: &'a File,
    names: Names<'a>,
}

pub(super) fn pattern_of(file: &File) -> Result<Pattern, DraftError> {
    let sums = Sums::new(file)?;
    let seam_name =
        |seam: &SeamEntry| if seam.name.is_empty() { seam.id.unwrap_or(0).to_string() } else { seam.name.clone() };
    Ok(Pattern {
        name: file.name.clone(),
        fabric: file.fabric.clone(),
        pieces: each("piece", &file.pieces, |piece| piece.name.clone(), |piece| sums.piece(piece))?,
        seams: each("seam", &file.seams, seam_name, |seam| sums.seam(seam))?,
        belts: each("belt", &file.belts, |belt| belt.name.clone(), |belt| sums.belt(belt))?,
        pins: each("pin", &file.pins, |pin| pin.name.clone(), |pin| sums.pin(pin))?,
        ids: Ids { last: file.last_id },
    })
}

fn each<E, T>(
    kind: &str,
    entries: &[E],
    name: impl Fn(&E) -> String,
    work: impl Fn(&E) -> Worked<T>,
) -> Result<Vec<T>, DraftError> {
    entries
        .iter()
        .map(|entry| work(entry).map_err(|why| DraftError::entry(format!("{kind} \"{}\"", name(entry)), why)))
        .collect()
}

impl<'a> Sums<'a> {
    fn new(file: &'a File) -> Result<Self, DraftError> {
        let mut sums = Self { file, names: Names::new() };
        let given = file.dimensions.iter().map(|dimension| (&dimension.name, Amount::Number(dimension.value)));
        for (name, amount) in given.chain(file.derived.iter().map(|entry| (&entry.name, entry.value.clone()))) {
            let fault = |why: &str| DraftError::entry(format!("dimension \"{name}\""), why);
            let value = sums.number(&amount).map_err(|why| fault(&why))?;
            if !formula::is_name(name) {
                return Err(fault("a name starts with a letter, has only letters, digits and _, and is not pi"));
            } else if !value.is_finite() {
                return Err(fault("its value is not a number"));
            } else if sums.names.insert(name, value).is_some() {
                return Err(fault("it is given twice"));
            }
        }
        Ok(sums)
    }

    fn number(&self, amount: &Amount) -> Worked<f64> {
        match amount {
            Amount::Number(number) => Ok(*number),
            Amount::Formula(text) => formula::evaluate(text, &self.names),
        }
    }

    fn length(&self, amount: &Amount) -> Worked<f64> {
        Ok(self.number(amount)? * self.file.unit.plain().metres())
    }

    fn angle(&self, amount: &Amount) -> Worked<f64> {
        Ok(self.number(amount)?.to_radians())
    }

    fn point(&self, [x, y]: &Pair) -> Worked<Point2<f64>> {
        Ok(Point2::new(self.length(x)?, self.length(y)?))
    }

    fn points(&self, pairs: &[Pair]) -> Worked<Vec<Point2<f64>>> {
        pairs.iter().map(|pair| self.point(pair)).collect()
    }

    fn triple(&self, [x, y, z]: &[Amount; 3], each: fn(&Self, &Amount) -> Worked<f64>) -> Worked<Vector3<f64>> {
        Ok(Vector3::new(each(self, x)?, each(self, y)?, each(self, z)?))
    }

    fn piece(&self, entry: &PieceEntry) -> Worked<Piece> {
        let mut folded = entry.outline.iter().filter(|edge| edge.on_fold).filter_map(|edge| edge.id.map(EdgeId));
        let on_fold = folded.next();
        if folded.next().is_some() || entry.holes.iter().flatten().chain(&entry.slits).any(|edge| edge.on_fold) {
            return Err("only one edge, of the outline, can be on the fold".to_owned());
        }
        let fold = |[start, end]: &[Pair; 2]| Ok(FoldLine { start: self.point(start)?, end: self.point(end)? });
        Ok(Piece {
            id: PieceId(entry.id.unwrap_or(0)),
            name: entry.name.clone(),
            outline: self.chain(&entry.outline)?,
            holes: entry.holes.iter().map(|hole| self.chain(hole)).collect::<Worked<_>>()?,
            slits: entry.slits.iter().map(|slit| self.slit(slit)).collect::<Worked<_>>()?,
            grain: entry.grain.as_ref().map_or(Ok(FRAC_PI_2), |grain| self.angle(grain))?,
            folds: entry.folds.iter().map(fold).collect::<Worked<_>>()?,
            on_fold,
            marks: entry.marks.iter().map(|mark| self.points(mark)).collect::<Worked<_>>()?,
            layer: entry.layer,
            fabric: entry.fabric.clone(),
            place: self.place(entry)?,
            evidence: Evidence { standing: entry.standing, source: entry.source.clone() },
            on_sheet: entry.on_sheet.as_ref().map(|shift| self.point(shift)).transpose()?.map(|shift| shift.coords),
        })
    }

    fn chain(&self, entries: &[EdgeEntry]) -> Worked<Vec<Edge>> {
        if entries.iter().any(|entry| entry.to.is_some() || entry.right_id.is_some()) {
            return Err("an edge ends where the next starts: only a slit has \"to\" and \"right_id\"".to_owned());
        }
        entries.iter().zip(entries.iter().cycle().skip(1)).map(|(entry, next)| self.edge(entry, &next.from)).collect()
    }

    fn slit(&self, entry: &EdgeEntry) -> Worked<Slit> {
        let end = entry.to.as_ref().ok_or("a slit needs a \"to\"")?;
        Ok(Slit { line: self.edge(entry, end)?, right_lip: EdgeId(entry.right_id.unwrap_or(0)) })
    }

    fn edge(&self, entry: &EdgeEntry, end: &Pair) -> Worked<Edge> {
        let curve = match (&self.points(&entry.controls)?[..], &entry.arc, &entry.through[..]) {
            ([], None, []) => Curve::Straight,
            (&[control], None, []) => Curve::Quadratic(control),
            (&[first, second], None, []) => Curve::Cubic(first, second),
            ([], Some(turn), []) => Curve::Arc(self.angle(turn)?),
            ([], None, points) => Curve::Through(self.points(points)?),
            _ => return Err("an edge takes one of \"controls\" (one or two), \"arc\" and \"through\"".to_owned()),
        };
        let id = EdgeId(entry.id.unwrap_or(0));
        Ok(Edge { id, name: entry.name.clone(), start: self.point(&entry.from)?, end: self.point(end)?, curve })
    }

    fn place(&self, entry: &PieceEntry) -> Worked<Place> {
        Ok(match (&entry.place, &entry.hint) {
            (None, None) => Place::None,
            (None, Some(hint)) => Place::Rigid(Isometry3::new(
                self.triple(&hint.shift, Self::length)?,
                self.triple(&hint.turn, Self::angle)?,
            )),
            (Some(place), None) => Place::Body(BodyPlace {
                site: place.on,
                anchor: place.anchor.as_ref().map(|anchor| self.point(anchor)).transpose()?,
                level: place.level.unwrap_or(BodyPlace::at(place.on).level),
                drop_m: self.length(&place.drop)?,
                round: self.angle(&place.round)?,
                tilt: self.angle(&place.tilt)?,
                turned_over: place.turned_over,
            }),
            (Some(_), Some(_)) => return Err("it can have a \"place\" or a \"hint\", not both".to_owned()),
        })
    }

    fn seam(&self, entry: &SeamEntry) -> Worked<Seam> {
        let pleat =
            |pleat: &PleatEntry| Ok(Pleat { at_m: self.length(&pleat.at)?, depth_m: self.length(&pleat.depth)? });
        let side = |side: usize| -> Worked<Side> {
            let stretches = entry.sides[side].iter().map(|stretch| self.stretch(stretch)).collect::<Worked<_>>()?;
            Ok(Side { stretches, pleats: entry.pleats[side].iter().map(pleat).collect::<Worked<_>>()? })
        };
        Ok(Seam {
            id: SeamId(entry.id.unwrap_or(0)),
            name: entry.name.clone(),
            sides: [side(0)?, side(1)?],
            gathered: entry.gathered,
            evidence: Evidence { standing: entry.standing, source: entry.source.clone() },
        })
    }

    fn stretch(&self, entry: &StretchEntry) -> Worked<Stretch> {
        let edge = match &entry.edge {
            Reference::Id(id) if entry.lip.is_none() => Some(*id),
            reference => match (find_edge(self.file, reference)?, entry.lip) {
                (EdgeEntry { right_id: None, id, .. }, None) => *id,
                (EdgeEntry { right_id: None, .. }, Some(_)) => return Err("only a slit has a \"lip\"".to_owned()),
                (slit, Some(lip)) => {
                    if lip == Lip::Left {
                        slit.id
                    } else {
                        slit.right_id
                    }
                }
                (slit, None) => return Err(format!("say which \"lip\" of \"{}\" is sewn: left or right", slit.name)),
            },
        };
        let to = entry.to.as_ref().map_or(Ok(1.0), |to| self.number(to))?;
        Ok(Stretch { edge: EdgeId(edge.unwrap_or(0)), from: self.number(&entry.from)?, to, mirrored: entry.mirrored })
    }

    fn belt(&self, entry: &BeltEntry) -> Worked<Belt> {
        let outermost = self.file.pieces.iter().map(|piece| piece.layer.saturating_add(1)).max().unwrap_or(0);
        Ok(Belt {
            name: entry.name.clone(),
            level: entry.level.unwrap_or(Level::Waist),
            drop_m: self.length(&entry.drop)?,
            length_m: entry.length.as_ref().map(|length| self.length(length)).transpose()?,
            width_m: self.length(&entry.width)?,
            layer: entry.layer.unwrap_or(outermost),
            fabric: entry.fabric.clone(),
            evidence: Evidence { standing: entry.standing, source: entry.source.clone() },
        })
    }

    fn pin(&self, entry: &PinEntry) -> Worked<Pin> {
        let spot = |piece: &Reference, at: &Pair| -> Worked<Spot> {
            Ok(Spot { piece: PieceId(find_piece(&self.file.pieces, piece)?.id.unwrap_or(0)), point: self.point(at)? })
        };
        let to = match (&entry.to_cloth, &entry.to_point) {
            (None, None) => PinnedTo::Body,
            (Some(other), None) => PinnedTo::Cloth(spot(&other.piece, &other.at)?),
            (None, Some(point)) => PinnedTo::Point(self.triple(point, Self::length)?.into()),
            (Some(_), Some(_)) => return Err("it can have \"to_cloth\" or \"to_point\", not both".to_owned()),
        };
        Ok(Pin { name: entry.name.clone(), spot: spot(&entry.piece, &entry.at)?, to })
    }
}

pub(super) fn find_edge<'a>(file: &'a File, reference: &Reference) -> Worked<&'a EdgeEntry> {
    let within = |piece: &'a PieceEntry| {
        let edges = piece.outline.iter().chain(piece.holes.iter().flatten()).chain(&piece.slits);
        edges.filter(move |edge| match reference {
            Reference::Id(id) => edge.id == Some(*id),
            Reference::Name(name) => {
                name.strip_prefix(&piece.name).and_then(|rest| rest.strip_prefix('/')) == Some(&edge.name)
            }
        })
    };
    only(file.pieces.iter().flat_map(within), "edge", reference)
}
