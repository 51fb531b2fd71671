/// Saaty's random index, and so the consistency ratio, is tabulated this far.
pub const MOST_COMPARED: usize = 15;

/// The top of Saaty's scale.
pub(crate) const EXTREMELY: f64 = 9.0;
/// How far a pair's two entries may be from reciprocal. It lets 1/8 be typed as 0.13, and still tells 8 from 9.
const RECIPROCAL_TOLERANCE: f64 = 0.06;
/// Far past Saaty's scale of 9, to admit ratios of measurements; short of the number that a spreadsheet keeps for a date.
const LARGEST_RATIO: f64 = 1e3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ComparisonError {
    #[error("{0} things are compared at once; the most is {MOST_COMPARED}, so group some of them")]
    TooMany(usize),
    #[error("the comparisons of {names} things need {names} rows of {names} entries")]
    NotSquare { names: usize },
    #[error(
        "\"{a}\" against \"{b}\" is {value}; a comparison is a ratio from 1/1000 to 1000, such as 3 or 1/3. A spreadsheet may have taken a fraction for a date"
    )]
    NotARatio { a: String, b: String, value: f64 },
    #[error("\"{name}\" against itself is {value}, and must be 1")]
    UnequalToItself { name: String, value: f64 },
    #[error(
        "\"{a}\" against \"{b}\" is {forward}, but \"{b}\" against \"{a}\" is {backward}; one should be 1 over the other"
    )]
    Contradiction { a: String, b: String, forward: f64, backward: f64 },
}

/// How many times each of some things outweighs each other. A pair may be unanswered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparisons {
    count: usize,
    ratios: Vec<Option<f64>>,
}

impl Comparisons {
    pub fn unanswered(count: usize) -> Result<Self, ComparisonError> {
        if count > MOST_COMPARED {
            return Err(ComparisonError::TooMany(count));
        }
        Ok(Self { count, ratios: (0..count * count).map(|at| (at / count == at % count).then_some(1.0)).collect() })
    }

    /// From a matrix in which either entry of a pair, or both, may be blank.
    pub fn from_rows(names: &[String], rows: &[Vec<Option<f64>>]) -> Result<Self, ComparisonError> {
        let mut comparisons = Self::unanswered(names.len())?;
        if rows.len() != names.len() || rows.iter().any(|row| row.len() != names.len()) {
            return Err(ComparisonError::NotSquare { names: names.len() });
        }
        for (a, row) in rows.iter().enumerate() {
            for (b, value) in row.iter().enumerate().filter_map(|(b, value)| Some((b, (*value)?))) {
                if !Self::is_ratio(value) {
                    return Err(ComparisonError::NotARatio { a: names[a].clone(), b: names[b].clone(), value });
                } else if a == b && value != 1.0 {
                    return Err(ComparisonError::UnequalToItself { name: names[a].clone(), value });
                }
            }
        }
        for (a, b) in comparisons.pairs() {
            match (rows[a][b], rows[b][a]) {
                (Some(forward), Some(backward)) if (forward * backward).ln().abs() > RECIPROCAL_TOLERANCE => {
                    let (a, b) = (names[a].clone(), names[b].clone());
                    return Err(ComparisonError::Contradiction { a, b, forward, backward });
                }
                // The entry above 1 is the judgement; the other is its reciprocal, often rounded.
                (Some(forward), Some(backward)) if forward >= backward => comparisons.set(a, b, forward),
                (_, Some(backward)) => comparisons.set(b, a, backward),
                (Some(forward), None) => comparisons.set(a, b, forward),
                (None, None) => {}
            }
        }
        Ok(comparisons)
    }

    pub fn is_ratio(value: f64) -> bool {
        (1.0 / LARGEST_RATIO..=LARGEST_RATIO).contains(&value)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Every pair once, the lower index first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.count;
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
    }

    pub fn get(&self, a: usize, b: usize) -> Option<f64> {
        self.ratios[a * self.count + b]
    }

    /// Says that `a` outweighs `b` by `ratio`, which must pass [`Self::is_ratio`].
    pub fn set(&mut self, a: usize, b: usize, ratio: f64) {
        self.ratios[a * self.count + b] = Some(ratio);
        self.ratios[b * self.count + a] = Some(1.0 / ratio);
    }

    pub(crate) fn without(&self, a: usize, b: usize) -> Self {
        let mut fewer = self.clone();
        fewer.ratios[a * self.count + b] = None;
        fewer.ratios[b * self.count + a] = None;
        fewer
    }

    pub fn answered(&self) -> usize {
        self.pairs().filter(|&(a, b)| self.get(a, b).is_some()).count()
    }

    /// The sets of things that chains of answers link together, each led by its lowest index.
    pub(crate) fn islands(&self) -> Vec<Vec<usize>> {
        let (mut islands, mut apart) = (Vec::new(), Vec::from_iter(0..self.count));
        while !apart.is_empty() {
            let mut island = vec![apart.remove(0)];
            while let Some(next) = apart.iter().position(|&b| island.iter().any(|&a| self.get(a, b).is_some())) {
                island.push(apart.remove(next));
            }
            islands.push(island);
        }
        islands
    }

    /// The first thing that no chain of answers links to the first of all. Without such a link it has no weight.
    pub fn first_unlinked(&self) -> Option<usize> {
        self.islands().get(1).map(|island| island[0])
    }

    pub(crate) fn among(&self, things: &[usize]) -> Self {
        let ratios = things.iter().flat_map(|&a| things.iter().map(move |&b| self.get(a, b)));
        Self { count: things.len(), ratios: ratios.collect() }
    }
}

/// The step of Saaty's scale, from 1/9 to 9, that is nearest to a ratio.
pub fn nearest_on_scale(ratio: f64) -> f64 {
    if ratio >= 1.0 { ratio.round().min(EXTREMELY) } else { ratio.recip().round().min(EXTREMELY).recip() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(forward: Option<f64>, backward: Option<f64>) -> Result<Option<f64>, ComparisonError> {
        let rows = [vec![Some(1.0), forward], vec![backward, None]];
        Ok(Comparisons::from_rows(&["hem".into(), "cuff".into()], &rows)?.get(0, 1))
    }

    #[test]
    fn either_half_will_do_and_rounding_is_forgiven() {
        for (forward, backward) in [(Some(0.13), Some(8.0)), (None, Some(8.0)), (Some(0.125), None)] {
            assert_eq!(pair(forward, backward), Ok(Some(0.125)));
        }
        assert_eq!(pair(None, None), Ok(None));
    }

    #[test]
    fn contradictions_and_non_ratios_are_refused_by_name() {
        for (forward, backward) in [(3.0, 3.0), (8.0, 1.0 / 9.0), (0.0, 1.0), (-3.0, -1.0 / 3.0), (f64::NAN, 1.0)] {
            let message = pair(Some(forward), Some(backward)).unwrap_err().to_string();
            assert!(message.contains("hem") && message.contains("cuff"), "{message}");
        }
    }
}
