//! Garments that come with the program. Each is an ordinary pattern file in `assets/templates`.

use crate::Draft;

macro_rules! templates {
    ($($name:literal),*) => {
        const NAMES: &[&str] = &[$($name),*];
        const TEXTS: &[&str] = &[$(include_str!(concat!("../../../assets/templates/", $name, ".json"))),*];
    };
}

templates!(
    "bocksten-tunic",
    "egyptian-tunic",
    "mawangdui-gown",
    "skjoldehamn-hood",
    "wrapped-skirt",
    "trousers",
    "cloak"
);

impl Draft {
    /// The templates' names, as the command line spells them.
    pub const TEMPLATES: &[&str] = NAMES;

    /// One of [`Self::TEMPLATES`], in either case, and with a space or underscore for a hyphen.
    pub fn template(name: &str) -> Option<Self> {
        let name = name.trim().replace([' ', '_'], "-");
        Self::from_json(TEXTS[NAMES.iter().position(|known| known.eq_ignore_ascii_case(&name))?]).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PatternMesh;

    #[test]
    fn every_template_can_be_sewn_with_any_dimension_a_tenth_larger_or_smaller() {
        for (name, text) in NAMES.iter().zip(TEXTS) {
            let draft = Draft::from_json(text).unwrap();
            assert!(draft.pattern().fabric.is_some() && draft.shown_on().is_some(), "{name}");
            assert_eq!(draft.pattern().warnings(), [""; 0], "{name}");
            for (dimension, factor) in draft.dimensions().iter().flat_map(|d| [(d, 0.9), (d, 1.1)]) {
                let what = format!("{name}, {} times {factor}", dimension.name);
                let changed = draft.with_dimensions([(&*dimension.name, factor * dimension.value)]).expect(&what);
                assert_ne!(changed.pattern(), draft.pattern(), "{what}");
                PatternMesh::new(changed.pattern(), 0.04).expect(&what);
            }
        }
    }

    #[test]
    fn the_pieces_add_up_to_the_published_girths() {
        let length_cm = |template: &str, part: &str| {
            let pattern = Draft::template(template).unwrap().pattern().clone();
            let edges =
                pattern.pieces.iter().flat_map(|piece| piece.edges()).filter(|(_, edge)| edge.name.ends_with(part));
            100.0 * edges.map(|(_, edge)| edge.length()).sum::<f64>()
        };
        for (template, part, published) in
            [("Bocksten tunic", "hem", 250.0), ("bocksten_tunic", "neck", 82.0), ("skjoldehamn-hood", "hem", 138.0)]
        {
            let length = length_cm(template, part);
            assert!((length / published - 1.0).abs() < 0.015, "{template}: {part} of {length}");
        }
    }
}
