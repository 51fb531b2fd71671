//! The numbers behind an accessor, however they are stored. The crate's own readers take positions for `f32`.

use gltf::json::accessor::{Accessor, ComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, buffer::View};

use super::document::Document;
use crate::Cause;
use crate::scan::cut_short;

fn valid<T: Copy>(checked: &Checked<T>) -> Result<T, Cause> {
    match checked {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(Cause::damaged("an accessor has a type that glTF does not know")),
    }
}

/// What a stored value is multiplied by.
pub fn scale(accessor: &Accessor) -> Result<f64, Cause> {
    Ok(match valid(&accessor.component_type)?.0 {
        ComponentType::I8 if accessor.normalized => 1.0 / 127.0,
        ComponentType::U8 if accessor.normalized => 1.0 / 255.0,
        ComponentType::I16 if accessor.normalized => 1.0 / 32767.0,
        ComponentType::U16 if accessor.normalized => 1.0 / 65535.0,
        _ => 1.0,
    })
}

/// Each element, from its first `N` components.
pub fn read<const N: usize, T: Clone>(
    document: &Document,
    accessor: &Accessor,
    convert: impl Fn([f64; N]) -> T,
) -> Result<Vec<T>, Cause> {
    let (component, shape, scale) = (valid(&accessor.component_type)?.0, valid(&accessor.type_)?, scale(accessor)?);
    if shape.multiplicity() < N {
        return Err(Cause::damaged("an accessor has too few components for its use"));
    }
    let convert = |stored: [f64; N]| convert(stored.map(|value| value * scale));
    let dense = Run { component, shape, count: accessor.count.0 as usize };
    let mut values = match accessor.buffer_view {
        Some(view) => dense.elements(document, view, accessor.byte_offset.unwrap_or_default())?.map(convert).collect(),
        None if accessor.sparse.is_some() => vec![convert([0.0; N]); dense.count],
        None => return Err(Cause::unsupported("its geometry is compressed in a way other than Draco or meshopt")),
    };
    if let Some(sparse) = &accessor.sparse {
        let changes = Run { count: sparse.count.0 as usize, ..dense };
        let places = Run { component: valid(&sparse.indices.component_type)?.0, shape: Type::Scalar, ..changes };
        let places = places.elements(document, sparse.indices.buffer_view, sparse.indices.byte_offset)?;
        let changes = changes.elements(document, sparse.values.buffer_view, sparse.values.byte_offset)?;
        for ([place], value) in places.zip(changes) {
            *values.get_mut(place as usize).ok_or_else(cut_short)? = convert(value);
        }
    }
    Ok(values)
}

#[derive(Clone, Copy)]
struct Run {
    component: ComponentType,
    shape: Type,
    count: usize,
}

impl Run {
    fn elements<'a, const N: usize>(
        self,
        document: &'a Document,
        view: Index<View>,
        offset: USize64,
    ) -> Result<impl Iterator<Item = [f64; N]> + 'a, Cause> {
        let (bytes, stride) = document.view(view)?;
        let size = self.component.size() * self.shape.multiplicity();
        let stride = stride.unwrap_or(size);
        let length = self.count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset.0 as usize..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)?;
        Ok((0..self.count).map(move |index| std::array::from_fn(|axis| self.value(&bytes[index * stride..], axis))))
    }

    fn value(self, element: &[u8], axis: usize) -> f64 {
        match self.component {
            ComponentType::I8 => element[axis].cast_signed().into(),
            ComponentType::U8 => element[axis].into(),
            ComponentType::I16 => i16::from_le_bytes(element.as_chunks().0[axis]).into(),
            ComponentType::U16 => u16::from_le_bytes(element.as_chunks().0[axis]).into(),
            ComponentType::U32 => u32::from_le_bytes(element.as_chunks().0[axis]).into(),
            ComponentType::F32 => f32::from_le_bytes(element.as_chunks().0[axis]).into(),
        }
    }
}
