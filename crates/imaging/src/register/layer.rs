use nalgebra::{Matrix3, Point2, Vector2, Vector4};

use crate::grid::Grid;
use crate::{Mask, Picture, shrunk};

/// A cut-out at a working size.
pub struct Layer {
    /// The detail in red, green and blue, and then how much of the pixel is cloth. The outermost pixels are empty.
    pub grid: Grid<Vector4<f32>>,
    /// Each pixel that has cloth, with its place in the unit frame.
    pub samples: Vec<(Point2<f32>, Vector4<f32>)>,
    pub unit_from_photo: Matrix3<f64>,
    pub grid_from_unit: Matrix3<f64>,
}

impl Layer {
    pub fn of((picture, mask): (&Picture, &Mask), size: f64) -> Option<Self> {
        const MARGIN: u32 = 3;
        let frame = mask.bounds().filter(|_| picture.dimensions() == (mask.width(), mask.height()))?;
        let extent = (mask.area() as f64).sqrt();
        // Scattered crumbs have a small area in a large frame.
        let longest = (f64::from(frame.width.max(frame.height)) / extent).min(6.0) * size;
        let part = image::imageops::crop_imm(picture, frame.left, frame.top, frame.width, frame.height).to_image();
        let colours = Grid::of(&shrunk(&part, longest as u32));
        let fine = mask.cropped(frame).resized(4 * colours.width, 4 * colours.height);
        let cover = colours
            .alike(|(x, y)| (0..16).filter(|at| fine.contains(4 * x + at % 4, 4 * y + at / 4)).count() as f32 / 16.0);
        let inner = colours.mask(|at| cover[at] == 1.0).eroded(1);
        let cloth = colours.spread_from(&inner);
        let broad = cloth.blurred(4);
        let grid = Grid::from_fn(colours.width + 2 * MARGIN, colours.height + 2 * MARGIN, |x, y| {
            let at = (x.wrapping_sub(MARGIN), y.wrapping_sub(MARGIN));
            let detail = if inner.contains(at.0, at.1) { cloth[at] - broad[at] } else { Default::default() };
            detail.push(if at.0 < colours.width && at.1 < colours.height { cover[at] } else { 0.0 })
        });
        let grid = grid.blurred(1);

        let scale = Vector2::new(colours.width, colours.height)
            .cast::<f64>()
            .component_div(&Vector2::new(frame.width, frame.height).cast());
        let corner = Vector2::new(frame.left, frame.top).cast::<f64>().add_scalar(-0.5);
        let shift = (-corner.component_mul(&scale)).add_scalar(f64::from(MARGIN) - 0.5);
        let unit_from_photo = Matrix3::new_translation(&-mask.centroid()?.coords).append_scaling(extent.recip());
        let grid_from_unit =
            Matrix3::new_nonuniform_scaling(&scale).append_translation(&shift) * unit_from_photo.try_inverse()?;
        let unit_from_grid = grid_from_unit.try_inverse()?.cast::<f32>();
        let sample = |(x, y): (u32, u32)| (unit_from_grid.transform_point(&Point2::new(x, y).cast()), grid[(x, y)]);
        let samples = grid.mask(|at| grid[at].w > 0.0).pixels().map(sample).collect();
        Some(Self { grid, samples, unit_from_photo, grid_from_unit })
    }
}
