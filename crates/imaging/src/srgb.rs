//! Between the bytes that pictures hold and amounts of light (IEC 61966-2-1).

use std::sync::LazyLock;

/// From 0 to 1.
pub fn to_linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        let curve = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        std::array::from_fn(|byte| curve(byte as f32 / 255.0).min(1.0))
    });
    TABLE[usize::from(byte)]
}

pub fn from_linear(light: f32) -> u8 {
    let value = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (value * 255.0 + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_back_and_middle_grey_is_a_fifth_of_the_light() {
        assert!((0..=255).all(|byte| from_linear(to_linear(byte)) == byte));
        assert!((to_linear(128) - 0.2159).abs() < 1e-4);
    }
}
