//! A mesh or a cloud as oriented points, in a frame along its own axes in which its area is 1.

use nalgebra::{Isometry3, Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};
use selvedge_align::area_of_cloud;
use selvedge_geometry::{Mesh, spread};

use super::outside::{have_one_sense, sightings, with_normals};
use super::surfel::{Place, Surfel, area_of, merged};

/// A coarse mesh is sampled at least this densely, so that its large faces count as surface.
const FEWEST_MESH_SAMPLES: usize = 50_000;
const FEWEST_POINTS: usize = 24;
/// So many points tell the two faces of the thinnest wall apart.
const POINTS_FOR_A_SURVEY: usize = 20_000;
/// Bare points are merged to this share of the size before normals are fitted, which averages their noise.
const BARE_CELL: f32 = 1.0 / 170.0;
/// A solid is thicker than this share of its size: 1.4 mm for a sherd of 7 by 7 cm.
const LEAST_SOLID_THICKNESS: f32 = 0.014;
/// Holes in a solid's scan show no more than this share of it from behind. A sheet shows half.
const MOST_SEEN_FROM_BEHIND: f32 = 0.15;

pub struct Sampled {
    pub surfels: Vec<Surfel>,
    /// The square root of the area, in the scan's units.
    pub size: f64,
    /// In the scan's units.
    pub scan_from_frame: Isometry3<f64>,
}

/// Whether a scan is of a solid fragment, and not of a sheet such as cloth, be that one face or a closed thin shell.
pub fn is_solid(scan: &Mesh) -> bool {
    Sampled::of(scan, POINTS_FOR_A_SURVEY).is_some_and(|sampled| {
        let seen = sightings(&sampled.surfels, sampled.spacing());
        let [front, behind] = [0, 1].map(|side| seen.iter().map(|seen| seen[side]).sum::<f32>());
        behind < MOST_SEEN_FROM_BEHIND * (front + behind) && sampled.thickness() > LEAST_SOLID_THICKNESS
    })
}

impl Sampled {
    /// `None` when there is no surface.
    pub fn of(scan: &Mesh, most: usize) -> Option<Self> {
        let mesh_area = scan.area();
        let is_mesh = mesh_area > 0.0;
        let count = if is_mesh { scan.triangles.len().max(FEWEST_MESH_SAMPLES) } else { scan.positions.len() };
        let mut surfels = Vec::with_capacity(count.min(most));
        scan.for_each_sample(count.min(most), |sample| {
            let given = || scan.normals.get(sample.source).map_or_else(Vector3::zeros, |normal| normal.cast());
            let normal = if is_mesh { scan.area_normal(sample.source) } else { given() };
            let normal = normal.try_normalize(0.0).filter(|unit| unit.sum().is_finite()).unwrap_or_default().cast();
            let colour = sample.colour.map(|value| value as u8).into();
            surfels.push(Surfel { place: sample.place, normal, colour, ..Surfel::default() });
        });
        drop_strays(&mut surfels)?;
        let places: Vec<Place> = surfels.iter().map(|surfel| surfel.place).collect();
        let size = if is_mesh { mesh_area } else { area_of_cloud(&places, POINTS_FOR_A_SURVEY) }.sqrt();
        let (middle, axes) = principal_axes(&places, size)?;
        let (turn, area) = (axes.inverse().cast::<f32>(), (places.len() as f32).recip());
        for surfel in &mut surfels {
            let offset = (surfel.place.cast() - middle) / size;
            *surfel =
                Surfel { place: turn * Place::from(offset.cast()), normal: turn * surfel.normal, area, ..*surfel };
        }
        let scan_from_frame = Isometry3::from_parts((scan.origin + middle.coords).into(), UnitQuaternion::from(axes));
        Some(Self { surfels, size, scan_from_frame }.facing_outwards()).filter(|all| all.surfels.len() >= FEWEST_POINTS)
    }

    pub fn spacing(&self) -> f32 {
        (self.surfels.len() as f32).sqrt().recip()
    }

    /// Twice the volume over the area, which for a sherd is a little under its wall.
    pub fn thickness(&self) -> f32 {
        let cones = self.surfels.iter().map(|surfel| surfel.area * surfel.place.coords.dot(&surfel.normal) / 3.0);
        2.0 * cones.sum::<f32>() / area_of(&self.surfels)
    }

    fn facing_outwards(mut self) -> Self {
        let has_normal = |surfel: &Surfel| surfel.normal != Vector3::zeros();
        let with_normal = self.surfels.iter().filter(|surfel| has_normal(surfel)).count();
        if 10 * with_normal > 9 * self.surfels.len() && have_one_sense(&self.surfels, self.spacing()) {
            self.surfels.retain(has_normal);
            if self.thickness() < 0.0 {
                self.surfels.iter_mut().for_each(|surfel| surfel.normal = -surfel.normal);
            }
        } else {
            let spacing = self.spacing().max(BARE_CELL);
            let bare = self.surfels.iter().map(|surfel| Surfel { normal: Vector3::zeros(), ..*surfel });
            self.surfels = with_normals(&merged(bare, BARE_CELL), spacing);
        }
        self
    }
}

/// Keeps what lies in or near the box that holds nearly all the points.
fn drop_strays(surfels: &mut Vec<Surfel>) -> Option<()> {
    surfels.retain(|surfel| surfel.place.iter().all(|value| value.is_finite()));
    if surfels.len() < FEWEST_POINTS {
        return None;
    }
    let bulk = [0, 1, 2].map(|axis| {
        let mut values: Vec<f32> = spread(surfels.len(), 1000).map(|index| surfels[index].place[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        [values[values.len() / 50], values[values.len() - 1 - values.len() / 50]]
    });
    let margin = 0.5 * bulk.iter().map(|[low, high]| high - low).fold(0.0, f32::max);
    let is_near =
        |place: &Place| place.iter().zip(bulk).all(|(at, [low, high])| (low - margin..=high + margin).contains(at));
    surfels.retain(|surfel| is_near(&surfel.place));
    (surfels.len() >= FEWEST_POINTS).then_some(())
}

fn principal_axes(places: &[Place], size: f64) -> Option<(Point3<f64>, Rotation3<f64>)> {
    let few: Vec<Vector3<f64>> = spread(places.len(), 2000).map(|index| places[index].coords.cast()).collect();
    let middle = few.iter().sum::<Vector3<f64>>() / few.len() as f64;
    let scatter: Matrix3<f64> = few.iter().map(|at| (at - middle) / size).map(|at| at * at.transpose()).sum();
    let is_broad = size.is_finite() && scatter.sum().is_finite();
    let eigen = is_broad.then(|| scatter.symmetric_eigen())?;
    let [x, y] = [0, 1].map(|axis| eigen.eigenvectors.column(axis).into_owned());
    let is_a_line = eigen.eigenvalues.max() >= (1.0 - 1e-6) * scatter.trace();
    (!is_a_line).then(|| (middle.into(), Rotation3::from_basis_unchecked(&[x, y, x.cross(&y)])))
}
