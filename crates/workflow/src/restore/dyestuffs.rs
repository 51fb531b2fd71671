//! Colours to choose from.

use crate::evaluate::words::{from_hex, hex};

/// In sRGB. Each is an impression of fresh cloth, not a measurement: mordant, fibre and bath all change it.
pub const DYESTUFFS: [(&str, [u8; 3]); 11] = [
    ("madder", [166, 52, 42]),
    ("kermes", [172, 28, 58]),
    ("woad", [70, 104, 156]),
    ("indigo", [36, 50, 98]),
    ("weld", [222, 190, 62]),
    ("green", [74, 118, 70]),
    ("purple", [106, 44, 100]),
    ("walnut", [104, 72, 46]),
    ("black", [34, 30, 30]),
    ("wool", [226, 214, 188]),
    ("linen", [206, 194, 168]),
];

/// One of [`DYESTUFFS`], or six hexadecimal digits with or without a `#`.
pub fn colour_named(text: &str) -> Option<[u8; 3]> {
    let listed = DYESTUFFS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    listed.map(|dyestuff| dyestuff.1).or_else(|| from_hex(text))
}

/// As [`colour_named`] reads it.
pub fn name_of_colour(colour: [u8; 3]) -> String {
    let listed = DYESTUFFS.iter().find(|dyestuff| dyestuff.1 == colour);
    listed.map_or_else(|| hex(colour), |dyestuff| dyestuff.0.to_owned())
}
