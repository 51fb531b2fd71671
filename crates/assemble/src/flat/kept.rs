//! Descriptions as bytes, for a cache. Bytes that are cut short or make no sense are refused.

use nalgebra::Point2;

use super::motion::Planar;
use super::plane::Plane;

pub trait Kept: Sized {
    fn write(&self, out: &mut Vec<u8>);

    /// Takes what it reads off the front.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

/// For a struct: its fields in turn, and what must be true of one that has been read.
macro_rules! kept_by_fields {
    ($name:ty { $($field:ident),* } if $is_sound:expr) => {
        impl $crate::flat::kept::Kept for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::flat::kept::Kept::write(&self.$field, out);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let is_sound: fn(&Self) -> bool = $is_sound;
                Some(Self { $($field: $crate::flat::kept::Kept::read(bytes)?),* }).filter(is_sound)
            }
        }
    };
}
pub(super) use kept_by_fields;

macro_rules! kept_number {
    ($($name:ty),*) => {$(
        impl Kept for $name {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}
kept_number!(u8, usize, f32, f64);

kept_by_fields!(Planar { re, im } if |place| place.is_finite());
kept_by_fields!(Plane<1> { width, height, cells } if is_whole);
kept_by_fields!(Plane<2> { width, height, cells } if is_whole);

fn is_whole<const N: usize>(plane: &Plane<N>) -> bool {
    !plane.cells.is_empty() && plane.width.checked_mul(plane.height) == Some(plane.cells.len())
}

impl Kept for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::read(bytes)? == 1)
    }
}

impl Kept for Point2<f64> {
    fn write(&self, out: &mut Vec<u8>) {
        [self.x, self.y].write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        <[f64; 2]>::read(bytes).map(Self::from)
    }
}

impl<T: Kept, const N: usize> Kept for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let items = [(); N].map(|()| T::read(bytes));
        items.iter().all(Option::is_some).then(|| items.map(|item| item.expect("each was read")))
    }
}

impl<T: Kept> Kept for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl<T: Kept> Kept for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}
