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
#[error("\"{0}\" is not the name of a binding")]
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

    /// Reads just what [`fmt::Display`] writes, which is how a binding is stored.
    fn from_str(text: &str) -> Result<Self, UnknownBinding> {
        let numbers: Vec<u8> = text.split([' ', '/']).filter_map(|word| word.parse().ok()).collect();
        let numbered = match numbers[..] {
            [over @ 1..=16, under @ 1..=16] => [TwillForm::Plain, TwillForm::Broken, TwillForm::Diamond]
                .map(|form| Self::twill(over, under, form))
                .into(),
            [ends @ 4..=32] => vec![Self::Satin { ends }],
            _ => Vec::new(),
        };
        let named = Self::COMMON.into_iter().chain(numbered).find(|binding| binding.to_string() == text);
        named.ok_or_else(|| UnknownBinding(text.to_owned()))
    }
}
