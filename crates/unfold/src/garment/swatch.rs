//! A flat piece as a sample of spots, each of which knows where it lay on the garment.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Mesh, spread};

use super::Anatomy;
use crate::Planar;
use crate::arap::Layout;

const MOST_SPOTS: usize = 20_000;

pub struct Spot {
    pub area: f64,
    pub flat: Planar,
    /// Upright, as in [`Anatomy::places`].
    pub place: Point3<f64>,
    /// Of the side that is drawn.
    pub normal: Vector3<f64>,
    /// Infinite outside a sleeve.
    pub from_cuff: f64,
    /// The ways, on the flat, in which x, the height and the distance from the cuff grow fastest.
    pub leftwards: Planar,
    pub upwards: Planar,
    pub up_the_sleeve: Planar,
}

pub struct Swatch {
    pub spots: Vec<Spot>,
    pub area: f64,
}

impl Swatch {
    pub fn of(mesh: &Mesh, layout: &Layout, anatomy: &Anatomy) -> Self {
        let spot = |triangle: usize| {
            let (corners, flat) = ([0, 1, 2].map(|corner| 3 * triangle + corner), layout.corners(triangle));
            let upright = |corner| anatomy.upright_from_scan * layout.patch.place(mesh, corner) - anatomy.middle.coords;
            let (places, area) = (corners.map(upright), layout.rests[triangle].area);
            let from_cuff = corners.map(|at| f64::from(anatomy.vertex_from_cuff[layout.patch.vertices[at] as usize]));
            let gradient = |values: [f64; 3]| {
                let sum: Planar = (0..3).map(|at| (flat[(at + 2) % 3] - flat[(at + 1) % 3]) * values[at]).sum();
                Some(sum * Planar::i() / (2.0 * area)).filter(|slope| slope.is_finite()).unwrap_or_default()
            };
            Spot {
                area,
                flat: flat.iter().sum::<Planar>() / 3.0,
                place: places[0].lerp(&places[1], 0.5).lerp(&places[2], 1.0 / 3.0),
                normal: (places[1] - places[0]).cross(&(places[2] - places[0])).try_normalize(0.0).unwrap_or_default(),
                from_cuff: from_cuff.iter().sum::<f64>() / 3.0,
                leftwards: gradient(places.map(|place| place.x)),
                upwards: gradient(places.map(|place| place.y)),
                up_the_sleeve: gradient(from_cuff),
            }
        };
        Self { spots: spread(layout.rests.len(), MOST_SPOTS).map(spot).collect(), area: layout.area() }
    }

    /// By area and by `weight`.
    pub fn mean(&self, weight: impl Fn(&Spot) -> f64, value: impl Fn(&Spot) -> Planar) -> Planar {
        let weighed = self.spots.iter().map(|spot| (spot.area * weight(spot), value(spot)));
        let (total, sum) =
            weighed.fold((0.0, Planar::default()), |(total, sum), (by, value)| (total + by, sum + value * by));
        sum / f64::max(total, f64::MIN_POSITIVE)
    }

    /// Of the area.
    pub fn share(&self, holds: impl Fn(&Spot) -> bool) -> f64 {
        self.mean(|_| 1.0, |spot| f64::from(holds(spot)).into()).re
    }

    /// The least and the greatest.
    pub fn span(&self, value: impl Fn(&Spot) -> f64) -> [f64; 2] {
        let values = self.spots.iter().map(value);
        values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
    }
}
