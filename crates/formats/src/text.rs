use std::borrow::Cow;

/// A file's text: UTF-8, or whatever its byte-order mark says.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// With the full-width digits and signs of Chinese and Japanese keyboards as the ordinary ones.
pub(crate) fn narrowed(text: &str) -> String {
    let narrow =
        |sign: char| if ('！'..='～').contains(&sign) { char::from((u32::from(sign) - 0xfee0) as u8) } else { sign };
    text.chars().map(narrow).collect()
}
