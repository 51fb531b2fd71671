/// One number for each vertex of a mesh, named so that one viewer and one legend serve every analysis.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// As a legend prints it, such as "mm" or "%". Empty for a pure number.
    pub unit: String,
    /// NaN where there is nothing to measure.
    pub values: Vec<f32>,
}

impl Field {
    pub fn new(name: &str, unit: &str, values: Vec<f32>) -> Self {
        Self { name: name.to_owned(), unit: unit.to_owned(), values }
    }

    /// The value that `share` of the measured values do not exceed.
    pub fn quantile(&self, share: f64) -> Option<f32> {
        let mut measured: Vec<f32> = self.values.iter().copied().filter(|value| value.is_finite()).collect();
        let rank = (measured.len().checked_sub(1)? as f64 * share.clamp(0.0, 1.0)).round() as usize;
        Some(*measured.select_nth_unstable_by(rank, f32::total_cmp).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_leave_out_what_was_not_measured() {
        let field = Field::new("gap", "mm", vec![3.0, f32::NAN, 1.0, 2.0, f32::NAN]);
        assert_eq!([0.0, 0.5, 1.0].map(|share| field.quantile(share)), [Some(1.0), Some(2.0), Some(3.0)]);
        assert_eq!(Field::new("gap", "mm", vec![f32::NAN]).quantile(0.5), None);
    }
}
