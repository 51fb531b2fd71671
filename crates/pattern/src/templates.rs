//! Garments that come with the program. Each is an ordinary pattern file in `assets/templates`.

use crate::Draft;

macro_rules! templates {
    ($($name:literal),*) => {
        /// As the command line spells them.
        pub const NAMES: &[&str] = &[$($name),*];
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

/// One of [`NAMES`], in either case, and with a space or underscore for a hyphen.
pub fn named(name: &str) -> Option<Draft> {
    let name = name.trim().replace([' ', '_'], "-");
    Draft::from_json(TEXTS[NAMES.iter().position(|known| known.eq_ignore_ascii_case(&name))?]).ok()
}
