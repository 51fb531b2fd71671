//! Spoils a sound file as disks, editors and other programs do.

use std::ops::Range;

use fastrand::Rng;
use serde_json::Value;

const NUMBERS: [&str; 24] = [
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "3",
    "0.5",
    "255",
    "360",
    "65536",
    "2147483647",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "-9223372036854775808",
    "1e-9",
    "1e9",
    "3e38",
    "1e308",
    "-1e308",
    "1e-320",
    "nan",
    "inf",
    "",
];
const SCRAPS: [&str; 16] = ["\n", "\r", " ", "\t", "\0", "\"", ",", ";", "/", "\\", "#", "{", "(", "<", "袖", "é"];
const WORDS: [u32; 7] = [0, 1, 0x7f7f_ffff, 0x7f80_0000, 0x7fc0_0000, 0x8000_0000, u32::MAX];

pub fn mutated(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    // Most trials change one thing, so that they get past the first checks.
    for _ in 0..[1, 1, 1, 2, 3, 8][random.usize(..6)] {
        match serde_json::from_slice::<Value>(&bytes).ok().filter(|_| random.u8(..8) > 0) {
            Some(mut json) => {
                spoil_json(&mut json, random);
                bytes = json.to_string().into_bytes();
            }
            None if bytes.is_empty() => {}
            None => spoil_bytes(&mut bytes, random),
        }
    }
    bytes
}

fn spoil_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..bytes.len());
    let is_digit = |byte: u8| byte.is_ascii_digit() || b".-".contains(&byte);
    let [line, other_line] = [(); 2].map(|()| run(bytes, random, |byte| byte != b'\n'));
    let [word, other_word] = [(); 2].map(|()| run(bytes, random, |byte| byte.is_ascii_alphanumeric()));
    let (range, new) = match random.u8(..14) {
        0 => (at..at + 1, vec![bytes[at] ^ 1 << random.u8(..8)]),
        1 => (at..bytes.len(), Vec::new()),
        2 => (at..(at + random.usize(1..40)).min(bytes.len()), Vec::new()),
        3 => (at..at, random.choice(SCRAPS).unwrap().into()),
        4 => (at..(at + 4).min(bytes.len()), random.choice(WORDS).unwrap().to_le_bytes().into()),
        5 => (line.start..(line.end + 1).min(bytes.len()), Vec::new()),
        6 => (line.start..line.start, [&bytes[other_line], b"\n"].concat().repeat(random.usize(1..4))),
        7 => (line, bytes[other_line].to_vec()),
        8 | 9 => (word, bytes[other_word].to_vec()),
        10 => (at..at, bytes[at..=at].repeat(20_000)),
        _ => (run(bytes, random, is_digit), random.choice(NUMBERS).unwrap().into()),
    };
    bytes.splice(range, new);
}

/// Any one run of bytes that belong together.
fn run(bytes: &[u8], random: &mut Rng, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let inside = (random.usize(..bytes.len())..bytes.len()).find(|&at| belongs(bytes[at])).unwrap_or(0);
    let start = (0..inside).rev().take_while(|&at| belongs(bytes[at])).last().unwrap_or(inside);
    start..(inside..bytes.len()).find(|&at| !belongs(bytes[at])).unwrap_or(bytes.len())
}

fn spoil_json(json: &mut Value, random: &mut Rng) {
    let mut pointers = vec![String::new()];
    let mut done = 0;
    while let Some(pointer) = pointers.get(done).cloned() {
        done += 1;
        match json.pointer(&pointer) {
            Some(Value::Array(items)) => pointers.extend((0..items.len()).map(|at| format!("{pointer}/{at}"))),
            Some(Value::Object(fields)) => pointers.extend(fields.keys().map(|key| format!("{pointer}/{key}"))),
            _ => {}
        }
    }
    let [target, other] = [(); 2].map(|()| random.choice(&pointers).unwrap());
    let other = json.pointer(other).cloned().unwrap_or_default();
    let Some(value) = json.pointer_mut(target) else { return };
    let number = random.choice(NUMBERS).unwrap();
    match (random.u8(..6), value) {
        (0, value) => *value = other,
        (1, Value::Array(items)) => items.clear(),
        (2, Value::Array(items)) => items.extend(random.choice(items.clone())),
        (3, Value::Array(items)) => random.shuffle(items),
        (_, Value::Array(items)) => items.retain(|_| random.u8(..4) > 0),
        (_, Value::Object(fields)) => fields.retain(|_, _| random.u8(..4) > 0),
        (1..=3, Value::String(text)) if !text.is_empty() => {
            let mut bytes = std::mem::take(text).into_bytes();
            spoil_bytes(&mut bytes, random);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        (1 | 2, value @ Value::Number(_)) => *value = (value.as_f64().unwrap() * (4.0 * random.f64() - 1.5)).into(),
        (_, value) => *value = serde_json::from_str(number).unwrap_or_else(|_| number.into()),
    }
}
