use proptest::prelude::*;
use selvedge_formats::envi::{self, Files, Header};

fn header(rest: &str) -> Result<Header, String> {
    let text = format!("ENVI\nsamples = 1\nlines = 1\nbands = 3\ndata type = 1\ninterleave = bsq\n{rest}");
    Header::parse(text.as_bytes()).map_err(|cause| cause.to_string())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_layout_gives_the_same_numbers(
        (samples, lines, bands, offset) in (1..40_usize, 1..4_usize, 1..5_usize, 0..9_usize),
        interleave in prop::sample::select(vec!["bsq", "BIL", "bip"]),
        data_type in prop::sample::select(vec![1, 2, 3, 4, 5, 12, 13, 14, 15]),
        is_big_endian: bool,
    ) {
        let sign = if matches!(data_type, 1 | 12 | 13 | 15) { 1 } else { -1 };
        let value = |[x, y, band]: [usize; 3]| sign * ((x + 40 * y + 17 * band) % 251) as i64;
        let mut cells: Vec<_> = (0..lines * samples * bands).map(|at| [at / bands % samples, at / bands / samples, at % bands]).collect();
        let expected: Vec<_> = cells.iter().map(|&cell| value(cell) as f32).collect();
        cells.sort_by_key(|&[x, y, band]| match interleave { "bsq" => [band, y, x], "BIL" => [y, band, x], _ => [y, x, band] });
        let word = |cell: &[usize; 3]| {
            let mut word = match data_type {
                4 => (value(*cell) as f32).to_le_bytes().to_vec(),
                5 => (value(*cell) as f64).to_le_bytes().to_vec(),
                whole => value(*cell).to_le_bytes()[..match whole { 1 => 1, 2 | 12 => 2, 3 | 13 => 4, _ => 8 }].to_vec(),
            };
            is_big_endian.then(|| word.reverse());
            word
        };
        let bytes: Vec<u8> = vec![9; offset].into_iter().chain(cells.iter().flat_map(word)).collect();
        let text = format!(
            "ENVI\r\nSamples={samples}\r\nlines   = {lines}\r\nbands = {bands}\r\nheader offset = {offset}\r\n\
             data type = {data_type}\r\ninterleave = {interleave}\r\nbyte order = {}", u8::from(is_big_endian));
        let header = Header::parse(text.as_bytes()).unwrap();
        prop_assert_eq!(header.values(&bytes, &header.plan()).unwrap(), expected);
        prop_assert!(header.values(&bytes[1..], &header.plan()).is_err());
    }
}

#[test]
fn wavelengths_come_in_any_unit_and_spelling() {
    for (rest, warnings) in [
        ("wavelength units = Nanometers\nwavelength = {\n 400.0,\n; green\n 500.0, 625.0,\n}", 0),
        ("Wavelength Units = µm\nWavelength =\n{0,4; 0,5; 0,625}", 0),
        ("wavelength units = Wavenumber\nwavelength = {25000,20000,16000}", 0),
        ("band names = {400.0 Nanometers, 500.0 Nanometers, 625.0 Nanometers}", 0),
        ("description = {bands = 7,\nwavelength = none}\nwavelength = {0.4, 0.5, 0.625}", 1),
        ("wavelength units = Micrometers\nwavelength = {400,0, 500,0, 625,0}", 1),
    ] {
        let header = header(rest).unwrap();
        assert_eq!(
            (header.wavelengths_nm, header.warnings.len()),
            (Some(vec![400.0, 500.0, 625.0]), warnings),
            "{rest}"
        );
    }
    assert_eq!(header("wavelength = {1, 2, 3}").unwrap().wavelengths_nm, None);
}

#[test]
fn bad_bands_go_and_the_rest_are_scaled_and_put_in_order() {
    let header = header(
        "wavelength = {900, 700, 500}\nbbl = {1, 0.0, 1}\nreflectance scale factor = 200\ndata ignore value = 7",
    )
    .unwrap();
    assert_eq!(header.plan().places, [500.0, 900.0]);
    assert_eq!(header.values(&[100, 1, 50], &header.plan()).unwrap(), [0.25, 0.5]);
    assert!(header.values(&[100, 1, 7], &header.plan()).unwrap()[0].is_nan());
}

#[test]
fn faults_are_named() {
    for (rest, words) in [
        ("data type = 6", "data type is 6"),
        ("samples = 99999999999\nlines = 99999999999", "limits"),
        ("bands = 0", "bands"),
        ("samples = 1,024", "samples"),
        ("interleave = both", "interleave"),
        ("wavelength = {400, 500}", "each of its 3 bands"),
        ("wavelength = {400, 500, 600", "never closed"),
        ("bbl = {0, 0, 0}", "every band"),
    ] {
        assert!(header(rest).unwrap_err().contains(words), "{rest}");
    }
}

#[test]
fn what_is_written_is_read_back_from_either_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, values) = (folder.path().join("hem 1.2.hdr"), [0.1, 0.2, 0.3, 0.4]);
    envi::write(&path, (2, 1), Some(&[450.5, 900.0]), &values, "a}\nbands = 9").unwrap();
    for named in [&path, &envi::data_path(&path)] {
        let Files { header, data_path, .. } = Files::of(named).unwrap();
        assert_eq!(header.values(&std::fs::read(data_path).unwrap(), &header.plan()).unwrap(), values);
        assert_eq!(header.wavelengths_nm, Some(vec![450.5, 900.0]));
    }
}
