use std::fmt;
use std::str::FromStr;

/// What a scan's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Millimetre,
    Centimetre,
    Metre,
    Inch,
}

impl Unit {
    pub const ALL: [Self; 4] = [Self::Millimetre, Self::Centimetre, Self::Metre, Self::Inch];
    const METRIC: [Self; 3] = [Self::Millimetre, Self::Centimetre, Self::Metre];

    pub const fn metres(self) -> f64 {
        match self {
            Self::Millimetre => 0.001,
            Self::Centimetre => 0.01,
            Self::Metre => 1.0,
            Self::Inch => 0.0254,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Millimetre => "mm",
            Self::Centimetre => "cm",
            Self::Metre => "m",
            Self::Inch => "in",
        }
    }

    /// For a sentence, where "in in" would not read.
    pub fn name(self) -> &'static str {
        match self {
            Self::Millimetre => "millimetres",
            Self::Centimetre => "centimetres",
            Self::Metre => "metres",
            Self::Inch => "inches",
        }
    }

    /// The unit in which `length` comes nearest, by ratio, to `typical_m`. It is a guess, and must be shown as one. Size
    /// cannot tell inches from centimetres, so it is never inches.
    pub fn likeliest(length: f64, typical_m: f64) -> Self {
        let misfit = |unit: &Self| (length * unit.metres() / typical_m).ln().abs();
        Self::METRIC.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(Self::Metre)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.symbol())
    }
}

impl FromStr for Unit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|unit| unit.symbol().eq_ignore_ascii_case(text)).ok_or("use mm, cm, m or in")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stature_tells_its_unit() {
        assert_eq!([1720.0, 172.0, 1.72].map(|stature| Unit::likeliest(stature, 1.6)), Unit::METRIC);
    }
}
