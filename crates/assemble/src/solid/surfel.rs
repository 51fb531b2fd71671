//! A surface as small oriented discs.

use nalgebra::{Point3, Vector3};
use selvedge_align::Grid;

pub type Place = Point3<f32>;
pub type Direction = Vector3<f32>;
/// A pose between two bodies, in the form that is quickest to apply.
pub type Motion = nalgebra::IsometryMatrix3<f32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// What was outermost before the object broke.
    Original,
    Break,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Surfel {
    pub place: Place,
    /// Of unit length, outwards.
    pub normal: Direction,
    pub area: f32,
    pub colour: [u8; 3],
    /// What the expert says it is.
    pub marked: Option<Surface>,
}

impl Surfel {
    pub fn rgb(&self) -> Vector3<f32> {
        self.colour.map(f32::from).into()
    }

    /// How far outside the disc's plane a place lies.
    pub fn height_of(&self, place: &Place) -> f32 {
        (place - self.place).dot(&self.normal)
    }
}

/// One surfel for each face that passes through a cell of a grid, which keeps sharp edges and thin flakes.
pub fn merged(parts: impl Iterator<Item = Surfel>, cell: f32) -> Vec<Surfel> {
    /// Normals over 60° apart are on different faces.
    const SAME_FACE: f32 = 0.5;
    const LAST: u32 = u32::MAX;
    let (mut grid, mut sums) = (Grid::new(cell), Vec::<(Surfel, [Vector3<f32>; 3])>::new());
    // Each cell's faces form a chain.
    let (mut heads, mut nexts) = (Vec::<u32>::new(), Vec::<u32>::new());
    for part in parts {
        let weighted = [part.place.coords, part.normal, part.rgb()].map(|value| value * part.area);
        let cell = grid.insert(&part.place);
        if cell == heads.len() {
            heads.push(LAST);
        }
        let mut at = heads[cell] as usize;
        let least = SAME_FACE * part.normal.norm_squared();
        while sums.get(at).is_some_and(|(first, sum)| sum[1].dot(&part.normal) < least * first.area) {
            at = nexts[at] as usize;
        }
        if let Some((first, sum)) = sums.get_mut(at) {
            first.area += part.area;
            sum.iter_mut().zip(weighted).for_each(|(sum, value)| *sum += value);
        } else {
            nexts.push(std::mem::replace(&mut heads[cell], sums.len() as u32));
            sums.push((part, weighted));
        }
    }
    let mean = |(first, [place, normal, colour]): (Surfel, [Vector3<f32>; 3])| Surfel {
        place: (place / first.area).into(),
        normal: normal.try_normalize(0.0).unwrap_or(first.normal),
        colour: (colour / first.area).map(|value| (value + 0.5) as u8).into(),
        ..first
    };
    sums.into_iter().map(mean).collect()
}

pub fn area_of(surfels: &[Surfel]) -> f32 {
    surfels.iter().map(|surfel| f64::from(surfel.area)).sum::<f64>() as f32
}

/// The part of `direction` that lies across `axis`, at unit length. Any such direction if there is no such part.
pub fn across(direction: &Direction, axis: &Direction) -> Direction {
    (direction - axis * direction.dot(axis))
        .try_normalize(1e-4)
        .unwrap_or_else(|| axis.cross(&Vector3::ith(axis.iamin(), 1.0)).normalize())
}

/// Geman and McClure's weight: 1 for no error, and a quarter for an error of `scale`.
pub fn trust(error: f32, scale: f32) -> f32 {
    let share = scale * scale / (scale * scale + error * error);
    share * share
}
