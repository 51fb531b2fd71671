//! The named ways in which two systems interlace, and their drafts.

use std::fmt;
use std::str::FromStr;

/// A photograph does not say which system is the warp, so a twill's longer float is named first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Tabby,
    /// Tabby with the threads of both systems in pairs.
    Basket,
    Twill {
        over: u8,
        under: u8,
        form: TwillForm,
    },
    Satin {
        ends: u8,
    },
    /// Tabby in which one system is packed so closely that it hides the other.
    Tapestry,
    /// The threads were counted, but they interlace in no way that is named here, or the crossings are unclear.
    Other,
}

/// How a twill's wales run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwillForm {
    Plain,
    /// They turn back along one system: herringbone and chevron.
    Broken,
    /// They turn back along both: diamond and lozenge.
    Diamond,
}

/// Which thread lies on top at each crossing. Columns are threads of system 1, and rows those of system 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub columns: usize,
    /// Row by row. True where system 1 is on top.
    pub cells: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is no binding: write one such as tabby, basket 2/2, twill 2/1, diamond twill 2/2, satin 5 or other")]
pub struct UnknownBinding(pub String);

impl Draft {
    pub fn from_fn(columns: usize, rows: usize, is_first_on_top: impl Fn(usize, usize) -> bool) -> Self {
        Self { columns, cells: (0..rows * columns).map(|at| is_first_on_top(at % columns, at / columns)).collect() }
    }

    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns).unwrap_or(0)
    }
}

impl Binding {
    /// The usual ones, for a menu.
    pub const COMMON: [Self; 13] = [
        Self::Tabby,
        Self::Basket,
        Self::twill(2, 1, TwillForm::Plain),
        Self::twill(2, 2, TwillForm::Plain),
        Self::twill(3, 1, TwillForm::Plain),
        Self::twill(2, 1, TwillForm::Broken),
        Self::twill(2, 2, TwillForm::Broken),
        Self::twill(2, 1, TwillForm::Diamond),
        Self::twill(2, 2, TwillForm::Diamond),
        Self::Satin { ends: 5 },
        Self::Satin { ends: 8 },
        Self::Tapestry,
        Self::Other,
    ];

    pub const fn twill(over: u8, under: u8, form: TwillForm) -> Self {
        Self::Twill { over, under, form }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tabby => f.write_str("tabby"),
            Self::Basket => f.write_str("basket 2/2"),
            Self::Twill { over, under, form: TwillForm::Plain } => write!(f, "twill {over}/{under}"),
            Self::Twill { over, under, form: TwillForm::Broken } => write!(f, "twill {over}/{under} broken"),
            Self::Twill { over, under, form: TwillForm::Diamond } => write!(f, "twill {over}/{under} diamond"),
            Self::Satin { ends } => write!(f, "satin {ends}"),
            Self::Tapestry => f.write_str("tabby, weft-faced"),
            Self::Other => f.write_str("other"),
        }
    }
}

impl FromStr for Binding {
    type Err = UnknownBinding;

    /// Reads what [`fmt::Display`] writes, with the words in any order, and the usual synonyms.
    fn from_str(text: &str) -> Result<Self, UnknownBinding> {
        let lower = text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let numbers = lower.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let numbers: Vec<u8> = numbers.map(|digits| digits.parse().unwrap_or(0)).collect();
        let form = if says(&["diamond", "lozenge"]) {
            TwillForm::Diamond
        } else if says(&["broken", "herringbone", "chevron"]) {
            TwillForm::Broken
        } else {
            TwillForm::Plain
        };
        match numbers[..] {
            [a @ 1..=16, b @ 1..=16] if says(&["twill"]) && a + b > 2 => Ok(Self::twill(a.max(b), a.min(b), form)),
            [ends @ 4..=32] if says(&["satin"]) => Ok(Self::Satin { ends }),
            [] | [2, 2] if says(&["basket"]) => Ok(Self::Basket),
            [] if says(&["tapestry", "weft-faced"]) => Ok(Self::Tapestry),
            [] if says(&["tabby", "plain weave"]) => Ok(Self::Tabby),
            [] if says(&["other"]) => Ok(Self::Other),
            _ => Err(UnknownBinding(text.to_owned())),
        }
    }
}
