use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A file's text: UTF-8, or whatever its byte-order mark says.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// With each accent made one with its letter, as it is typed. macOS keeps the two apart in the names of files.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The same for any two texts that differ only in case, or in how their accents are stored.
pub fn caseless(text: &str) -> String {
    composed(text).to_lowercase()
}

/// With the full-width digits and signs of Chinese and Japanese keyboards as the ordinary ones.
pub(crate) fn narrowed(text: &str) -> String {
    let narrow =
        |sign: char| if ('！'..='～').contains(&sign) { char::from((u32::from(sign) - 0xfee0) as u8) } else { sign };
    text.chars().map(narrow).collect()
}
