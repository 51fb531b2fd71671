use std::borrow::Cow;

/// A file's text: UTF-8, or whatever its byte-order mark says.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
