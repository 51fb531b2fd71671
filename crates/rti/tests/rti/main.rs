#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod scene;

use nalgebra::Vector3;
use scene::{Scene, dome};
use selvedge_geometry::Progress;
use selvedge_imaging::{Mask, Picture, srgb};
use selvedge_rti::{Light, RtiError, Shading, Shot, Solved, Surface, Tone, solve};

fn plain(seed: u64) -> Scene {
    Scene { size: (61, 47), seed, noise: 0.003, ..Scene::default() }
}

fn solved(scene: &Scene, lights: &[Vector3<f32>]) -> Solved {
    solve(lights, &|at| Ok(scene.shot(&lights[at])), None, &Progress::default()).unwrap()
}

fn mean_over(scene: &Scene, value: impl Fn(u32, u32) -> f32) -> f32 {
    let all = Mask::full(scene.size.0, scene.size.1);
    all.pixels().map(|(x, y)| value(x, y)).sum::<f32>() / all.area() as f32
}

fn error_deg(scene: &Scene, surface: &Surface) -> f32 {
    mean_over(scene, |x, y| surface.normal(x, y).unwrap_or(Vector3::z()).angle(&scene.normal(x, y)).to_degrees())
}

fn truth(scene: &Scene) -> Surface {
    Surface::from_fn(Picture::from_pixel(scene.size.0, scene.size.1, [150; 3].into()), |x, y| Some(scene.normal(x, y)))
}

#[test]
fn normals_and_albedo_survive_shadows_highlights_and_stray_light() {
    for seed in 0..4 {
        let hard = Scene { gloss: 1.5, has_cast_shadows: true, ..plain(seed) };
        for (name, scene, most_deg) in [
            ("matt", plain(seed), 0.3),
            ("glossy and shadowed", hard, 1.0),
            ("in a lit room", Scene { room_light: 0.1, ..hard }, 1.5),
            ("with crushed blacks", Scene { black_level: -0.02, is_linear: true, ..hard }, 1.5),
        ] {
            let found = solved(&scene, &dome(36));
            let error = error_deg(&scene, &found.surface);
            let off = |x, y| {
                let wanted = scene.albedo(x, y).map(srgb::from_linear);
                f32::from((0..3).map(|at| found.surface.albedo()[(x, y)][at].abs_diff(wanted[at])).max().unwrap())
            };
            let levels = mean_over(&scene, off);
            assert!(error < most_deg && levels < 8.0 && found.odd.is_empty(), "{name}: {error}°, {levels} levels");
        }
    }
}

#[test]
fn one_ring_of_lights_is_enough_and_so_are_four() {
    for count in [4, 12] {
        let ring = |at| Light { azimuth_deg: 360.0 * at as f32 / count as f32, elevation_deg: 55.0 }.direction();
        let error = error_deg(&plain(5), &solved(&plain(5), &(0..count).map(ring).collect::<Vec<_>>()).surface);
        assert!(error < 1.0, "{count} lights: {error}°");
    }
}

#[test]
fn the_tone_is_told_from_the_photographs_whatever_their_depth() {
    let (scene, lights) = (plain(6), dome(24));
    let deepened = |at: usize| match scene.shot(&lights[at]) {
        Shot::Shallow(picture) => Ok(Shot::Deep(image::DynamicImage::from(picture).into_rgb16())),
        deep => Ok(deep),
    };
    let found = solve(&lights, &deepened, None, &Progress::default()).unwrap();
    assert!(found.tone == Tone::Srgb && error_deg(&scene, &found.surface) < 0.5);
    assert_eq!(solved(&Scene { is_linear: true, ..scene }, &lights).tone, Tone::Linear);
}

#[test]
fn a_wrong_line_of_the_list_is_named_and_does_no_harm() {
    let (scene, lights) = (plain(7), dome(24));
    let mut listed = lights.clone();
    listed[3] = Vector3::new(-lights[3].x, -lights[3].y, lights[3].z);
    let found = solve(&listed, &|at| Ok(scene.shot(&lights[at])), None, &Progress::default()).unwrap();
    assert!(found.odd == [3] && error_deg(&scene, &found.surface) < 0.5, "{:?}", found.odd);
}

#[test]
fn hopeless_sets_are_refused() {
    let try_with = |lights: &[Vector3<f32>], picture: &(dyn Fn(usize) -> Picture + Sync)| {
        solve(lights, &|at| Ok(Shot::Shallow(picture(at))), None, &Progress::default()).err()
    };
    let grey = |_| Picture::from_pixel(1, 1, [90; 3].into());
    let arc = [30.0, 60.0, 90.0, 140.0].map(|elevation_deg| Light { azimuth_deg: 20.0, elevation_deg }.direction());
    assert_eq!(try_with(&dome(2), &grey), Some(RtiError::LightCount(2)));
    assert_eq!(try_with(&arc, &grey), Some(RtiError::LightsInOnePlane));
    assert_eq!(try_with(&dome(9), &|_| Picture::new(5, 5)), Some(RtiError::Unlit));
    assert!(matches!(try_with(&dome(9), &|at| Picture::new(5, 5 + at as u32 / 6)), Some(RtiError::Photograph(6, _))));
    assert_eq!(try_with(&dome(9), &grey), None);
}

#[test]
fn a_slope_is_brightest_under_the_light_that_it_faces() {
    let surface = Surface::from_fn(Picture::from_pixel(4, 4, [120; 3].into()), |_, _| Some([0.0, 0.5, 1.0].into()));
    let under = |azimuth_deg| {
        surface.shaded(Shading::Relit(Light { azimuth_deg, elevation_deg: 30.0 }), surface.whole(), 2)[(1, 1)][0]
    };
    assert!(under(90.0) > under(0.0) + 20 && under(0.0) == under(180.0) && under(0.0) > under(270.0) + 20);
    assert_eq!(surface.shaded(Shading::Normals, surface.whole(), 4)[(0, 0)].0, [128, 185, 242]);
}

#[test]
fn heights_keep_their_slopes_right_up_to_a_torn_edge() {
    for seed in 0..3 {
        let scene = Scene { size: (150, 97), ..plain(seed) };
        let mask = Mask::from_fn(150, 97, |x, y| (x as f32 - 70.0).hypot(y as f32 - 50.0) < 40.0 + (y % 9) as f32);
        let heights = truth(&scene).heights(&mask);
        let off = |(x, y): (u32, u32)| heights[(150 * y + x) as usize] - scene.height(x as f32, y as f32);
        let pairs = mask.pixels().filter(|&(x, y)| mask.contains(x + 1, y + 1));
        let errors: Vec<_> = pairs.map(|(x, y)| (off((x + 1, y + 1)) - off((x, y))).abs()).collect();
        let (mean, worst) =
            (errors.iter().sum::<f32>() / errors.len() as f32, errors.iter().copied().fold(0.0, f32::max));
        assert!(mean < 0.04 && worst < 0.4 && heights[0] == 0.0, "{mean}, {worst}");
    }
}
