/// A comparison as people type it: `3`, `0.33`, `0,33`, `1/3`, `=1/3`, `1:3`, `⅓` or `1 1/2`. A blank or a dash is unanswered.
/// The error completes the sentence "the entry … ".
pub fn parse(text: &str) -> Result<Option<f64>, &'static str> {
    let text = crate::text::narrowed(text);
    if let [whole, fraction] = text.split_whitespace().collect::<Vec<_>>()[..]
        && let Ok(whole) = whole.parse::<u32>()
        && !fraction.starts_with(['/', ':', '⁄'])
    {
        let fraction = parse(fraction)?.filter(|&fraction| fraction < 1.0);
        return fraction.map(|fraction| Some(f64::from(whole) + fraction)).ok_or("is not a number or a fraction");
    }
    let text: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let text = text.trim_start_matches(['=', '\'']);
    if matches!(text.to_lowercase().as_str(), "" | "-" | "–" | "—" | "na" | "n/a") {
        return Ok(None);
    }
    if let Some(at) = ["½", "⅓", "¼", "⅕", "⅙", "⅐", "⅛", "⅑"].iter().position(|&fraction| fraction == text)
    {
        return Ok(Some(1.0 / (at + 2) as f64));
    }
    let number = |part: &str| part.replace(',', ".").parse::<f64>().ok().filter(|value| value.is_finite());
    let value = match text.split_once(['/', ':', '⁄']) {
        Some((above, below)) => number(above).zip(number(below)).map(|(above, below)| above / below),
        None => number(text),
    };
    let is_date =
        text.contains(|c: char| c.is_ascii_digit()) && (text.contains('-') || text.matches(['/', '.']).count() > 1);
    match value {
        Some(value) => Ok(Some(value)),
        None if is_date => Err("looks like a fraction that a spreadsheet turned into a date; type it as =1/3 or 0.333"),
        None => Err("is not a number or a fraction"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_quarter_is_a_quarter() {
        for text in ["0.25", "0,25", " .25 ", "1/4", "1 / 4", "=1/4", "1:4", "¼", "2.5E-01", "0 1/4", "1 /4"] {
            assert_eq!(parse(text), Ok(Some(0.25)), "{text}");
        }
    }

    #[test]
    fn a_fraction_turned_into_a_date_is_not_guessed() {
        for text in ["03-Jan", "1/3/2026", "2026-01-03", "01.03.2026"] {
            assert!(parse(text).unwrap_err().contains("date"), "{text}");
        }
    }
}
