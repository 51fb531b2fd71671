//! Setting fragments out side by side.

use nalgebra::{Matrix4, Point3, Rotation3, Vector3, vector};
use selvedge_formats::scan::Node;
use selvedge_geometry::Bounds;

use crate::exhibit::bounds_of;
use crate::still;

const GAP_M: f64 = 0.04;

/// Stands the groups in rows, as on a wall: beside the garment, if there is one.
pub(crate) fn set_out<'a>(groups: impl Iterator<Item = &'a mut Vec<Node>>, garment: Option<Bounds>) {
    let move_all = |group: &mut Vec<Node>, by: Matrix4<f64>| {
        group.iter_mut().for_each(|node| node.placement = by * node.placement)
    };
    let face_front = |group: &'a mut Vec<Node>| {
        let facing = group.first().map(|node| node.placement.transform_vector(&still::broad_side(&node.scan.mesh)))?;
        let turn = Rotation3::rotation_between(&facing, &Vector3::z())
            .unwrap_or(Rotation3::from_scaled_axis(Vector3::y() * std::f64::consts::PI));
        move_all(group, turn.to_homogeneous());
        Some((bounds_of(group)?, group))
    };
    let groups: Vec<_> = groups.filter_map(face_front).collect();
    let area: f64 = groups.iter().map(|(bounds, _)| (bounds.size().x + GAP_M) * (bounds.size().y + GAP_M)).sum();
    let (mut corners, mut pen, mut row_height) = (Vec::new(), Vector3::zeros(), 0.0_f64);
    for (bounds, _) in &groups {
        if pen.x > 0.0 && pen.x + bounds.size().x > 1.2 * area.sqrt() {
            (pen, row_height) = (vector![0.0, pen.y - row_height - GAP_M, 0.0], 0.0);
        }
        corners.push(pen);
        (pen.x, row_height) = (pen.x + bounds.size().x + GAP_M, row_height.max(bounds.size().y));
    }
    let height = row_height - pen.y;
    let top_left = garment.map_or(Point3::new(0.0, height, 0.0), |garment| {
        Point3::new(
            garment.max.x + 3.0 * GAP_M,
            height.max(garment.centre().y + 0.15 * garment.size().y + height / 2.0),
            0.0,
        )
    });
    for ((bounds, group), corner) in groups.into_iter().zip(corners) {
        move_all(
            group,
            Matrix4::new_translation(&(top_left + corner - Point3::new(bounds.min.x, bounds.max.y, bounds.centre().z))),
        );
    }
}
