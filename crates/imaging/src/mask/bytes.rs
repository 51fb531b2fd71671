//! A mask as bytes, to be stored.
//!
//! After a version byte of 1, all are unsigned LEB128 numbers: the width, the height, and then for each row its count
//! of runs followed by each run's gap (from the end of the run before, or from the row's start) and length.

use super::{Mask, add_run};

const VERSION: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored cut-out is damaged")]
pub struct DamagedMask;

impl Mask {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![VERSION];
        let mut put = |mut number: u32| {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        };
        put(self.width);
        put(self.height());
        for runs in &self.rows {
            put(runs.len() as u32);
            let mut end = 0;
            for run in runs {
                put(run.start - end);
                put(run.end - run.start);
                end = run.end;
            }
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DamagedMask> {
        let mut rest = bytes.strip_prefix(&[VERSION]).ok_or(DamagedMask)?;
        read(&mut rest).filter(|_| rest.is_empty()).ok_or(DamagedMask)
    }
}

fn read(bytes: &mut &[u8]) -> Option<Mask> {
    let (width, height) = (take(bytes)?, take(bytes)?);
    let row = |_| {
        let (mut runs, mut end) = (Vec::new(), 0_u32);
        for _ in 0..take(bytes)? {
            let start = end.checked_add(take(bytes)?)?;
            end = start.checked_add(take(bytes)?).filter(|&end| end <= width)?;
            add_run(&mut runs, start..end);
        }
        Some(runs)
    };
    Some(Mask { width, rows: (0..height).map(row).collect::<Option<_>>()? })
}

fn take(bytes: &mut &[u8]) -> Option<u32> {
    let digits = bytes.split_off(..=bytes.iter().take(5).position(|byte| byte & 0x80 == 0)?)?;
    digits.iter().rev().fold(0_u64, |number, digit| number << 7 | u64::from(digit & 0x7f)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::tests::speckled;

    #[test]
    fn the_stored_form_is_fixed() {
        let mask = Mask::from_fn(300, 2, |x, y| y == 1 && (x == 2 || x >= 100));
        assert_eq!(mask.to_bytes(), [1, 0xac, 2, 2, 0, 2, 2, 1, 97, 0xc8, 1]);
    }

    #[test]
    fn a_mask_comes_back_whole_or_is_refused() {
        for mask in (0..30).map(speckled) {
            let bytes = mask.to_bytes();
            assert_eq!(Mask::from_bytes(&bytes), Ok(mask));
            assert!((0..bytes.len()).all(|length| Mask::from_bytes(&bytes[..length]).is_err()));
        }
    }
}
