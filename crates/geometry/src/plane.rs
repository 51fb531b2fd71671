use nalgebra::{Matrix3, Point3, Vector3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub point: Point3<f64>,
    /// Of unit length.
    pub normal: Vector3<f64>,
}

impl Plane {
    /// By least squares, through the points' mean. `None` when they lie on one line.
    pub fn fitting(points: impl Iterator<Item = Point3<f64>> + Clone) -> Option<Self> {
        let (sum, count) =
            points.clone().fold((Vector3::zeros(), 0.0), |(sum, count), at| (sum + at.coords, count + 1.0));
        let point = Point3::from(sum / count);
        let scatter: Matrix3<f64> = points.map(|at| (at - point) * (at - point).transpose()).sum();
        let axes = Some(scatter / scatter.trace()).filter(|scaled| scaled.sum().is_finite())?.symmetric_eigen();
        let is_broad = axes.eigenvalues.max() < 1.0 - 1e-9;
        is_broad.then(|| Self { point, normal: axes.eigenvectors.column(axes.eigenvalues.imin()).into_owned() })
    }

    pub fn height_of(&self, point: &Point3<f64>) -> f64 {
        (point - self.point).dot(&self.normal)
    }

    /// Two directions along the plane and then the normal, as rows.
    pub fn axes(&self) -> Matrix3<f64> {
        let along = self.normal.cross(&Vector3::ith(self.normal.iamin(), 1.0)).normalize();
        Matrix3::from_columns(&[along, self.normal.cross(&along), self.normal]).transpose()
    }
}
