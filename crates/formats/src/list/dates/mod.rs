//! Dates as museums type them.

mod words;

use std::ops::RangeInclusive;

use self::words::{Word, words};

/// Anything later is not a year: it may be a spreadsheet's count of days.
const LATEST: i32 = 2100;

/// The earliest and latest years that a date allows, with those BC negative. "Circa" widens nothing.
/// `None` for whatever is not understood in full, such as "Viking Age" or "after 834".
pub fn years(text: &str) -> Option<RangeInclusive<i32>> {
    let text = crate::text::narrowed(text);
    // A name may stand beside the years, as in "Dynasty 18, ca. 1550–1295 B.C."
    let without_names = || {
        let (known, names): (Vec<_>, Vec<_>) =
            text.split([',', ';', '(', ')']).partition(|clause| words(clause).is_some());
        if names.into_iter().any(qualifies) { None } else { span(&known.join(",")) }
    };
    span(&text).or_else(without_names)
}

/// Whether a clause with no number of its own changes the meaning of another's, as in "1150 (BP)" and "834, or later".
fn qualifies(clause: &str) -> bool {
    const WORDS: &str = "bp ah hijri uncal uncalibrated after before later earlier post ante tpq taq \
                         nach vor später früher après avant efter etter före før senere senare";
    let clause = clause.to_lowercase().replace('.', "");
    let is_said = |word| clause.split(|letter: char| !letter.is_alphabetic()).any(|said| said == word);
    !clause.contains(|letter: char| letter.is_ascii_digit()) && WORDS.split_whitespace().any(is_said)
}

/// One end of a span.
#[derive(Clone, Copy, Default)]
struct End {
    number: Option<i32>,
    is_ordinal: bool,
    counts: Option<i32>,
    begins: bool,
    is_before_christ: Option<bool>,
    part: Option<(i32, i32)>,
    leeway: i32,
}

fn span(text: &str) -> Option<RangeInclusive<i32>> {
    let mut words = words(text)?;
    if let Some(year) = year_of_day(&words) {
        return Some(year..=year);
    }
    // A dash with nothing to its left is a minus.
    for at in 0..words.len() {
        if words[at] == Word::To && (at == 0 || words[at - 1] == Word::To) && text.contains(['-', '−']) {
            words[at] = Word::BeforeChrist(true);
        }
    }
    let is_signed = text.trim_start().starts_with(['-', '−']);
    let ends: Vec<_> = words.split(|word| *word == Word::To).map(End::of).collect::<Option<_>>()?;
    let (first, last) = match ends[..] {
        [only] => (only, only),
        [first, last] if is_signed => (first, End { is_before_christ: last.is_before_christ.or(Some(false)), ..last }),
        [first, last] => completed(first, last),
        _ => return None,
    };
    let (earliest, latest) = (*first.years()?.start(), *last.years()?.end());
    (earliest <= latest && latest <= LATEST).then_some(earliest..=latest)
}

/// In whichever order the day and the month stand.
fn year_of_day(words: &[Word]) -> Option<i32> {
    let is_said = |word: &&Word| !matches!(word, Word::To | Word::Ordinal);
    match words.iter().filter(is_said).collect::<Vec<_>>()[..] {
        [Word::Month, &Word::Number(year @ 1000..=LATEST)]
        | [Word::Month, Word::Number(1..=31), &Word::Number(year @ 1000..=LATEST)]
        | [Word::Number(1..=31), Word::Month, &Word::Number(year @ 1000..=LATEST)]
        | [&Word::Number(year @ 1000..=LATEST), Word::Number(1..=12), Word::Number(1..=31)]
        | [Word::Number(1..=31), Word::Number(1..=31), &Word::Number(year @ 1000..=LATEST)] => Some(year),
        _ => None,
    }
}

/// What is said once holds for both ends: "5th–2nd century BC", "early to mid 5th century", "1460–75".
fn completed(mut first: End, mut last: End) -> (End, End) {
    first.number = first.number.or(last.number);
    if first.is_ordinal || first.number.is_some_and(|number| number <= 21) {
        first.counts = first.counts.or(last.counts);
    }
    first.is_before_christ = first.is_before_christ.or(last.is_before_christ);
    if let (Some(from), Some(to)) = (first.number, last.number) {
        // "公元前5–3世纪" counts down, and "200 BC–100" may run either side of Christ.
        let is_falling = first.is_before_christ == Some(true) && to <= from;
        last.is_before_christ = last.is_before_christ.or(Some(is_falling));
        if first.is_before_christ != Some(true) && last.counts.is_none() && from >= 100 && (1..100).contains(&to) {
            last.number = Some(from - from % if to < 10 && from % 100 >= 10 { 10 } else { 100 } + to);
        }
    }
    (first, last)
}

impl End {
    fn of(words: &[Word]) -> Option<Self> {
        let (mut end, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            match *word {
                Word::Number(number) if end.number.is_none() => end.number = Some(number),
                Word::Ordinal => end.is_ordinal = true,
                Word::Counts(years) => end.counts = Some(years),
                Word::C if end.number.is_some_and(|number| number <= 21) => end.counts = Some(100),
                Word::C | Word::Filler => {}
                Word::Begins => end.begins = true,
                Word::BeforeChrist(is_before) => end.is_before_christ = Some(is_before),
                Word::Part(which, of) => end.part = Some((which, of)),
                Word::Parts(of) => {
                    (end.part, end.is_ordinal) = (Some((end.number.take().filter(|&which| which <= of)?, of)), false);
                }
                Word::GiveOrTake => match words.next()? {
                    Word::Number(years) => end.leeway = *years,
                    _ => return None,
                },
                Word::Number(_) | Word::To | Word::Month => return None,
            }
        }
        (end.number.is_some() || end.part.is_some()).then_some(end)
    }

    fn years(&self) -> Option<RangeInclusive<i32>> {
        let number = self.number?;
        let (first, length) = match self.counts {
            Some(years) if (1..=40).contains(&number) => ((number - 1) * years + 1, years),
            None if self.begins && number % 10 == 0 => (number, if number % 100 == 0 { 100 } else { 10 }),
            None if !self.is_ordinal && !self.begins => (number, 1),
            _ => return None,
        };
        let earliest = if self.is_before_christ == Some(true) { 1 - first - length } else { first };
        let (which, of) = self.part.filter(|_| length > 1).unwrap_or((1, 1));
        Some(earliest + length * (which - 1) / of - self.leeway..=earliest + length * which / of - 1 + self.leeway)
    }
}
