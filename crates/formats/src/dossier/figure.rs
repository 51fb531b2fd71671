//! Pictures, and drawings over them.

use base64::Engine;
use image::RgbaImage;
use maud::{Markup, Render, html};
use nalgebra::{Point2, Vector2};
use selvedge_imaging::{Picture, Texture};

use super::css_colour;
use crate::Cause;

/// The room that the style sheet gives a drawing, across and down, in the heights of its letters.
const ROOM_IN_LETTERS: [f64; 2] = [64.0, 50.0];
/// Of a letter's height, on average.
const LETTER_WIDTH: f64 = 0.6;

/// Encoded, and so holding nothing of its source but the pixels.
pub struct Image {
    address: String,
    size: (u32, u32),
}

impl Image {
    /// What is transparent becomes white, like the page.
    pub fn of(picture: &RgbaImage) -> Result<Self, Cause> {
        let on_white = Picture::from_fn(picture.width(), picture.height(), |x, y| {
            let [red, green, blue, alpha] = picture[(x, y)].0.map(u32::from);
            [red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8).into()
        });
        let encoded = base64::engine::general_purpose::STANDARD.encode(Texture::jpeg("", &on_white)?.encoded);
        Ok(Self { address: format!("data:image/jpeg;base64,{encoded}"), size: picture.dimensions() })
    }
}

/// Drawn over an image, in its pixels.
pub enum Mark {
    /// Lines, each of which may close on itself.
    Lines {
        lines: Vec<Vec<Point2<f64>>>,
        colour: [u8; 3],
        is_bold: bool,
        is_dashed: bool,
    },
    /// It is turned on end if it is wider than its room.
    Label {
        at: Point2<f64>,
        text: String,
        room: f64,
    },
    Dot {
        at: Point2<f64>,
        is_filled: bool,
    },
    /// Below the picture.
    ScaleBar {
        length: f64,
        text: String,
    },
}

pub struct Figure {
    pub image: Image,
    pub marks: Vec<Mark>,
    pub caption: String,
}

impl Figure {
    pub fn new(image: Image, caption: impl Into<String>) -> Self {
        Self { image, marks: Vec::new(), caption: caption.into() }
    }

    fn drawn_over(&self) -> Markup {
        let size = Vector2::new(self.image.size.0, self.image.size.1).cast::<f64>();
        let letter = size.component_div(&Vector2::from(ROOM_IN_LETTERS)).max();
        let tidy = |length: f64| format!("{length:.1}");
        let steps = |line: &Vec<Point2<f64>>| {
            format!("M{}", Vec::from_iter(line.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y))).join(" "))
        };
        let view = [-letter, -letter, size.x + 2.0 * letter, size.y + 4.5 * letter].map(tidy).join(" ");
        html! {
            svg.drawing viewBox=(view) font-size=(tidy(letter)) role="img" aria-label=(self.caption) {
                image href=(self.image.address) x="-0.5" y="-0.5" width=(size.x) height=(size.y) {}
                @for mark in &self.marks { @match mark {
                    Mark::Lines { lines, colour, is_bold, is_dashed } => {
                        path.bold[*is_bold].dashed[*is_dashed] d=(String::from_iter(lines.iter().map(steps))) stroke=(css_colour(*colour)) {}
                    }
                    Mark::Label { at, text, room } => {
                        @let turn = if LETTER_WIDTH * letter * text.chars().count() as f64 > *room { -90 } else { 0 };
                        text.label transform={ "translate(" (tidy(at.x)) " " (tidy(at.y)) ") rotate(" (turn) ")" } { (text) }
                    }
                    Mark::Dot { at, is_filled } => { circle.filled[*is_filled] cx=(tidy(at.x)) cy=(tidy(at.y)) r=(tidy(0.33 * letter)) {} }
                    Mark::ScaleBar { length, text } => {
                        rect x="0" y=(tidy(size.y + 1.9 * letter)) width=(tidy(*length)) height=(tidy(0.3 * letter)) {}
                        text x=(tidy(length + 0.5 * letter)) y=(tidy(size.y + 2.4 * letter)) { (text) }
                    }
                } }
            }
        }
    }
}

impl Render for Figure {
    fn render(&self) -> Markup {
        let Image { address, size: (width, height) } = &self.image;
        html! {
            figure {
                @if self.marks.is_empty() {
                    img src=(address) width=(width) height=(height) alt=(self.caption);
                } @else {
                    (self.drawn_over())
                }
                @if !self.caption.is_empty() { figcaption { (self.caption) } }
            }
        }
    }
}
