//! A cloth's pattern, without its stains and its light.

use nalgebra::{Matrix2, Matrix3, Point2, Vector2, Vector3, Vector4};
use selvedge_geometry::extremes;
use selvedge_imaging::{Blend, Grid};

use crate::canvas::{Canvas, children, point, to_level};

/// What is broader than about 2 to this power, in pixels, is taken for stain or light.
const BROAD_HALVINGS: usize = 3;
/// Contrast below this, in levels, is a camera's noise.
const NOISE: f32 = 0.7;

/// For each pixel: the two chief components of its colour, and then 1 where there is cloth.
pub struct Signal {
    pub values: Grid<Vector3<f32>>,
    pub area: f32,
    /// Of the pattern's colours, in squared levels.
    pub variance: f32,
}

impl Signal {
    pub fn of(canvas: &Canvas) -> Self {
        let cloth =
            canvas.alike(|at| if canvas[at].survives() { canvas[at].colour().push(1.0) } else { Vector4::zeros() });
        let (fine, broad) = (softened(&cloth), broadened(&cloth));
        let mean = |sum: Vector4<f32>| sum.xyz() / sum.w.max(1e-6);
        let detail = cloth.alike(|at| (mean(fine[at]) - mean(broad[at])) * cloth[at].w);
        let area = canvas.values().iter().filter(|spot| spot.survives()).count().max(1) as f32;
        let spread = detail.values().iter().map(|one| one * one.transpose()).sum::<Matrix3<f32>>() / area;
        let axes = spread.symmetric_eigen();
        let [first, second] = [1, 2].map(|step| axes.eigenvectors.column((axes.eigenvalues.imin() + step) % 3));

        // Contrast is evened out, so that one bright patch does not speak for the whole cloth.
        let energy = broadened(&cloth.alike(|at| Vector2::new(detail[at].norm_squared(), cloth[at].w)));
        let floor = 0.5 * spread.trace() + NOISE * NOISE;
        let values = cloth.alike(|at| {
            let contrast = (energy[at].x / energy[at].y.max(1e-6) + floor).sqrt();
            Vector3::new(detail[at].dot(&first) / contrast, detail[at].dot(&second) / contrast, cloth[at].w)
        });
        Self { values, area, variance: spread.trace() }
    }

    /// A square of it, which may reach beyond it.
    pub fn window(&self, [left, top]: [i32; 2], side: u32) -> Self {
        let values =
            Grid::from_fn(side, side, |x, y| self.values.get(left + x as i32, top + y as i32).unwrap_or_default());
        Self { area: values.values().iter().map(|value| value.z).sum::<f32>().max(1.0), values, ..*self }
    }

    /// Under a mirroring or a half turn. Also gives the shift `s` for which its pixel `p` shows this one's `linear p + s`.
    pub fn turned(&self, linear: &Matrix2<f32>) -> (Self, Vector2<f32>) {
        let (width, height) = (self.values.width, self.values.height);
        let corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)].map(|at| linear * point(at));
        let [low, high] = extremes(corners).unwrap_or_default();
        let values = Grid::from_fn((high.x - low.x) as u32 + 1, (high.y - low.y) as u32 + 1, |x, y| {
            let from: Point2<f32> = linear * (low + point((x, y)).coords);
            let is_within =
                (-0.5..width as f32 - 0.5).contains(&from.x) && (-0.5..height as f32 - 0.5).contains(&from.y);
            if is_within { self.values.at(from) } else { Vector3::zeros() }
        });
        (Self { values, ..*self }, linear * low.coords)
    }
}

fn softened<T: Blend>(grid: &Grid<T>) -> Grid<T> {
    let square = grid.blurred(1);
    grid.alike(|at| square[at] * 0.75 + grid[at] * 0.25)
}

fn broadened<T: Blend>(grid: &Grid<T>) -> Grid<T> {
    let halved = |fine: &Grid<T>| {
        Grid::from_fn(fine.width.div_ceil(2), fine.height.div_ceil(2), |x, y| {
            let [a, b, c, d] = children(fine, x, y);
            (a + b + c + d) * 0.25
        })
    };
    let small = (1..BROAD_HALVINGS).fold(halved(grid), |grid, _| halved(&grid)).blurred(1);
    grid.alike(|at| small.at(to_level(point(at), BROAD_HALVINGS)))
}
