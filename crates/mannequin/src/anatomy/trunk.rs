//! From the groin to the crown, in rows of nine nodes from the middle of the front to the middle of the back.

use nalgebra::Point3;

use super::{Arm, Leg, Oval, oval};
use crate::cage::{Cage, Limb, Node};
use crate::sizing::{Sizing, interpolate, ramp};

type Row = [[f64; 3]; 9];

#[rustfmt::skip]
const GROIN: Row = [
    [0.0, 82.3, 7.3], [4.0, 83.4, 7.9], [9.5, 85.3, 8.6], [15.0, 86.2, 6.0], [18.2, 86.0, -0.8],
    [16.4, 85.5, -7.3], [11.4, 84.5, -12.2], [5.0, 84.0, -13.2], [0.0, 84.0, -10.6],
];

const BELLY_AND_RIBS: [Oval; 7] = [
    oval([88.0, 9.0], [90.5, -12.6], 17.3, 2.2, [0.05, 0.35]),
    oval([95.0, 10.0], [96.5, -10.0], 15.5, 1.4, [0.05, 0.3]),
    oval([101.5, 10.2], [102.0, -7.5], 13.0, 0.8, [0.05, 0.3]),
    oval([107.5, 10.0], [107.5, -6.6], 11.7, 0.0, [0.1, 0.3]),
    oval([112.5, 10.2], [112.5, -7.2], 12.2, 0.0, [0.2, 0.3]),
    oval([117.5, 10.5], [117.5, -8.6], 13.0, -0.5, [0.3, 0.35]),
    oval([122.3, 10.4], [122.3, -9.8], 13.6, -0.8, [0.35, 0.45]),
];

/// The first four rows frame the armhole, which takes the place of their middle nodes.
#[rustfmt::skip]
const SHOULDERS: [Row; 5] = [
    [[0.0, 127.0, 9.5], [4.8, 127.0, 9.6], [9.4, 127.0, 8.3], [13.0, 126.2, 4.0], [13.4, 125.4, -1.6],
     [13.5, 125.6, -6.6], [10.0, 127.0, -10.0], [5.0, 127.0, -10.9], [0.0, 127.0, -10.4]],
    [[0.0, 131.0, 8.1], [4.8, 131.0, 8.2], [9.6, 131.0, 6.9], [14.1, 130.2, 4.2], [0.0; 3],
     [14.7, 130.0, -7.6], [10.3, 131.5, -10.1], [5.0, 131.5, -11.0], [0.0, 131.5, -10.5]],
    [[0.0, 135.0, 6.2], [4.6, 135.0, 6.2], [9.6, 135.0, 4.8], [14.7, 134.8, 3.1], [0.0; 3],
     [15.3, 135.0, -7.1], [10.3, 136.0, -9.3], [5.0, 136.0, -10.3], [0.0, 136.0, -10.0]],
    [[0.0, 138.2, 4.2], [4.2, 138.6, 4.1], [9.2, 138.8, 2.6], [14.8, 138.6, 1.0], [16.0, 140.2, -2.3],
     [15.0, 138.8, -5.4], [9.8, 139.8, -7.4], [4.6, 140.2, -8.9], [0.0, 140.3, -9.0]],
    [[0.0, 140.0, 3.0], [3.0, 140.4, 2.7], [6.3, 141.0, 1.2], [9.2, 141.4, -0.7], [10.0, 141.9, -2.9],
     [9.4, 142.1, -5.0], [6.8, 142.7, -6.6], [3.4, 143.3, -7.6], [0.0, 143.5, -7.8]],
];

const NECK: [Oval; 3] = [
    oval([141.8, 2.7], [145.8, -6.7], 5.7, 0.4, [-0.1, 0.1]),
    oval([144.9, 3.2], [149.2, -5.9], 4.7, 0.3, [-0.05, 0.0]),
    oval([148.0, 3.8], [152.0, -5.8], 4.8, 0.3, [-0.05, 0.0]),
];

const HEAD: [Oval; 8] = [
    oval([148.4, 6.4], [153.6, -6.1], 5.3, 0.5, [-0.2, 0.0]),
    oval([148.0, 9.5], [155.0, -6.9], 6.1, 0.8, [-0.3, 0.0]),
    oval([151.4, 10.2], [156.8, -8.0], 6.9, 0.5, [-0.15, 0.0]),
    oval([155.6, 10.8], [159.0, -9.0], 7.6, 0.1, [-0.05, 0.0]),
    oval([160.0, 10.7], [161.6, -9.3], 8.0, 0.0, [0.0, 0.0]),
    oval([164.0, 9.8], [164.5, -8.6], 7.6, 0.0, [0.0, 0.0]),
    oval([167.3, 7.6], [167.3, -6.7], 6.0, 0.0, [0.0, 0.0]),
    oval([169.4, 4.1], [169.4, -3.6], 3.3, 0.0, [0.0, 0.0]),
];
const CROWN: [f64; 3] = [0.0, 170.5, 0.2];

/// The trunk grows about this depth, so that a larger waist is mostly a larger belly.
const SPINE_Z: f64 = -2.5;

/// Where the other parts are joined on.
pub(super) struct Trunk {
    /// The lowest row.
    pub hem: Vec<u32>,
    /// From its top, by way of the front.
    pub armhole: [u32; 10],
    pub crown: u32,
}

