//! The header: lines of `name = value`, where a value in braces may run over many lines.

use std::collections::BTreeMap;

use super::wavelengths;
use crate::{Cause, text_of};

/// The data file is held in memory whole, and goes into the project.
const MOST_BYTES: u64 = 4 << 30;
const MOST_PIXELS: u64 = 64_000_000;
const MOST_BANDS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interleave {
    /// Band after band.
    Bsq,
    /// Each line's bands in turn.
    Bil,
    /// Each pixel's bands together.
    Bip,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub samples: u32,
    pub lines: u32,
    pub bands: usize,
    pub interleave: Interleave,
    /// ENVI's number for it.
    pub data_type: u8,
    pub wavelengths_nm: Option<Vec<f32>>,
    /// From the bad-band list.
    pub is_good: Vec<bool>,
    pub warnings: Vec<String>,
    pub(super) offset: u64,
    pub(super) is_big_endian: bool,
    pub(super) ignored: Option<f64>,
    /// For each band, what its numbers are multiplied by, and what is then added.
    pub(super) corrections: Vec<[f32; 2]>,
}

/// By names in lower case, without spaces.
pub(super) struct Fields(BTreeMap<String, String>);

impl Fields {
    fn of(text: &str) -> Result<Self, Cause> {
        let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with(';'));
        let mut fields = BTreeMap::new();
        while let Some(line) = lines.next() {
            let Some((name, value)) = line.split_once('=') else { continue };
            let mut value = value.trim().to_owned();
            if value.is_empty() && lines.clone().find(|next| !next.is_empty()).is_some_and(|next| next.starts_with('{'))
            {
                value.extend(lines.find(|next| !next.is_empty()));
            }
            let mut is_open = value.starts_with('{') && !value.contains('}');
            while is_open {
                let unclosed = || Cause::damaged(format!("the brace after \"{}\" is never closed", name.trim()));
                let next = lines.next().ok_or_else(unclosed)?;
                value.extend([" ", next]);
                is_open = !next.contains('}');
            }
            let value = value.trim_start_matches('{').split('}').next().unwrap_or_default().trim();
            let name: String = name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
            fields.extend((!value.is_empty()).then(|| (name, value.to_owned())));
        }
        Ok(Self(fields))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(&name.replace(' ', "")).map(String::as_str)
    }

    fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Cause> {
        let parse = |text: &str| {
            let number = text.split(';').next().unwrap_or_default().trim();
            // "10,000" could be ten, or ten thousand.
            let is_plain = number.rsplit_once(',').is_none_or(|(_, decimals)| decimals.len() != 3);
            let read = number.replace(',', ".").parse().ok().filter(|_| is_plain);
            read.ok_or_else(|| {
                Cause::damaged(format!("\"{name}\" is \"{text}\", which is not a number that it can be"))
            })
        };
        self.text(name).map(parse).transpose()
    }

    fn count(&self, name: &str) -> Result<u64, Cause> {
        let missing = || Cause::damaged(format!("it is not an ENVI header, or lacks a \"{name}\" above zero"));
        self.number(name)?.filter(|&count| count > 0).ok_or_else(missing)
    }

    /// A number for each band. They may have decimal commas, if something else parts them.
    pub fn list(&self, name: &str, bands: usize) -> Result<Option<Vec<f64>>, Cause> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let words = || text.split(|letter: char| letter.is_whitespace() || letter == ';');
        let by_commas = words().flat_map(|word| word.split(',')).map(str::to_owned);
        let with_decimal_commas = words().map(|word| word.trim_matches(',').replace(',', "."));
        let read = |words: Vec<String>| -> Option<Vec<f64>> {
            let finite = |word: &String| word.parse().ok().filter(|number: &f64| number.is_finite());
            let numbers: Vec<_> = words.iter().filter(|word| !word.is_empty()).map(finite).collect::<Option<_>>()?;
            (numbers.len() == bands).then_some(numbers)
        };
        let found = read(by_commas.collect()).or_else(|| read(with_decimal_commas.collect()));
        found
            .map(Some)
            .ok_or_else(|| Cause::damaged(format!("\"{name}\" must list a number for each of its {bands} bands")))
    }
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let fields = Fields::of(&text_of(bytes))?;
        let [samples, lines, bands] = [fields.count("samples")?, fields.count("lines")?, fields.count("bands")?];
        let data_type = fields.count("data type")?;
        let width = u8::try_from(data_type).ok().and_then(width_of).ok_or_else(|| {
            Cause::unsupported(format!("its data type is {data_type}, and those that are read are 1 to 5 and 12 to 15"))
        })?;
        if samples.saturating_mul(lines) > MOST_PIXELS
            || bands > MOST_BANDS
            || samples * lines * bands * width > MOST_BYTES
        {
            return Err(Cause::unsupported(format!(
                "it has {samples} × {lines} pixels and {bands} bands. The limits are {} GB, {} megapixels and {MOST_BANDS} bands",
                MOST_BYTES >> 30,
                MOST_PIXELS / 1_000_000
            )));
        }
        if fields.number::<u8>("file compression")?.is_some_and(|kind| kind > 0) {
            return Err(Cause::unsupported(
                "its data is compressed. Unpack it, and take \"file compression\" out of the header",
            ));
        }
        let interleave = match fields.text("interleave").map(str::to_lowercase).as_deref() {
            Some("bsq") => Interleave::Bsq,
            Some("bil") => Interleave::Bil,
            Some("bip") => Interleave::Bip,
            None if bands == 1 => Interleave::Bsq,
            _ => return Err(Cause::damaged("its \"interleave\" must be bsq, bil or bip")),
        };
        let is_big_endian = match fields.number::<u8>("byte order")? {
            None | Some(0) => false,
            Some(1) => true,
            Some(_) => return Err(Cause::damaged("its \"byte order\" must be 0 or 1")),
        };
        let (bands, mut warnings) = (bands as usize, Vec::new());
        let is_good: Vec<_> =
            fields.list("bbl", bands)?.unwrap_or(vec![1.0; bands]).iter().map(|&flag| flag != 0.0).collect();
        if !is_good.contains(&true) {
            return Err(Cause::damaged("its bad-band list marks every band as bad"));
        }
        Ok(Self {
            samples: samples as u32,
            lines: lines as u32,
            bands,
            interleave,
            data_type: data_type as u8,
            wavelengths_nm: wavelengths::in_nanometres(&fields, bands, &mut warnings)?,
            is_good,
            warnings,
            offset: fields.number("header offset")?.unwrap_or(0),
            is_big_endian,
            ignored: fields.number("data ignore value")?,
            corrections: corrections(&fields, bands)?,
        })
    }

    /// Refuses a data file that is too short, or so long that the header must be another's.
    pub(super) fn spare_bytes(&self, length: u64) -> Result<u64, Cause> {
        let values = u64::from(self.samples) * u64::from(self.lines) * self.bands as u64;
        let needed = values * width_of(self.data_type).unwrap_or(1);
        let spare = length.checked_sub(needed.saturating_add(self.offset)).filter(|&spare| spare < needed);
        spare.ok_or_else(|| {
            Cause::damaged(format!(
                "it has {length} bytes, and its header calls for {}: it is cut short, or the header's sizes or data type are wrong",
                needed.saturating_add(self.offset)
            ))
        })
    }
}

/// In bytes.
fn width_of(data_type: u8) -> Option<u64> {
    match data_type {
        1 => Some(1),
        2 | 12 => Some(2),
        3 | 4 | 13 => Some(4),
        5 | 14 | 15 => Some(8),
        _ => None,
    }
}

/// Those that give reflectance come before those that give radiance.
fn corrections(fields: &Fields, bands: usize) -> Result<Vec<[f32; 2]>, Cause> {
    let kind = if fields.text("data reflectance gain values").is_some() { "data reflectance" } else { "data" };
    let gains = fields.list(&format!("{kind} gain values"), bands)?.unwrap_or(vec![1.0; bands]);
    let offsets = fields.list(&format!("{kind} offset values"), bands)?.unwrap_or(vec![0.0; bands]);
    let scale = fields.number::<f64>("reflectance scale factor")?.filter(|&scale| scale > 0.0).unwrap_or(1.0);
    Ok(gains.iter().zip(offsets).map(|(gain, offset)| [(gain / scale) as f32, (offset / scale) as f32]).collect())
}
