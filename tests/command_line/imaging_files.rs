//! An RTI set and a cube whose truth is known, as their cameras' programs leave them.

use std::path::Path;

use nalgebra::Vector3;
use selvedge_imaging::{Picture, srgb};

pub fn normal(x: u32, y: u32) -> Vector3<f32> {
    Vector3::new(0.5 * (0.3 * x as f32).sin(), 0.4 * (0.2 * y as f32).cos(), 1.0).normalize()
}

/// RTIBuilder's folders, from a German Windows. Its list is `assembly-files/hem.lp`.
pub fn write_set(folder: &Path) {
    let mut list = "12\r\n".to_owned();
    ["jpeg-exports", "assembly-files"].iter().for_each(|part| std::fs::create_dir_all(folder.join(part)).unwrap());
    for at in 0..12 {
        let light = Vector3::new((2.4 * at as f32).cos(), (2.4 * at as f32).sin(), 0.6 + 0.15 * at as f32).normalize();
        let shot = Picture::from_fn(60, 40, |x, y| {
            [0.6, 0.4, 0.2].map(|albedo| srgb::from_linear(albedo * normal(x, y).dot(&light).max(0.0))).into()
        });
        shot.save(folder.join(format!("jpeg-exports/hem {at}.png"))).unwrap();
        let numbers = format!("{} {} {}", light.x, light.y, light.z).replace('.', ",");
        list += &format!("C:\\Eigene Bilder\\hem\\jpeg-exports\\HEM {at}.PNG {numbers}\r\n");
    }
    Picture::new(9, 9).save(folder.join("assembly-files/blend.png")).unwrap();
    std::fs::write(folder.join("assembly-files/hem.lp"), list).unwrap();
}

/// `cuff.hdr`, in counts, with a white and a dark reference. It has 60 × 40 pixels, one fibre on the left and another on
/// the right, and a stain of radius 9 at (30, 24).
pub fn write_cube(folder: &Path) {
    let (wavelengths, mut random): (Vec<_>, _) =
        ((0..60).map(|at| 400.0 + 30.0 * at as f32).collect(), fastrand::Rng::with_seed(1));
    let mut write = |name: &str, lines: usize, reflectance: &dyn Fn(f32, f32, f32) -> f32| {
        let listed = wavelengths.iter().map(|nm| (nm / 1000.0).to_string()).collect::<Vec<_>>().join(", ");
        let header = format!(
            "ENVI\nsamples = 60\nlines = {lines}\nbands = 60\ndata type = 12\ninterleave = bil\nbyte order = 1\n\
             wavelength units = Micrometers\nwavelength = {{{listed}}}\n"
        );
        let count = |at: usize| {
            let (x, nm, y) = ((at % 60) as f32, wavelengths[at / 60 % 60], (at / 3600) as f32);
            ((300.0 + (10.0 * nm + 50.0 * x) * reflectance(x, y, nm) + 20.0 * random.f32()) as u16).to_be_bytes()
        };
        std::fs::write(folder.join(format!("{name}.raw")), (0..lines * 3600).flat_map(count).collect::<Vec<_>>())
            .unwrap();
        std::fs::write(folder.join(format!("{name}.hdr")), header).unwrap();
    };
    write("WHITEREF_cuff", 4, &|_, _, _| 1.0);
    write("DARKREF_cuff", 4, &|_, _, _| 0.0);
    write("cuff", 40, &|x, y, nm| {
        let dip = 0.4 * (-((nm - if x < 30.0 { 1480.0 } else { 1730.0 }) / 70.0).powi(2)).exp();
        let stain = (1.0 - ((x - 30.0).hypot(y - 24.0) / 9.0).powi(2)).max(0.0) * ((400.0 - nm) / 150.0).exp();
        0.5 * (-dip - stain).exp()
    });
}
