//! Numbers and names as both front ends show them.

/// To three significant digits, or all the whole ones, without trailing zeros.
pub fn figure(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    let text = format!("{value:.*}", decimals.clamp(0.0, 12.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

pub fn length(metres: f64) -> String {
    match metres.abs() {
        ..0.00999 => format!("{} mm", figure(metres * 1000.0)),
        ..2.999 => format!("{} cm", figure(metres * 100.0)),
        _ => format!("{} m", figure(metres)),
    }
}

/// For a scale bar: the longest of 1, 2 and 5 times a power of ten that fits.
pub fn round_length(longest: f64) -> f64 {
    let power = 10_f64.powf(longest.log10().floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&length| length <= longest).unwrap_or(power)
}

/// Such as "12.4 × 8 cm".
pub fn size_cm(sides_m: impl IntoIterator<Item = f64>) -> String {
    let sides: Vec<_> = sides_m.into_iter().map(|side| figure((side * 10_000.0).round() / 100.0)).collect();
    format!("{} cm", sides.join(" × "))
}

/// A share of 1.
pub fn percent(share: f64) -> String {
    format!("{}%", figure((share * 10_000.0).round() / 100.0))
}

/// Such as "1 piece" or "12,500 triangles".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// Such as "F1, F2 and 40 more".
pub fn some_of(names: &[String], most: usize) -> String {
    let more = names.len().saturating_sub(most);
    names[..names.len() - more].join(", ")
        + &if more > 0 { format!(" and {} more", grouped(more)) } else { String::new() }
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Those of a step in the history, each as "name: value".
pub fn settings(entry: &selvedge_project::Entry) -> impl Iterator<Item = String> {
    let plain = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    entry.settings.iter().map(move |(name, value)| format!("{name}: {}", plain(value)))
}

/// `wanted`, with a number after it if it is taken.
pub fn unused_name<'a>(wanted: &str, taken: impl IntoIterator<Item = &'a str>) -> String {
    let taken: Vec<_> = taken.into_iter().collect();
    numbered(wanted).find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}

pub(crate) fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned()).chain((2..).map(move |number| format!("{name} {number}")))
}

/// Without the characters that some system forbids in a file's name.
pub fn file_name(name: &str) -> String {
    name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_and_every_whole_one() {
        assert_eq!(
            [0.0, 0.000_123_45, 1.5, 99.96, 120.0, -12_345.6].map(figure),
            ["0", "0.000123", "1.5", "100", "120", "-12346"]
        );
        assert_eq!([0.0002, 0.01, 1.72, 5.0].map(length), ["0.2 mm", "1 cm", "172 cm", "5 m"]);
        assert_eq!([0.19, 3.0, 70.0].map(round_length), [0.1, 2.0, 50.0]);
        assert_eq!(count(1_002_030, "point"), "1,002,030 points");
    }
}
