//! Fuzzy comprehensive evaluation: raters give one of five grades, and the share of each grade is weighted up the tree.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    VeryPoor,
    Poor,
    Fair,
    Good,
    Excellent,
}

impl Grade {
    pub const ALL: [Self; 5] = [Self::VeryPoor, Self::Poor, Self::Fair, Self::Good, Self::Excellent];

    pub fn word(self) -> &'static str {
        ["Very poor", "Poor", "Fair", "Good", "Excellent"][self as usize]
    }

    /// From 0 to 1, in even steps.
    pub fn merit(self) -> f64 {
        self as usize as f64 / (Self::ALL.len() - 1) as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub alternative: usize,
    pub expert: Option<usize>,
    pub grade: Grade,
    /// How many gave it: 1 for an expert, and any positive number for a questionnaire's tally.
    pub raters: f64,
}

/// The share of each grade, the worst first. They sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Membership(pub [f64; Grade::ALL.len()]);

impl Membership {
    /// `None` if nobody has rated the alternative.
    pub fn of(ratings: &[Rating], alternative: usize) -> Option<Self> {
        let only = |grade| Self(Grade::ALL.map(|other| f64::from(other == grade)));
        let own = ratings.iter().filter(|rating| rating.alternative == alternative);
        Self::mixed(own.map(|rating| (rating.raters, only(rating.grade))))
    }

    /// The weighted average operator, which unlike maximum and minimum loses no rater's voice.
    pub(crate) fn mixed(parts: impl Iterator<Item = (f64, Self)>) -> Option<Self> {
        let mut sums = [0.0; Grade::ALL.len()];
        for (weight, part) in parts {
            sums.iter_mut().zip(part.0).for_each(|(sum, share)| *sum += weight * share);
        }
        let total: f64 = sums.iter().sum();
        (total > 0.0 && total.is_finite()).then(|| Self(sums.map(|sum| sum / total)))
    }

    pub fn merit(&self) -> f64 {
        Grade::ALL.iter().zip(self.0).map(|(grade, share)| grade.merit() * share).sum()
    }

    /// The grade with the greatest share; of equals, the lower.
    pub fn grade(&self) -> Grade {
        let greatest = self.0.into_iter().fold(0.0, f64::max);
        Grade::ALL[self.0.iter().position(|&share| share > greatest - 1e-9).unwrap_or(0)]
    }
}
