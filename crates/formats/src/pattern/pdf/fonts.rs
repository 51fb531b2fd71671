//! Sets text in fonts that PDF readers supply, so none is embedded.

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::writers::Encoding;
use pdf_writer::{Finish, Name, Pdf, Rect, Ref, Str};

/// Helvetica with the Western European letters.
const WESTERN: Name = Name(b"Western");
/// Tahoma, or the reader's stand-in for it, with whichever other letters the document uses, asked for by their Unicode names.
const OTHER: Name = Name(b"Other");
/// Adobe's standard Chinese font, which has the kana too.
const HAN: Name = Name(b"Han");
const FIRST_HAN: char = '\u{2e80}';

#[derive(Default)]
pub(super) struct Fonts {
    /// In the order of their codes in [`OTHER`].
    others: Vec<char>,
    uses_han: bool,
}

impl Fonts {
    /// The text as runs of one font.
    pub fn encode(&mut self, text: &str) -> Vec<(Name<'static>, Vec<u8>)> {
        let mut runs: Vec<(Name, Vec<u8>)> = Vec::new();
        for letter in text.chars() {
            let (font, codes) = self.code_of(letter);
            match runs.last_mut() {
                Some((last, run)) if *last == font => run.extend(codes),
                _ => runs.push((font, codes)),
            }
        }
        runs
    }

    fn code_of(&mut self, letter: char) -> (Name<'static>, Vec<u8>) {
        if let (code, _, false) = encoding_rs::WINDOWS_1252.encode(&letter.to_string()) {
            return (WESTERN, code.into_owned());
        } else if letter >= FIRST_HAN {
            self.uses_han = true;
            return (HAN, letter.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_be_bytes()).collect());
        } else if !self.others.contains(&letter) && self.others.len() <= usize::from(u8::MAX) {
            self.others.push(letter);
        }
        let code = self.others.iter().position(|other| *other == letter);
        code.map_or((WESTERN, vec![b'?']), |code| (OTHER, vec![code as u8]))
    }

    /// Writes the fonts that were used, and returns them by name.
    pub fn write(&self, pdf: &mut Pdf, next: &mut Ref) -> Vec<(Name<'static>, Ref)> {
        let mut fonts = vec![(WESTERN, next.bump())];
        pdf.type1_font(fonts[0].1).base_font(Name(b"Helvetica")).encoding_predefined(Name(b"WinAnsiEncoding"));
        if !self.others.is_empty() {
            let names: Vec<String> =
                self.others.iter().map(|letter| format!("uni{:04X}", u32::from(*letter))).collect();
            let (tahoma, descriptor) = (Name(b"Tahoma"), next.bump());
            let mut font = pdf.indirect(fonts.push_mut((OTHER, next.bump())).1).dict();
            font.pair(Name(b"Type"), Name(b"Font")).pair(Name(b"Subtype"), Name(b"TrueType"));
            font.pair(Name(b"BaseFont"), tahoma).pair(Name(b"FontDescriptor"), descriptor);
            font.pair(Name(b"FirstChar"), 0).pair(Name(b"LastChar"), names.len() as i32 - 1);
            font.insert(Name(b"Widths")).array().items(names.iter().map(|_| 580));
            let mut encoding = font.insert(Name(b"Encoding")).start::<Encoding>();
            encoding.base_encoding(Name(b"WinAnsiEncoding"));
            encoding.differences().consecutive(0, names.iter().map(|name| Name(name.as_bytes())));
            encoding.finish();
            font.finish();
            describe(pdf, descriptor, tahoma, FontFlags::NON_SYMBOLIC);
        }
        if self.uses_han {
            let (song, glyphs, descriptor) = (Name(b"STSong-Light"), next.bump(), next.bump());
            let mut font = pdf.type0_font(fonts.push_mut((HAN, next.bump())).1);
            font.base_font(song).encoding_predefined(Name(b"UniGB-UTF16-H")).descendant_font(glyphs);
            font.finish();
            let collection = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"GB1"), supplement: 4 };
            pdf.cid_font(glyphs)
                .subtype(CidFontType::Type0)
                .base_font(song)
                .system_info(collection)
                .font_descriptor(descriptor);
            describe(pdf, descriptor, song, FontFlags::SERIF | FontFlags::SYMBOLIC);
        }
        fonts
    }
}

/// Usual metrics, by which a reader chooses a stand-in.
fn describe(pdf: &mut Pdf, id: Ref, name: Name, flags: FontFlags) {
    let mut metrics = pdf.font_descriptor(id);
    metrics.name(name).flags(flags).bbox(Rect::new(0.0, -250.0, 1000.0, 880.0));
    metrics.italic_angle(0.0).ascent(880.0).descent(-120.0).cap_height(730.0).stem_v(90.0);
}
