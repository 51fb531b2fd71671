//! A picture of something flat, at a known scale, with lines and names over it.

use image::RgbaImage;
use nalgebra::{Matrix3, Point2};
use selvedge_formats::dossier::{Figure, Image, Mark};
use selvedge_geometry::Bounds;

use crate::error::About;
use crate::{Result, wording};

/// About 250 pixels an inch across a printed page.
const LONGEST_PX: f64 = 1700.0;
pub const INK: [u8; 3] = [34, 32, 29];

pub struct Plate {
    pub canvas: RgbaImage,
    pub canvas_from_plane: Matrix3<f64>,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    Fine,
    Bold,
    Dashed,
}

pub fn figure(picture: &RgbaImage, caption: impl Into<String>) -> Result<Figure> {
    Ok(Figure::new(Image::of(picture).about("A picture for the dossier")?, caption))
}

impl Plate {
    /// It takes in all the points. `None` where they span nothing.
    pub fn round(points: impl Iterator<Item = Point2<f64>>, is_y_up: bool) -> Option<Self> {
        let downwards = Matrix3::new_nonuniform_scaling(&nalgebra::vector![1.0, if is_y_up { -1.0 } else { 1.0 }]);
        let bounds = Bounds::around(points.map(|point| downwards.transform_point(&point).coords.push(0.0).into()))?;
        let zoom = Some(LONGEST_PX / bounds.size().max()).filter(|zoom| zoom.is_normal())?;
        let size = bounds.size().map(|side| (side * zoom) as u32 + 1);
        let canvas_from_plane = downwards.append_translation(&-bounds.min.coords.xy()).append_scaling(zoom);
        Some(Self { canvas: RgbaImage::new(size.x, size.y), canvas_from_plane, marks: Vec::new() })
    }

    pub fn place(&self, point: &Point2<f64>) -> Point2<f64> {
        self.canvas_from_plane.transform_point(point)
    }

    pub fn draw(
        &mut self,
        lines: impl IntoIterator<Item = impl IntoIterator<Item = Point2<f64>>>,
        colour: [u8; 3],
        pen: Pen,
    ) {
        let lines = lines.into_iter().map(|line| Vec::from_iter(line.into_iter().map(|point| self.place(&point))));
        let lines = lines.filter(|line| line.len() > 1).collect();
        self.marks.push(Mark::Lines { lines, colour, is_bold: pen == Pen::Bold, is_dashed: pen == Pen::Dashed });
    }

    /// For something of this width.
    pub fn label(&mut self, at: &Point2<f64>, text: &str, width: f64) {
        self.marks.push(Mark::Label {
            at: self.place(at),
            text: text.to_owned(),
            room: width * self.canvas_from_plane.m11,
        });
    }

    pub fn dot(&mut self, at: &Point2<f64>, is_filled: bool) {
        self.marks.push(Mark::Dot { at: self.place(at), is_filled });
    }

    /// With a scale bar, where the plane is in metres.
    pub fn finish(mut self, is_in_metres: bool, caption: String) -> Result<Figure> {
        let zoom = self.canvas_from_plane.m11;
        let metres = wording::round_length(f64::from(self.canvas.width()) / zoom / 4.0);
        self.marks
            .extend(is_in_metres.then(|| Mark::ScaleBar { length: metres * zoom, text: wording::length(metres) }));
        Ok(Figure { marks: self.marks, ..figure(&self.canvas, caption)? })
    }
}
