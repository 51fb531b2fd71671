//! DXF's escapes within text.

use super::ANNOTATION_LAYER;
use super::records::Record;
use crate::pattern::drawing::printable;

/// In ASCII, and with nothing left that a reader would take as a code.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text);
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(b'^') => "^ ".to_owned(),
        Ok(b'%') if text.contains("%%") => "%%%".to_owned(),
        Ok(plain @ b' '..=b'~') if plain != b'\\' => char::from(plain).to_string(),
        _ => format!("\\U+{unit:04X}"),
    };
    text.encode_utf16().map(escape).collect()
}

pub(super) fn unescaped(text: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(letter) = rest.chars().next() {
        let coded = rest.strip_prefix("\\U+").and_then(|digits| u16::from_str_radix(digits.get(..4)?, 16).ok());
        let literals = [("%%%", b'%'), ("^ ", b'^'), ("^I", b' '), ("^J", b' ')];
        let literal = literals
            .iter()
            .find(|(code, _)| rest.starts_with(code))
            .map(|(code, meant)| (u16::from(*meant), code.len()));
        let (unit, length) = coded.map(|unit| (unit, 7)).or(literal).unzip();
        units.extend(unit.map_or_else(|| letter.encode_utf16(&mut [0; 2]).to_vec(), |unit| vec![unit]));
        rest = &rest[length.unwrap_or(letter.len_utf8())..];
    }
    String::from_utf16_lossy(&units).trim().to_owned()
}

/// The first paragraph of multiline text, without its formatting.
pub(super) fn unformatted(text: &str) -> String {
    let text = unescaped(text);
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '{' | '}' => {}
            '\\' => match letters.next() {
                None | Some('P') => break,
                Some('~') => plain.push(' '),
                Some(literal @ ('\\' | '{' | '}')) => plain.push(literal),
                Some('L' | 'l' | 'O' | 'o' | 'K' | 'k') => {}
                Some(_) => _ = letters.find(|&letter| letter == ';'),
            },
            _ => plain.push(letter),
        }
    }
    plain.trim().to_owned()
}

/// The value of the trade's `Key: value` text. Annotations are the user's own words, and state nothing.
pub(super) fn value_of(key: &str, entities: &[Record]) -> Option<String> {
    let texts =
        entities.iter().filter(|entity| entity.kind == "TEXT" && entity.layer().parse() != Ok(ANNOTATION_LAYER));
    let mut facts = texts.filter_map(|text| text.text(1).split_once(':'));
    facts.find(|(found, _)| found.trim().eq_ignore_ascii_case(key)).map(|(_, value)| unescaped(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_taken_off() {
        assert_eq!(unformatted(r"{\fArial|b1;\H2x;\L\U+00C4rmel\~links}\Pcut 2"), "Ärmel links");
    }
}
