use nalgebra::{Matrix4, Point, Point3, RealField, Vector3};

/// The low and the high corner of the box round some points, in the plane or in space. `None` when there are none.
#[inline]
pub fn extremes<T: RealField + Copy, const D: usize>(
    points: impl IntoIterator<Item = Point<T, D>>,
) -> Option<[Point<T, D>; 2]> {
    let mut points = points.into_iter();
    let first = points.next()?;
    Some(points.fold([first; 2], |[low, high], point| [low.inf(&point), high.sup(&point)]))
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point3<f64>,
    pub max: Point3<f64>,
}

impl Bounds {
    /// `None` when there are no points.
    pub fn around(points: impl IntoIterator<Item = Point3<f64>>) -> Option<Self> {
        extremes(points).map(|[min, max]| Self { min, max })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    pub fn size(&self) -> Vector3<f64> {
        self.max - self.min
    }

    pub fn centre(&self) -> Point3<f64> {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn diagonal(&self) -> f64 {
        self.size().norm()
    }

    /// The box round this one's corners once they are moved.
    pub fn transformed(&self, transform: &Matrix4<f64>) -> Self {
        let corner = |bits: usize| {
            let place = Vector3::from_fn(|axis, _| if bits >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] });
            transform.transform_point(&place.into())
        };
        Self::around((0..8).map(corner)).unwrap_or(*self)
    }
}
