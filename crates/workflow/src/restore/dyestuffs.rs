//! Colours to choose from.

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
    let (text, digits) = (text.trim(), text.trim().trim_start_matches('#'));
    let listed = DYESTUFFS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|dyestuff| dyestuff.1);
    let is_hexadecimal = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hexadecimal);
    listed.or(number.map(|number| [16, 8, 0].map(|shift| (number >> shift) as u8)))
}

/// As [`colour_named`] reads it.
pub fn name_of_colour(colour: [u8; 3]) -> String {
    let [red, green, blue] = colour;
    let listed = DYESTUFFS.iter().find(|dyestuff| dyestuff.1 == colour);
    listed.map_or(format!("#{red:02x}{green:02x}{blue:02x}"), |dyestuff| dyestuff.0.to_owned())
}
