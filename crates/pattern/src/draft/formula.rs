//! Arithmetic on named dimensions: `+ - * /`, brackets, `pi` and a few functions. Angles are degrees.

use std::collections::HashMap;
use std::f64::consts::PI;

/// Far more than anyone types, and far less than the stack holds.
const DEEPEST_NESTING: usize = 64;

pub(super) type Names<'a> = HashMap<&'a str, f64>;

pub(super) fn is_name(text: &str) -> bool {
    text != "pi" && text.starts_with(char::is_alphabetic) && text.chars().all(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn evaluate(text: &str, names: &Names) -> Result<f64, String> {
    let mut reader = Reader { rest: text, names, depth: 0 };
    let value = reader.sum().and_then(|value| match reader.rest.trim() {
        "" if value.is_finite() => Ok(value),
        "" => Err("it has no value with these dimensions".to_owned()),
        rest if rest.starts_with(',') => Err("write decimals with a point, not a comma".to_owned()),
        rest => Err(format!("\"{rest}\" is not understood")),
    });
    value.map_err(|why| format!("in \"{text}\", {why}"))
}

struct Reader<'a> {
    rest: &'a str,
    names: &'a Names<'a>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn sum(&mut self) -> Result<f64, String> {
        let mut value = self.product()?;
        while let Some(sign) = self.take(&['+', '-']) {
            value += if sign == '+' { self.product()? } else { -self.product()? };
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<f64, String> {
        let mut value = self.factor()?;
        while let Some(sign) = self.take(&['*', '/']) {
            value = if sign == '*' { value * self.factor()? } else { value / self.factor()? };
        }
        Ok(value)
    }

    fn factor(&mut self) -> Result<f64, String> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err("brackets are nested too deeply".to_owned());
        }
        let value = match self.take(&['-', '(']) {
            Some('-') => -self.factor()?,
            Some(_) => self.sum().and_then(|value| self.close(value))?,
            None => self.word()?,
        };
        self.depth -= 1;
        Ok(value)
    }

    fn word(&mut self) -> Result<f64, String> {
        let end = self.rest.find(|letter| !is_in_name(letter) && letter != '.').unwrap_or(self.rest.len());
        let word: &'a str = &self.rest[..end];
        self.rest = &self.rest[end..];
        if word.is_empty() {
            Err("a number or a name is missing".to_owned())
        } else if !word.starts_with(char::is_alphabetic) {
            word.parse().map_err(|_| format!("\"{word}\" is not a number"))
        } else if self.take(&['(']).is_some() {
            let mut arguments = vec![self.sum()?];
            while self.take(&[',']).is_some() {
                arguments.push(self.sum()?);
            }
            self.close(apply(word, &arguments)?)
        } else {
            let known = self.names.get(word).copied().or((word == "pi").then_some(PI));
            known.ok_or_else(|| format!("no dimension is named \"{word}\""))
        }
    }

    fn close(&mut self, value: f64) -> Result<f64, String> {
        self.take(&[')']).map(|_| value).ok_or_else(|| "a closing bracket is missing".to_owned())
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|sign| signs.contains(sign))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }
}

fn apply(function: &str, arguments: &[f64]) -> Result<f64, String> {
    Ok(match (function, arguments) {
        ("sqrt", &[x]) => x.sqrt(),
        ("abs", &[x]) => x.abs(),
        ("sin", &[angle]) => angle.to_radians().sin(),
        ("cos", &[angle]) => angle.to_radians().cos(),
        ("tan", &[angle]) => angle.to_radians().tan(),
        ("asin", &[x]) => x.asin().to_degrees(),
        ("atan2", &[y, x]) => y.atan2(x).to_degrees(),
        ("hypot", &[x, y]) => x.hypot(y),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        _ => return Err(format!("there is no function \"{function}\" of {} values", arguments.len())),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_has_its_usual_order() {
        let names = Names::from([("hem", 250.0), ("Ärmel_2", 4.0)]);
        assert_eq!(evaluate(" hem/2/5 - -Ärmel_2 * (1 + .5) - 1", &names), Ok(30.0));
        assert_eq!(evaluate("hypot(3, Ärmel_2) + atan2(1, 1)", &names), Ok(50.0));
    }

    #[test]
    fn a_fault_is_named() {
        let deep = "(".repeat(100_000);
        for (text, fault) in [
            ("hme / 2", "\"hme\""),
            ("58,5", "point"),
            ("58 cm", "\"cm\""),
            ("(1 + 2", "bracket"),
            ("sqrt(-1)", "no value"),
            ("1 / 0", "no value"),
            ("", "missing"),
            (&deep, "too deeply"),
        ] {
            assert!(evaluate(text, &Names::new()).unwrap_err().contains(fault), "{fault}");
        }
    }
}
