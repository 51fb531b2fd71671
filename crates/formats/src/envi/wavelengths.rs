//! The bands' wavelengths, in whatever unit the header gives them.

use super::header::Fields;
use crate::Cause;

/// From the far ultraviolet to the thermal infrared. No camera for cloth goes beyond.
const PLAUSIBLE_NM: std::ops::RangeInclusive<f64> = 150.0..=30_000.0;

pub(super) fn in_nanometres(
    fields: &Fields,
    bands: usize,
    warnings: &mut Vec<String>,
) -> Result<Option<Vec<f32>>, Cause> {
    let stated = fields.text("wavelength units").unwrap_or_default().to_lowercase();
    let listed = fields.list("wavelength", bands)?.map(|numbers| (numbers, stated));
    let Some((numbers, unit)) = listed.or_else(|| from_names(fields.text("band names")?, bands)) else {
        return Ok(None);
    };
    let is_counting =
        numbers[0] <= 1.0 && (0..).zip(&numbers).all(|(at, number)| *number == numbers[0] + f64::from(at));
    let by = |convert: fn(f64) -> f64| {
        let converted = numbers.iter().map(|&number| convert(number));
        converted.map(|nm| PLAUSIBLE_NM.contains(&nm).then_some(nm as f32)).collect::<Option<Vec<_>>>()
    };
    let as_stated = match unit.as_str() {
        "index" => return Ok(None),
        "" | "unknown" if is_counting => return Ok(None),
        unit if unit == "nm" || unit.starts_with("nano") => by(|nm| nm),
        unit if ["um", "µm", "μm"].contains(&unit) || unit.starts_with("micro") => by(|um| um * 1e3),
        unit if unit == "mm" || unit.starts_with("milli") => by(|mm| mm * 1e6),
        unit if unit == "cm" || unit.starts_with("centi") => by(|cm| cm * 1e7),
        unit if unit == "m" || unit.starts_with("met") => by(|metres| metres * 1e9),
        unit if unit.starts_with("angstrom") => by(|angstroms| angstroms / 10.0),
        unit if unit.starts_with("wavenumber") || unit == "cm-1" => by(|per_cm| 1e7 / per_cm),
        _ => None,
    };
    if as_stated.is_some() {
        return Ok(as_stated);
    }
    let guessed = by(|nm| nm).zip(Some("nanometres")).or_else(|| by(|um| um * 1e3).zip(Some("micrometres")));
    warnings.push(match &guessed {
        Some((_, unit)) => format!("its wavelengths' unit is missing or does not fit them, and is taken to be {unit}"),
        None => "its wavelengths are not those of light, so its bands go by number".to_owned(),
    });
    Ok(guessed.map(|(wavelengths, _)| wavelengths))
}

/// GDAL keeps them only in names such as "450.5 Nanometers".
fn from_names(names: &str, bands: usize) -> Option<(Vec<f64>, String)> {
    let read = |name: &str| {
        let (number, unit) = name.trim().split_at(name.trim().find(char::is_alphabetic)?);
        Some((number.trim().parse::<f64>().ok()?, unit.to_lowercase()))
    };
    let (numbers, mut units): (Vec<_>, Vec<_>) =
        names.split(',').map(read).collect::<Option<Vec<_>>>()?.into_iter().unzip();
    units.pop().filter(|_| numbers.len() == bands).map(|unit| (numbers, unit))
}
