//! A camera that a visitor cannot lose the exhibit with.

use std::f64::consts::{PI, TAU};

use nalgebra::{Point3, Vector3};
use selvedge_formats::scan::show::Hotspot;
use selvedge_geometry::Bounds;

use crate::egui::{Response, Ui, Vec2};
use crate::view::{Orbit, zoom};

const TURN_S: f64 = 30.0;
/// Two thirds of any move are made in this time.
const GLIDE_S: f64 = 0.35;
const MOST_PITCH: f64 = 1.1;
/// An animation is seen from a little to one side, which gives it depth.
const FRONT_YAW: f64 = 0.3;
/// The share of the view that the exhibit fills.
const FILL: f64 = 0.88;
/// How much closer than that a visitor can come.
const CLOSEST: f64 = 20.0;

#[derive(Clone, Copy, Default)]
pub enum Aim {
    #[default]
    Whole,
    Front(Bounds),
    /// A place, the way that it faces, and how much is to be seen of it.
    Close(Point3<f64>, Vector3<f64>, f64),
}

impl Aim {
    pub fn at(hotspot: &Hotspot) -> Self {
        Self::Close(hotspot.place, hotspot.facing, hotspot.across_m)
    }
}

#[derive(Default)]
pub struct Camera {
    aim: Aim,
    /// `None` until the aim has been worked out for a view of this size.
    wanted: Option<(Orbit, Vec2)>,
    shown: Option<Orbit>,
}

impl Camera {
    pub fn aim(&mut self, aim: Aim) {
        (self.aim, self.wanted) = (aim, None);
    }

    /// Takes in the visitor's handling, and moves on by one frame.
    pub fn follow(&mut self, ui: &Ui, response: &Response, (whole, pitch): (&Bounds, f64), turns: bool) -> Orbit {
        let (view, elapsed_s) = (response.rect.size(), f64::from(ui.input(|input| input.unstable_dt)).min(0.5));
        let home = framing(whole, view, 0.0, pitch);
        let aimed = || match self.aim {
            Aim::Whole => home,
            Aim::Front(reach) => framing(&reach, view, FRONT_YAW, pitch),
            Aim::Close(target, facing, across_m) => Orbit {
                target,
                yaw: facing.x.atan2(facing.z),
                pitch: facing.y.clamp(-0.6, 0.9).asin(),
                units_per_point: (across_m / f64::from(view.min_elem()) / FILL).max(1e-9),
            },
        };
        let mut wanted = self.wanted.filter(|(_, size)| *size == view).map_or_else(aimed, |(orbit, _)| orbit);
        let mut shown = self.shown.unwrap_or(wanted);
        for orbit in [&mut wanted, &mut shown] {
            orbit.turn(response.drag_delta());
            orbit.pitch = orbit.pitch.clamp(-MOST_PITCH, MOST_PITCH);
            orbit.yaw += if turns { TAU * elapsed_s / TURN_S } else { 0.0 };
        }
        if let Some((pointer, closer)) =
            response.hover_pos().map(|at| (at, zoom(ui, response))).filter(|(_, by)| *by != 1.0)
        {
            let (now, widest) = (wanted.units_per_point, home.units_per_point.max(wanted.units_per_point));
            wanted.zoom(
                now / (now / closer).clamp(now.min(home.units_per_point / CLOSEST), widest),
                pointer - response.rect.center(),
            );
            // The further out, the nearer the middle, so that zooming out always finds the whole again.
            let freedom = (1.0 - wanted.units_per_point / home.units_per_point).max(0.0) * whole.size() / 2.0;
            wanted.target = wanted.target.sup(&(home.target - freedom)).inf(&(home.target + freedom));
        }

        let share = 1.0 - (-elapsed_s / GLIDE_S).exp();
        let turn = (wanted.yaw - shown.yaw + PI).rem_euclid(TAU) - PI;
        let (shift, growth) = (wanted.target - shown.target, wanted.units_per_point / shown.units_per_point);
        let is_there = [turn, wanted.pitch - shown.pitch, growth - 1.0, shift.norm() / whole.diagonal()]
            .iter()
            .all(|off| off.abs() < 1e-3);
        if turns || !is_there {
            shown.target += shift * share;
            shown.yaw += turn * share;
            shown.pitch += (wanted.pitch - shown.pitch) * share;
            shown.units_per_point *= growth.powf(share);
            ui.ctx().request_repaint();
        }
        (self.wanted, self.shown) = (Some((wanted, view)), Some(shown));
        shown
    }
}

/// It stays in view however it is turned.
fn framing(bounds: &Bounds, view: Vec2, yaw: f64, pitch: f64) -> Orbit {
    let (width, height) = (bounds.size().xz().norm(), bounds.size().y);
    let needed =
        (width / f64::from(view.x)).max((height * pitch.cos() + width * pitch.sin()) / f64::from(view.y)) / FILL;
    Orbit { target: bounds.centre(), units_per_point: needed.max(1e-12), ..Orbit::looking(yaw, pitch) }
}
