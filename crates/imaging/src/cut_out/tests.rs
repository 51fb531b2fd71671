use nalgebra::{Point2, Vector2, Vector3};

use super::*;
use crate::Brush;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 440;

fn noise(x: u32, y: u32) -> f32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y)).f32() - 0.5
}

fn weave(colour: [u8; 3], x: u32, y: u32) -> Vector3<f32> {
    Vector3::from(colour).cast() * (1.0 + 0.12 * (1.3 * x as f32).sin() * (1.1 * y as f32).sin() + 0.15 * noise(x, y))
}

/// A ragged patch with a hole.
fn fragment(centre: Point2<f64>, radius: f64) -> Mask {
    let mut mask = Mask::from_fn(WIDTH, HEIGHT, |x, y| {
        let offset = Point2::new(x, y).cast::<f64>() - centre;
        let angle = offset.y.atan2(offset.x);
        offset.norm() < radius * (1.0 + 0.15 * (3.0 * angle).sin() + 0.05 * (17.0 * angle).sin())
    });
    mask.stroke(&[centre + Vector2::new(0.3, 0.1) * radius], 0.2 * radius, Brush::Remove);
    mask
}

/// A label, a scale bar and a colour chart.
fn furniture(x: u32, y: u32) -> Option<[u8; 3]> {
    const INKS: [[u8; 3]; 6] = [[170, 50, 55], [60, 140, 70], [50, 60, 150], [230, 200, 30], [240; 3], [30; 3]];
    match (x, y) {
        (510..590, 394..408) if x % 10 < 3 || y % 7 == 2 => Some([20; 3]),
        (500..600, 385..417) => Some([245; 3]),
        (42..258, 396..410) => Some([if ((x - 42) / 27).is_multiple_of(2) { 15 } else { 245 }; 3]),
        (40..260, 394..412) => Some([15; 3]),
        (303..447, 378..423) if (x - 303) % 24 < 21 && (y - 378) % 24 < 21 => {
            Some(INKS[((x - 303) / 24 + y / 402) as usize % 6])
        }
        (300..447, 375..426) => Some([25; 3]),
        _ => None,
    }
}

/// In uneven light, with a soft shadow to the lower right.
fn photograph(cloth: &Mask, dye: [u8; 3], backdrop: [u8; 3]) -> Picture {
    let shadow = crate::grid::Grid::from_fn(WIDTH, HEIGHT, |x, y| {
        f32::from(cloth.contains(x.wrapping_sub(7), y.wrapping_sub(5)))
    });
    let shadow = shadow.blurred(3).blurred(3);
    Picture::from_fn(WIDTH, HEIGHT, |x, y| {
        let bare = Vector3::from(furniture(x, y).unwrap_or(backdrop)).cast() * (1.0 - 0.35 * shadow[(x, y)]);
        let colour = if cloth.contains(x, y) { weave(dye, x, y) } else { bare.add_scalar(2.0 * noise(x, y)) };
        let light = 1.0 - 0.15 * (Vector2::new(x as f32 - 250.0, y as f32 - 200.0) / 400.0).norm_squared();
        <[u8; 3]>::from(colour.map(|value| (value * light) as u8)).into()
    })
}

fn cut(picture: &Picture) -> CutOut {
    cut_out(picture, &Progress::default()).unwrap()
}

fn error(found: &Mask, truth: &Mask) -> f64 {
    (found.without(truth).area() + truth.without(found).area()) as f64 / truth.area() as f64
}

#[test]
fn two_fragments_come_out_with_their_holes_and_without_shadows_or_furniture() {
    let pair = [fragment(Point2::new(190.0, 180.0), 125.0), fragment(Point2::new(480.0, 200.0), 75.0)];
    let cases = [
        ([110, 75, 45], [235, 235, 230]),
        ([205, 190, 160], [25, 25, 28]),
        ([140, 45, 40], [128, 128, 130]),
        ([70, 70, 70], [200, 200, 200]),
        ([120, 95, 60], [60, 90, 160]),
    ];
    for (dye, backdrop) in cases {
        let parts = cut(&photograph(&pair[0].union(&pair[1]), dye, backdrop)).mask.split();
        assert_eq!(parts.len(), 2, "{dye:?} on {backdrop:?}");
        for (found, truth) in parts.iter().zip(&pair) {
            assert!(error(found, truth) < 0.02, "{dye:?} on {backdrop:?}: {}", error(found, truth));
            assert_eq!(found.outlines(1.5)[0].holes.len(), 1, "{dye:?} on {backdrop:?}");
        }
    }
}

#[test]
fn the_edge_is_placed_on_the_pixels_of_a_large_photograph() {
    let truth = Mask::from_fn(2400, 1800, |x, y| (f64::from(x) - 1200.0).hypot(f64::from(y) - 900.0) < 600.0);
    let picture = Picture::from_fn(2400, 1800, |x, y| {
        let colour = if truth.contains(x, y) { weave([110, 75, 45], x / 4, y / 4) } else { Vector3::repeat(220.0) };
        <[u8; 3]>::from(colour.map(|value| value as u8)).into()
    });
    assert!(error(&cut(&picture).mask, &truth) < 2e-4);
}

#[test]
fn a_close_up_stays_whole() {
    let plain = |_: u32, _: u32| [150, 120, 80];
    let striped = |x: u32, _: u32| if (x / 60).is_multiple_of(2) { [200, 190, 160] } else { [40, 50, 110] };
    let with_motif =
        |x: u32, y: u32| if x.abs_diff(160) + y.abs_diff(110) < 60 { [150, 40, 40] } else { [190, 170, 130] };
    let pale_weft = |x: u32, y: u32| {
        if (x / 30 + y / 20).is_multiple_of(2) && x % 30 > 3 && y % 20 > 3 { [255; 3] } else { [40; 3] }
    };
    for dye in [plain, striped, with_motif, pale_weft] {
        let picture =
            Picture::from_fn(320, 220, |x, y| <[u8; 3]>::from(weave(dye(x, y), x, y).map(|value| value as u8)).into());
        assert_eq!(cut(&picture), CutOut { mask: Mask::full(320, 220), is_rough: false });
    }
}

#[test]
fn blank_and_oddly_shaped_pictures_stay_whole() {
    for (width, height) in [(1, 1), (16, 16), (3000, 16), (17, 900), (200, 200)] {
        assert_eq!(cut(&Picture::new(width, height)).mask, Mask::full(width, height));
    }
}
