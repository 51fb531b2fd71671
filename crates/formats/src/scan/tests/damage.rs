use proptest::prelude::*;

use super::*;

static SOUND: std::sync::LazyLock<[(String, Vec<u8>); 5]> = std::sync::LazyLock::new(|| {
    let file = |name: String| (Folder::new().written(&name, &[Node::new("cloth", cloth(2))]), name);
    EXTENSIONS.map(|extension| file(format!("a.{extension}"))).map(|(bytes, name)| (name, bytes))
});

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    // An OBJ cut between two lines is still a sound one.
    for (name, bytes) in SOUND.iter().filter(|(name, _)| name != "a.obj") {
        for length in (0..bytes.len() - 1).step_by(7) {
            assert!(attempt(name, &bytes[..length]).is_err(), "{name} at {length}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

    #[test]
    fn a_garbled_file_is_refused_or_gives_a_sound_mesh(
        format in 0..5_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..4),
    ) {
        let (name, mut bytes) = SOUND[format].clone();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        if let Ok(Loaded { scan: Scan { mesh, .. }, .. }) = attempt(&name, bytes) {
            let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
            prop_assert!(mesh.points().all(|point| point.coords.sum().is_finite()));
            prop_assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < vertices));
            prop_assert!([mesh.normals.len(), mesh.colours.len()].iter().all(|count| [0, vertices].contains(count)));
            prop_assert!([mesh.corner_uvs.len(), mesh.triangle_materials.len()].iter().all(|count| [0, triangles].contains(count)));
        }
    }
}
