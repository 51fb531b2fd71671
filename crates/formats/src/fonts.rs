//! Fonts for names in any script: a built-in one, and whichever of the system's have the letters that it lacks.

use skrifa::MetadataProvider;

/// It covers Latin, Greek and Cyrillic.
pub const BUILT_IN: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

pub struct Face {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Its place in a file of several.
    pub index: u32,
}

/// As few as will do, the plainest first.
pub fn faces_with(mut missing: Vec<char>) -> Vec<Face> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        (face.weight.0.abs_diff(fontdb::Weight::NORMAL.0), face.monospaced, &face.post_script_name)
    });
    let mut needed = Vec::new();
    for face in faces {
        if missing.is_empty() {
            break;
        }
        let take_if_needed = |bytes: &[u8], index: u32| {
            let (font, before) = (skrifa::FontRef::from_index(bytes, index).ok()?, missing.len());
            font.outline_glyphs().format()?;
            missing.retain(|&letter| font.charmap().map(letter).is_none());
            (missing.len() < before).then(|| Face { name: face.post_script_name.clone(), bytes: bytes.to_vec(), index })
        };
        needed.extend(system.with_face_data(face.id, take_if_needed).flatten());
    }
    needed
}
