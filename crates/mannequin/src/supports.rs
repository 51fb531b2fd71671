//! What a garment is shown on when it is too frail, or too little known, for a body.

use nalgebra::Point3;
use selvedge_geometry::Mesh;

use crate::cage::{Cage, Limb, Node};
use crate::measurements::within;
use crate::subdivision::Subdivision;
use crate::{Figure, FigureKind, MannequinError, Skeleton};

/// Half the side of the bar's cage, which smooths to a padded roll about 55 mm thick.
const BAR_M: f64 = 0.03;
const POST_M: f64 = 0.017;

impl Figure {
    pub const TABLE_HEIGHT_M: f64 = 0.75;

    /// A padded bar on a post and a round foot. The bar's axis is at `height_m`, and runs along X.
    pub fn t_bar(height_m: f64, span_m: f64) -> Result<Self, MannequinError> {
        within("stand's height", height_m, (0.3, 4.0), "")?;
        within("bar's span", span_m, (0.2, 4.0), "")?;
        let mut cage = Cage::default();
        let end = span_m / 2.0;
        let rings = [-end, BAR_M / 2.0 - end, -2.0 * BAR_M, -POST_M, POST_M, 2.0 * BAR_M, end - BAR_M / 2.0, end]
            .map(|x| SQUARE.map(|[y, z]| fixed(&mut cage, [x, height_m + y * BAR_M, z * BAR_M])));
        for (index, pair) in rings.windows(2).enumerate() {
            // The post takes the place of the middle underside.
            if index == 3 { cage.strip(&pair[0], &pair[1]) } else { cage.tube(&pair[0], &pair[1]) }
        }
        cage.quads.extend([[3, 2, 1, 0].map(|corner| rings[0][corner]), rings[7]]);
        let foot = 0.14 * height_m.max(span_m);
        let post = [height_m - 1.3 * BAR_M, height_m - 2.0 * BAR_M, 0.07, 0.03].map(|y| (POST_M, y));
        let base = [(0.95 * foot, 0.022), (foot, 0.022), (foot, 0.0), (0.95 * foot, 0.0)];
        let mut last = [rings[3][3], rings[3][0], rings[4][0], rings[4][3]];
        for (half, y) in post.into_iter().chain(base) {
            let ring = SQUARE.map(|[z, x]| fixed(&mut cage, [x * half, y, -z * half]));
            cage.tube(&last, &ring);
            last = ring;
        }
        cage.quads.push(last);

        let stature = height_m / Skeleton::SHOULDER_HEIGHT;
        let place = |at: Point3<f64>| Point3::new(at.x * stature.min(span_m / 0.84), at.y * stature, 0.0);
        let skeleton = Skeleton { has_arms: true, ..Skeleton::usual(place) };
        Ok(Self { kind: FigureKind::TBar, mesh: smoothed(cage, 3), skeleton })
    }

    /// A level top at [`Self::TABLE_HEIGHT_M`] on a plinth, with its length along Z and its middle over the origin.
    pub fn table(length_m: f64, width_m: f64) -> Result<Self, MannequinError> {
        within("table's length", length_m, (0.3, 10.0), "")?;
        within("table's width", width_m, (0.3, 10.0), "")?;
        let mut cage = Cage::default();
        let (top, plinth) = (Self::TABLE_HEIGHT_M, 0.1);
        // Nodes close to each side of an edge keep it crisp, and the faces flat.
        let profile = [
            (0.0, plinth + 0.01),
            (0.0, plinth),
            (0.01, plinth),
            (top - 0.05, plinth),
            (top - 0.04, plinth),
            (top - 0.04, plinth - 0.01),
            (top - 0.04, 0.01),
            (top - 0.04, 0.0),
            (top - 0.03, 0.0),
            (top - 0.01, 0.0),
            (top, 0.0),
            (top, 0.01),
            (top, 0.02),
        ];
        let rings = profile.map(|(y, inset)| {
            let (x, z) = (width_m / 2.0 - inset, length_m / 2.0 - inset);
            let corner = |[a, b]: [f64; 2], turn: f64| {
                let near = [[a * x, y, b * (z - 0.01)], [a * x, y, b * z], [a * (x - 0.01), y, b * z]];
                if turn > 0.0 { near } else { [near[2], near[1], near[0]] }
            };
            let outline = SQUARE.into_iter().flat_map(|[b, a]| corner([a, b], -a * b));
            outline.map(|at| fixed(&mut cage, at)).collect::<Vec<_>>()
        });
        rings.windows(2).for_each(|pair| cage.tube(&pair[0], &pair[1]));
        let underside: Vec<u32> = rings[0].iter().rev().copied().collect();
        for (ring, y) in [(&underside, 0.0), (&rings[rings.len() - 1], top)] {
            let centre = fixed(&mut cage, [0.0, y, 0.0]);
            cage.fan(&[ring, &ring[..1]].concat(), centre);
        }
        let stature = length_m.min(1.7);
        let skeleton = Skeleton::usual(|at| Point3::new(at.x * stature, top, (0.5 - at.y) * stature));
        Ok(Self { kind: FigureKind::Table, mesh: smoothed(cage, 2), skeleton })
    }
}

/// Anticlockwise, with the last side at the bottom of the first coordinate.
const SQUARE: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

fn fixed(cage: &mut Cage, at: [f64; 3]) -> u32 {
    cage.add(Node { at: at.into(), limb: Limb::Neck, shares: [0.0; 3] })
}

fn smoothed(cage: Cage, rounds: usize) -> Mesh {
    let subdivision = Subdivision::new(cage.nodes.len(), cage.quads, rounds);
    let points = subdivision.smooth(cage.nodes.iter().map(|node| node.at).collect());
    Mesh::new(points.iter().map(|point| point.cast()).collect(), subdivision.triangles())
}
