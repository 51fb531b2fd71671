use nalgebra::Vector3;
use proptest::prelude::*;
use selvedge_formats::light_positions::{load, parse};

#[test]
fn a_line_is_read_however_it_was_typed() {
    for (line, name) in [
        ("a.jpg 0.6 -0.48 0.64", "a.jpg"),
        ("C:\\Users\\A B\\hem 2.5\\jpeg-exports\\hem 01.JPG\t0.6\t-4.8E-1\t0.64", "hem 01.JPG"),
        ("a.jpg 0,6 -0,48 0,64", "a.jpg"),
        ("\"a, 1 2.tif\";0,6;−0,48;0,64;;", "a, 1 2.tif"),
        ("a.png,0.6,-0.48,0.64", "a.png"),
        ("a.png, 0,6, -0,48, 0,64", "a.png"),
        ("\"a.png\",\"0,6\",\"-0,48\",\"0,64\"", "a.png"),
        ("  /home/x/a.jpg.png  60 -48 +64  # in cm", "a.jpg.png"),
    ] {
        let list = parse(format!("\u{feff}Hem, second try\r\n1\r\n\r\n{line}\r\n").as_bytes()).unwrap();
        assert_eq!((list.lights[0].file_name(), list.warnings.len()), (name, 0));
        assert!((list.lights[0].direction - Vector3::new(0.6, -0.48, 0.64)).norm() < 1e-9, "{line}");
    }
}

#[test]
fn faults_are_named_by_their_line() {
    for (text, words) in [
        ("2\na.jpg 0 0 1\nb.jpg 0 1", "line 3: three numbers"),
        ("1\na.jpg 0,6,0,4,0,7", "line 2: three numbers"),
        ("1\na.jpg 0 0 0", "line 2"),
        ("1\na.jpg NaN 0 1", "line 2"),
        ("2\na.jpg 0 0 1\na.jpg 0 1 1", "twice"),
        ("1\na.cr2 0 0 1", "no line"),
        ("1\na.jpg 0 0 -1", "behind"),
    ] {
        let said = parse(text.as_bytes()).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
    assert!(parse(b"5\na.jpg 0 0 1").unwrap().warnings[0].contains("5 lights"));
}

#[test]
fn photographs_are_found_where_rti_builder_leaves_them_and_no_further() {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(name), text).unwrap();
        root.path().join(name)
    };
    let mut list = String::new();
    for number in 0..4 {
        write(&format!("hem/jpeg-exports/Hem {number}.jpg"), "x");
        list += &format!("D:\\rti\\hem\\jpeg-exports\\HEM {number}.JPG 0.{number} 0 1\n");
    }
    let private = write("private/me.jpg", "x");
    for cited in ["../../private/me.jpg".to_owned(), private.display().to_string()] {
        let set = load(&write("hem/assembly-files/hem.lp", &format!("{list}{cited} 0 0 1"))).unwrap();
        assert!(set.photographs.len() == 4 && set.warnings[0].contains("me.jpg"), "{:?}", set.warnings);
    }
    assert!(load(&write("elsewhere/far/hem.lp", &list)).err().unwrap().to_string().contains("4 of its 4"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_read_is_a_direction(text in "([a.jpgJ0-9,;\"é −\\-\n]|\\.jpg| 1| 0,5){0,40}") {
        for light in parse(text.as_bytes()).map(|list| list.lights).unwrap_or_default() {
            prop_assert!((light.direction.norm() - 1.0).abs() < 1e-9);
        }
    }
}
