//! The words that dates are made of.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Number(i32),
    /// The "th" of "5th".
    Ordinal,
    /// The number counts spans of so many years.
    Counts(i32),
    /// The number is the first of a round span, as in "1920s" and "800-tallet".
    Begins,
    /// Either "circa" or "century", by where it stands.
    C,
    BeforeChrist(bool),
    /// Which of how many parts of a span.
    Part(i32, i32),
    /// The number before it says which of so many parts.
    Parts(i32),
    To,
    GiveOrTake,
    Month,
    /// It changes no year.
    Filler,
}

/// Spaces and full stops between a phrase's letters do not count.
const PHRASES: [(Word, &str); 19] = [
    (Word::BeforeChrist(true), "bc bce vchr vuz avjc avj-c avantjc avantj-c avantnotreère fkr fvt 公元前 西元前 前"),
    (Word::BeforeChrist(false), "ad ce nchr apjc apj-c aprjc aprj-c aprèsjc aprèsj-c ekr evt 公元 西元"),
    (
        Word::Counts(100),
        "century centuries cent jh jhd jhdt jahrhundert jahrhunderts siècle siècles århundre århundrede årh 世纪 世紀",
    ),
    (Word::Counts(1000), "millennium millennia jt jahrtausend millénaire årtusen årtusinde"),
    (Word::Begins, "s 's ’s tallet talet tal -tallet -talet -tal 年代"),
    (Word::Ordinal, "st nd rd th e er ère ème"),
    (Word::C, "c"),
    (Word::Part(1, 3), "early early- anfang frühes début tidlig tidigt 早期 初"),
    (Word::Part(2, 3), "mid mid- middle mitte milieu midten mitten 中期 中叶"),
    (Word::Part(3, 3), "late late- ende spätes fin sent 晚期 末"),
    (Word::Parts(2), "half hälfte moitié halvdel"),
    (Word::Parts(4), "quarter viertel quart"),
    (Word::Number(1), "first erste première"),
    (Word::Number(2), "second zweite seconde"),
    (Word::Number(3), "third"),
    (Word::To, "- / ~ to or and bis à au til till 至 到"),
    (Word::GiveOrTake, "± +/-"),
    (
        Word::Month,
        "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september \
         october november december januar februar märz mars mai maj juni juli oktober dezember desember janvier février \
         avril juin juillet août septembre octobre novembre décembre",
    ),
    (
        Word::Filler,
        "ca circa about around approx probably possibly between from the of cal um etwa des vers du omkring av af 约 約 年 ? , ( )",
    ),
];

/// `None` if any word is unknown, since it might change the meaning: "after", "dynasty", "BP".
pub fn words(text: &str) -> Option<Vec<Word>> {
    let text = text.replace(['–', '—', '‐', '‑', '−'], "-");
    let (mut rest, mut words) = (text.as_str(), Vec::new());
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() {
            return Some(words);
        }
        let (word, after) = number(rest).or_else(|| phrase(rest, words.last())).or_else(|| roman(rest))?;
        words.extend((word != Word::Filler).then_some(word));
        rest = after;
    }
}

fn is_gap(sign: char) -> bool {
    sign.is_whitespace() || sign == '.'
}

fn number(text: &str) -> Option<(Word, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    if (1..=2).contains(&end) && text[end..].strip_prefix([',', '.']).is_some_and(|group| digits(group) == 3) {
        end += 4;
    }
    let value = text[..end].replace([',', '.'], "").parse().ok().filter(|&value| value < 100_000)?;
    Some((Word::Number(value), &text[end..]))
}

/// Up to XXI, in capitals.
fn roman(text: &str) -> Option<(Word, &str)> {
    const UNITS: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    let (numeral, rest) = text.split_at(text.bytes().take_while(|letter| b"IVX".contains(letter)).count());
    let value = (1..=21).find(|value| "X".repeat(value / 10) + UNITS[value % 10] == numeral)?;
    // By itself it is more likely a phase or a layer than a year.
    (!rest.trim_matches(is_gap).is_empty()).then_some((Word::Number(value as i32), rest))
}

/// The longest that the text begins with.
fn phrase<'a>(text: &'a str, before: Option<&Word>) -> Option<(Word, &'a str)> {
    let after = |phrase: &str| {
        let mut rest = text;
        for sign in phrase.chars() {
            rest = rest.trim_start_matches(is_gap).strip_prefix(|found: char| found.to_lowercase().eq([sign]))?;
        }
        let is_latin = |sign: char| sign.is_alphabetic() && sign < '\u{250}';
        (!(phrase.ends_with(is_latin) && rest.starts_with(is_latin))).then_some(rest)
    };
    let all = PHRASES.iter().flat_map(|(word, phrases)| phrases.split(' ').map(move |phrase| (*word, phrase)));
    let (word, rest) =
        all.filter_map(|(word, phrase)| Some((word, after(phrase)?))).min_by_key(|(_, rest)| rest.len())?;
    // The French "Ve s." is a century.
    Some((if word == Word::Begins && before == Some(&Word::Ordinal) { Word::Counts(100) } else { word }, rest))
}
