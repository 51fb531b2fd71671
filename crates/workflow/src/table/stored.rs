//! Poses and joins, to and from the project's records.

use nalgebra::{Point3, Quaternion, UnitQuaternion, Vector3};
use selvedge_assemble::Spot;
use selvedge_project::Id;
use selvedge_project::records::{self, Footing, JoinStanding, Place};

use super::reasons::{CUES, cue_name};
use super::{Cue, InLine, Join, Pose, Recorded, Table};

/// Two fragments' scales may drift apart by this much, and a join between them still hold.
const SCALE_TOLERANCE: f64 = 0.02;

pub(super) fn record_of(pose: &Pose) -> records::Pose {
    records::Pose { turn: pose.rotation.coords.into(), shift: pose.translation.vector.into() }
}

/// `zoom` is how much the table's lengths have grown since it was recorded.
pub(super) fn pose_of(record: &records::Pose, zoom: f64) -> Pose {
    let turn = UnitQuaternion::try_new(Quaternion::from(record.turn), 0.0).unwrap_or_default();
    Pose::from_parts((Vector3::from(record.shift) * zoom).into(), turn)
}

/// A change of scale too slight to end its joins must not move the piece away from them.
pub(super) fn place_of(place: &Place, size: f64) -> Pose {
    let zoom = size / place.size;
    pose_of(&place.table_from_piece, if (zoom - 1.0).abs() < SCALE_TOLERANCE { 1.0 } else { zoom })
}

/// `None` where it no longer speaks of these pieces.
pub(super) fn recorded(table: &Table, id: Id<records::Join>, record: &records::Join) -> Option<Recorded> {
    let find = |then: &Footing| {
        let at = table.index_of(then.fragment)?;
        let now = &table.items[at].piece.footing;
        (now.basis.frame == then.basis.frame).then(|| (at, now.size / then.size, now.basis == then.basis))
    };
    let ((a, zoom, is_a_current), (b, other_zoom, is_b_current)) = (find(&record.a)?, find(&record.b)?);
    let cue = |(name, strength): &(String, f32)| {
        Some(Cue { kind: CUES.into_iter().find(|&kind| cue_name(kind) == name)?, strength: *strength })
    };
    let spot = |&[x, y, z, across_x, across_y, across_z]: &[f64; 6]| Spot {
        place: Point3::new(x, y, z) * zoom,
        normal: Vector3::new(across_x, across_y, across_z),
    };
    let (cues, seam) = (record.cues.iter().filter_map(cue).collect(), record.seam.iter().map(spot).collect());
    let join = Join {
        a,
        b,
        a_from_b: pose_of(&record.a_from_b, zoom),
        probability: record.probability.unwrap_or(1.0),
        cues,
        seam,
    };
    let (is_scored, is_current) = (record.probability.is_some(), is_a_current && is_b_current);
    ((other_zoom / zoom - 1.0).abs() < SCALE_TOLERANCE).then_some(Recorded {
        id,
        standing: record.standing,
        join,
        is_scored,
        is_current,
    })
}

pub(super) fn record_of_join(table: &Table, join: &Join, standing: JoinStanding, note: &str) -> records::Join {
    let spot = |Spot { place, normal }: &Spot| [place.x, place.y, place.z, normal.x, normal.y, normal.z];
    records::Join {
        arrangement: table.arrangement,
        form: table.form,
        a: table.items[join.a].piece.footing.clone(),
        b: table.items[join.b].piece.footing.clone(),
        a_from_b: record_of(&join.a_from_b),
        standing,
        probability: (!join.cues.is_empty()).then_some(join.probability),
        cues: join.cues.iter().map(|cue| (cue_name(cue.kind).to_owned(), cue.strength)).collect(),
        seam: join.seam.iter().map(spot).collect(),
        note: note.to_owned(),
    }
}

/// Proposals, for the project's cache: for each, some counts and then its numbers.
pub(super) fn to_bytes(joins: &[Join]) -> Vec<u8> {
    let mut numbers = Vec::new();
    for join in joins {
        let records::Pose { turn, shift } = record_of(&join.a_from_b);
        numbers.extend([join.a, join.b, join.cues.len(), join.seam.len()].map(|count| count as f64));
        numbers.extend(turn.into_iter().chain(shift).chain([join.probability]));
        let number_of = |cue: &Cue| CUES.iter().position(|&kind| kind == cue.kind).unwrap_or(0) as f64;
        numbers.extend(join.cues.iter().flat_map(|cue| [number_of(cue), cue.strength.into()]));
        numbers.extend(join.seam.iter().flat_map(|spot| spot.place.iter().chain(&spot.normal)));
    }
    bytemuck::cast_slice(&numbers).to_vec()
}

pub(super) fn from_bytes(bytes: &[u8]) -> Option<Vec<Join>> {
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().map(|&eight| f64::from_le_bytes(eight)).collect();
    let (mut rest, mut joins) = (&numbers[..], Vec::new());
    while !rest.is_empty() {
        let &[a, b, cues, spots, x, y, z, w, across, down, up, probability] = rest.split_off(..12)? else {
            return None;
        };
        let a_from_b = pose_of(&records::Pose { turn: [x, y, z, w], shift: [across, down, up] }, 1.0);
        let cue =
            |&[kind, strength]: &[f64; 2]| Some(Cue { kind: *CUES.get(kind as usize)?, strength: strength as f32 });
        let cues = rest.split_off(..(2.0 * cues) as usize)?.as_chunks().0.iter().map(cue).collect::<Option<_>>()?;
        let spot =
            |six: &[f64; 6]| Spot { place: Point3::from_slice(&six[..3]), normal: Vector3::from_row_slice(&six[3..]) };
        let seam = rest.split_off(..(6.0 * spots) as usize)?.as_chunks().0.iter().map(spot).collect();
        joins.push(Join { a: a as usize, b: b as usize, a_from_b, probability, cues, seam });
    }
    Some(joins)
}

/// Each is kept as a join whose one spot faces along the threads.
pub(super) fn lines_to_bytes(lines: &[InLine]) -> Vec<u8> {
    let join = |line: &InLine| Join {
        seam: vec![Spot { place: Point3::origin(), normal: line.along }],
        ..super::verdicts::as_join(line)
    };
    to_bytes(&lines.iter().map(join).collect::<Vec<_>>())
}

pub(super) fn lines_from_bytes(bytes: &[u8]) -> Option<Vec<InLine>> {
    let line = |Join { a, b, a_from_b, probability, seam, .. }| {
        Some(InLine { a, b, a_from_b, probability, along: seam.first()?.normal })
    };
    from_bytes(bytes)?.into_iter().map(line).collect()
}
