//! The original surface beside a crease, fitted to a band that is set back from the worn edge and carried forward.

use nalgebra::{Matrix6, Vector3, Vector6};

use super::surfel::{Direction, Place, Surfel, across};

/// Each is how far a band keeps from any crease, and how far back it reaches. The one that fits best is used.
const BANDS: [(f32, f32); 3] = [(0.0, 5.5), (2.2, 8.0), (WIDEST_SET_BACK, 11.5)];
const HALF_WIDTH: f32 = 4.0;
const WIDEST_SET_BACK: f32 = 3.2;
/// The surface's broad curvature is measured this far back.
pub const REACH: f32 = 16.0;
/// The fit is made about a place this far behind the crease.
const MIDDLE: f32 = 5.5;
const LEAST_AREA: f32 = 12.0;
/// An error of slope counts as much as an error of height over this length.
const SLOPE_LENGTH: f32 = 2.0;
/// On a surface whose slopes scatter by much more than this, a band's own curvature is noise.
const SMOOTH: f32 = 0.06;
/// A band that curves down towards the crease is taken to have caught the wear, and this much is held against it.
const ROUNDING_COST: f32 = 1.2;

/// A surfel beside a crease, and its distance from any crease.
pub type Beside<'a> = (&'a Surfel, f32);

/// A quadric, as heights over a plane.
pub struct Skin {
    origin: Place,
    /// Towards the crease, along it, and up.
    axes: [Direction; 3],
    coefficients: Vector6<f32>,
    /// The scatter of the band's slopes about the fit.
    pub roughness: f32,
}

/// How height and its two slopes depend on the coefficients.
fn terms(x: f32, y: f32) -> [Vector6<f32>; 3] {
    [[1.0, x, y, x * x / 2.0, x * y, y * y / 2.0], [0.0, 1.0, 0.0, x, y, 0.0], [0.0, 0.0, 1.0, 0.0, x, y]]
        .map(Into::into)
}

impl Skin {
    pub fn beside(crease: &Place, outward: &Direction, band: &[Beside]) -> Option<Self> {
        let up = band.iter().map(|(surfel, _)| surfel.normal * surfel.area).sum::<Direction>().try_normalize(0.0)?;
        let outward = across(outward, &up);
        let (origin, axes) = (crease - outward * MIDDLE, [outward, up.cross(&outward), up]);
        let fit = |margin: f32, reach: f32, width: f32, expected: Vector6<f32>| {
            let within = |(surfel, from_creases): &&Beside| {
                let [back, aside] = [0, 1].map(|axis| (crease - surfel.place).dot(&axes[axis]));
                *from_creases >= margin && (0.7..reach).contains(&back) && aside.abs() < width
            };
            Self::fitting(origin, axes, expected, band.iter().filter(within).map(|(surfel, _)| *surfel))
        };
        let broad = fit(WIDEST_SET_BACK, REACH, REACH, Vector6::zeros());
        let (expected, usual) = broad.map_or((Vector6::zeros(), 0.0), |broad| (broad.coefficients, broad.curvature()));
        let judged = |&(margin, reach): &(f32, f32)| {
            let skin = fit(margin, reach, HALF_WIDTH, expected)?;
            Some((skin.roughness + ROUNDING_COST * (skin.curvature() - usual).max(0.0), skin))
        };
        BANDS.iter().filter_map(judged).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, skin)| skin)
    }

    /// The rougher the band, the more its curvature is drawn towards that of the `expected` coefficients.
    fn fitting<'a>(
        origin: Place,
        axes: [Direction; 3],
        expected: Vector6<f32>,
        band: impl Iterator<Item = &'a Surfel>,
    ) -> Option<Self> {
        let (mut products, mut pull, mut squares, mut area) = (Matrix6::zeros(), Vector6::zeros(), 0.0, 0.0);
        for surfel in band {
            let [x, y, height] = axes.map(|axis| axis.dot(&(surfel.place - origin)));
            let [out, along, up] = axes.map(|axis| axis.dot(&surfel.normal));
            let values = [height, -out / up.max(0.5), -along / up.max(0.5)];
            let weights = [SLOPE_LENGTH.powi(-2), 1.0, 1.0].map(|weight| weight * surfel.area);
            for ((terms, value), weight) in terms(x, y).iter().zip(values).zip(weights) {
                products += terms * (terms * weight).transpose();
                pull += terms * (value * weight);
                squares += value * value * weight;
            }
            area += surfel.area;
        }
        let solve = |stiffness: f32| {
            let ridge = Vector6::new(0.0, 0.0, 0.0, 1.0, 1.0, 1.0) * (stiffness * area + 0.1);
            Some(
                (products + Matrix6::from_diagonal(&ridge)).cholesky()?.solve(&(pull + ridge.component_mul(&expected))),
            )
        };
        let free = (area > LEAST_AREA).then(|| solve(0.0))??;
        let roughness = ((squares - free.dot(&pull)).max(0.0) / (area - LEAST_AREA / 2.0)).sqrt();
        Some(Self { origin, axes, coefficients: solve(0.05 + (roughness / SMOOTH).powi(2))?, roughness })
    }

    /// Across the crease, and positive where it is convex.
    pub fn curvature(&self) -> f32 {
        -self.coefficients[3]
    }

    fn local(&self, place: &Place) -> [f32; 3] {
        self.axes.map(|axis| axis.dot(&(place - self.origin)))
    }

    pub fn depth_of(&self, place: &Place) -> f32 {
        let [x, y, height] = self.local(place);
        terms(x, y)[0].dot(&self.coefficients) - height
    }

    pub fn normal_over(&self, place: &Place) -> Direction {
        let [x, y, _] = self.local(place);
        let [_, out, along] = terms(x, y).map(|terms| terms.dot(&self.coefficients));
        let normal: Vector3<f32> = self.axes[2] - self.axes[0] * out - self.axes[1] * along;
        normal.normalize()
    }
}
