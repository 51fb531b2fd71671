//! A network as lines of numbers.
//!
//! The first gives how many members there are, and their layers' widths. If they read a profile, a `/` follows, then its
//! channels and the reader's widths. The next two are the inputs' means and spreads. Each further line is one unit's bias
//! and weights.

use std::fmt;
use std::str::FromStr;

use nalgebra::{DMatrix, DVector};

use super::{Layer, Network, Shape};

fn numbers<T: FromStr>(line: &str) -> Option<Vec<T>> {
    line.split_whitespace().map(|word| word.parse().ok()).collect()
}

fn words<T: ToString>(numbers: impl IntoIterator<Item = T>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

impl Network {
    /// `None` if the text is not a network. Lines that begin with `#` are remarks.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        let header = lines.next()?;
        let (weighing, reading) = header.split_once('/').unwrap_or((header, "0"));
        let (weighing, reading) = (numbers::<usize>(weighing)?, numbers::<usize>(reading)?);
        let ((&count, weighing), (&channels, reading)) = (weighing.split_first()?, reading.split_first()?);
        let (means, spreads) = (numbers::<f32>(lines.next()?)?, numbers::<f32>(lines.next()?)?);
        let shape = Shape { inputs: means.len(), channels, reading: reading.to_vec(), weighing: weighing.to_vec() };
        let mut layer = |[inputs, width]: [usize; 2]| {
            let rows = (0..width).map(|_| numbers::<f32>(lines.next()?).filter(|row| row.len() == inputs + 1));
            let rows = rows.collect::<Option<Vec<_>>>().filter(|rows| inputs > 0 && !rows.is_empty())?;
            let weights = DMatrix::from_fn(width, inputs, |row, column| rows[row][column + 1]);
            Some(Layer { weights, biases: DVector::from_fn(width, |row, _| rows[row][0]) })
        };
        let members = (0..count).map(|_| shape.layers().map(&mut layer).collect()).collect::<Option<_>>()?;
        (means.len() == spreads.len() && weighing.last() == Some(&1)).then_some(Self { shape, means, spreads, members })
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Shape { channels, reading, weighing, .. } = &self.shape;
        write!(out, "{} {}", self.members.len(), words(weighing))?;
        if !reading.is_empty() {
            write!(out, " / {channels} {}", words(reading))?;
        }
        writeln!(out, "\n{}\n{}", words(&self.means), words(&self.spreads))?;
        for Layer { weights, biases } in self.members.iter().flatten() {
            for (row, bias) in weights.row_iter().zip(biases) {
                writeln!(out, "{bias} {}", words(row.iter()))?;
            }
        }
        Ok(())
    }
}