pub(super) fn draw(cage: &mut Cage, sizing: &Sizing, leg: &Leg) -> Trunk {
    let mut rows: Vec<Vec<u32>> = Vec::new();
    for row in [GROIN].into_iter().chain(BELLY_AND_RIBS.map(row_round)) {
        rows.push(row.map(|point| cage.add(leg.node(sized(sizing, &row, point)))).to_vec());
    }
    let armpit = rows.len();
    for (level, row) in SHOULDERS.iter().enumerate() {
        let node = |column: usize| {
            let collar = ramp(2.0, 15.0, row[column][0]) * [0.35, 0.7, 1.0, 1.0, 0.9][level];
            let shoulder = if (3..=5).contains(&column) { [0.1, 0.22, 0.22, 0.12, 0.0][level] } else { 0.0 };
            Node { at: sized(sizing, row, row[column]), limb: Limb::Arm, shares: [collar, shoulder, 0.0] }
        };
        let in_armhole = |column: &usize| (1..=2).contains(&level) && *column == 4;
        rows.push((0..9).filter(|column| !in_armhole(column)).map(|column| cage.add(node(column))).collect());
    }
    for (row, shares) in NECK.map(row_round).iter().zip([[0.25, 0.0, 0.0], [0.8, 0.15, 0.0], [1.0, 0.6, 0.0]]) {
        rows.push(row.map(|point| cage.add(Node { at: sized(sizing, row, point), limb: Limb::Neck, shares })).to_vec());
    }
    for (level, row) in HEAD.map(row_round).iter().enumerate() {
        rows.push(row.map(|point| cage.add(head_node(sizing, level, point))).to_vec());
    }

    for (level, pair) in rows.windows(2).enumerate() {
        if (armpit..armpit + 3).contains(&level) {
            cage.strip(&pair[0][..4], &pair[1][..4]);
            cage.strip(&pair[0][pair[0].len() - 4..], &pair[1][pair[1].len() - 4..]);
        } else {
            cage.strip(&pair[0], &pair[1]);
        }
    }
    let crown = cage.add(head_node(sizing, HEAD.len(), CROWN));
    cage.fan(&rows[rows.len() - 1], crown);
    let armhole = [(3, 4), (3, 3), (2, 3), (1, 3), (0, 3), (0, 4), (0, 5), (1, 4), (2, 4), (3, 5)];
    Trunk { armhole: armhole.map(|(level, index)| rows[armpit + level][index]), hem: rows.swap_remove(0), crown }
}

fn row_round(oval: Oval) -> Row {
    std::array::from_fn(|column| {
        let point = oval.point(22.5 * column as f64);
        [if column % 8 == 0 { 0.0 } else { point.x }, point.y, point.z]
    })
}

/// A point of a row below the head, with the row's width and depth set by the girths above and below it.
fn sized(sizing: &Sizing, row: &Row, [x, y, z]: [f64; 3]) -> Point3<f64> {
    let Sizing { chest, waist, hips, neck, shoulders, .. } = *sizing;
    // A chest too broad for the arms to hang beside it grows in depth instead.
    let chest_width =
        (chest * sizing.build.pick([1.03, 1.11, 1.04])).min(Arm::room_for_chest(sizing) / SHOULDERS[0][4][0]);
    let chest_depth = chest * chest / chest_width;
    let hips_width = hips * sizing.build.pick([1.0, 0.98, 0.98]);
    let waist_width = waist * sizing.build.pick([1.0, 1.01, 1.0]);
    let level = (row[0][1] + row[8][1]) / 2.0;
    // How far the hips have given way to the waist at their crest, and above it.
    let [crest, flank] = sizing.build.pick([[0.3, 0.8], [0.4, 0.72], [0.35, 0.7]]);
    let lower = |hips: f64, waist: f64, chest: f64| {
        let between = |share: f64| hips + (waist - hips) * share;
        [(89.0, hips), (96.0, between(crest)), (102.0, between(flank)), (107.5, waist), (122.0, chest)]
    };
    let upper_width = [(127.0, chest_width), (135.0, shoulders), (139.5, shoulders), (144.0, neck)];
    let upper_depth = [(127.0, chest_depth), (144.0, neck)];
    let width = interpolate(&[&lower(hips_width, waist_width, chest_width)[..], &upper_width].concat(), level);
    let depth = interpolate(
        &[&lower(hips * hips / hips_width, waist * waist / waist_width, chest_depth)[..], &upper_depth].concat(),
        level,
    );
    Point3::new(x * width, sizing.height(y), SPINE_Z + (z - SPINE_Z) * depth)
}

fn head_node(sizing: &Sizing, level: usize, [x, y, z]: [f64; 3]) -> Node {
    // The jaw and nape, but not the chin, thicken with the neck.
    let of_neck = ramp(4.0, -1.0, level as f64) * ramp(10.0, 2.0, z);
    let size = sizing.head + (sizing.neck - sizing.head) * of_neck;
    let jaw = 1.0 + sizing.build.pick([0.0, 0.1, 0.08]) * ramp(5.0, 1.0, level as f64) * ramp(0.0, 6.0, z);
    let at = Point3::new(x * size * jaw, sizing.height(y), SPINE_Z + (z - SPINE_Z) * size);
    Node { at, limb: Limb::Neck, shares: [1.0, if level == 0 { 0.9 } else { 1.0 }, 0.0] }
}
