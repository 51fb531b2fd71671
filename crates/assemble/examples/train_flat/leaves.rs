//! Pictures with the statistics of photographs, by the dead leaves model (Lee, Mumford and Huang, 2001). Large leaves
//! make figures, and small ones, which vary the colour that they fall on, make brushwork or matted and rotted cloth.

use std::f32::consts::PI;

use fastrand::Rng;
use nalgebra::Complex;
use selvedge_imaging::Picture;

struct Fall {
    /// The least and the most, in pixels.
    radii: [f32; 2],
    /// So many layers fall, on average.
    depth: f32,
    slenderness: f32,
    contrast: f32,
    colourfulness: f32,
    /// How much darker a leaf is towards its rim.
    shading: f32,
    /// How far leaves turn from the picture's axes, in radians: each on its own, and together from place to place.
    scatter: f32,
    swirl: f32,
    /// The share that lie across the rest.
    crossing: f32,
}

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least * (most / least).powf(random.f32())
}

fn bare_ground(random: &mut Rng) -> (Picture, [u8; 3]) {
    let [width, height] = [(); 2].map(|()| between(random, 600.0, 1100.0) as u32);
    let red = between(random, 70.0, 190.0);
    let ground = [1.0, between(random, 0.7, 1.0), between(random, 0.45, 0.95)].map(|share| (red * share) as u8);
    (Picture::from_pixel(width, height, ground.into()), ground)
}

/// A few long strokes and blots on a faintly mottled ground.
pub fn sparse_leaves(random: &mut Rng) -> Picture {
    let (mut picture, ground) = bare_ground(random);
    for (radius, slenderness) in
        [(between(random, 25.0, 90.0), between(random, 20.0, 300.0)), (between(random, 6.0, 30.0), 3.0)]
    {
        let (depth, colourfulness) = (between(random, 0.02, 0.2), between(random, 0.2, 0.9));
        let marks = Fall::varied(random, [radius, 2.0 * radius]);
        Fall { depth, slenderness, colourfulness, shading: 0.1, ..marks }.cover(&mut picture, random, |_| ground);
    }
    let (contrast, beneath) = (between(random, 0.01, 0.15), picture.clone());
    let mottling = Fall { contrast, shading: contrast, depth: 0.5, ..Fall::varied(random, [2.0, 12.0]) };
    mottling.cover(&mut picture, random, |place| beneath[place].0);
    picture
}

pub fn dead_leaves(random: &mut Rng) -> Picture {
    let (mut picture, ground) = bare_ground(random);
    let is_figured = random.f32() < 0.6;
    if is_figured {
        let smallest = between(random, 3.0, 25.0);
        let (contrast, colourfulness) = (between(random, 0.4, 1.4), between(random, 0.2, 0.7));
        let figures = Fall { contrast, colourfulness, depth: 3.0, ..Fall::varied(random, [smallest, 15.0 * smallest]) };
        figures.cover(&mut picture, random, |_| ground);
    }
    let smallest = between(random, 1.0, 4.0);
    let radii = [smallest, smallest * between(random, 2.0, 12.0)];
    let (depth, beneath) = (between(random, if is_figured { 0.15 } else { 1.5 }, 3.0), picture.clone());
    Fall { depth, ..Fall::varied(random, radii) }.cover(&mut picture, random, |place| beneath[place].0);
    picture
}

impl Fall {
    fn varied(random: &mut Rng, radii: [f32; 2]) -> Self {
        Self {
            radii,
            depth: 1.0,
            slenderness: between(random, 1.0, 9.0),
            contrast: between(random, 0.2, 1.0),
            colourfulness: between(random, 0.03, 0.3),
            shading: between(random, 0.05, 0.8),
            scatter: between(random, 0.15, 4.0),
            swirl: between(random, 0.02, 2.0),
            crossing: 0.5 * random.f32(),
        }
    }

    fn cover(&self, picture: &mut Picture, random: &mut Rng, ground: impl Fn((u32, u32)) -> [u8; 3]) {
        let ((width, height), [least, most]) = (picture.dimensions(), self.radii.map(|radius| radius.powi(-2)));
        let mut left = self.depth * (width * height) as f32;
        while left > 0.0 {
            // Each octave of size covers as much of the picture.
            let radius = (least + random.f32() * (most - least)).powf(-0.5);
            let (x, y, is_across) = (random.u32(..width), random.u32(..height), random.f32() < self.crossing);
            let mut signed = || random.f32() + random.f32() - 1.0;
            let tone = signed();
            let colour = ground((x, y))
                .map(|part| f32::from(part) * (self.contrast * (tone + self.colourfulness * signed())).exp());
            let swirl = self.swirl * (x as f32 / 130.0 + (y as f32 / 90.0).sin()).sin();
            let way = Complex::cis(self.scatter * signed() + swirl + f32::from(is_across) * PI / 2.0);
            let long = radius * self.slenderness.sqrt();
            let span = |middle: u32, side: u32| middle.saturating_sub(long as u32)..side.min(middle + long as u32 + 1);
            for (column, row) in span(y, height).flat_map(|row| span(x, width).map(move |column| (column, row))) {
                let place = Complex::new(column as f32 - x as f32, row as f32 - y as f32) * way / long;
                let square = place.re.powi(2) + (place.im * self.slenderness).powi(2);
                if square < 1.0 {
                    picture.put_pixel(
                        column,
                        row,
                        colour.map(|part| (part * (1.0 + self.shading * (0.5 - square))) as u8).into(),
                    );
                }
            }
            left -= PI * radius * radius;
        }
    }
}
