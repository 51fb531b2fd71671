//! Solid fragments, in a view that orbits them.

use std::sync::Arc;

use nalgebra::{Matrix4, Vector3};
use selvedge_geometry::{Bounds, Mesh};
use selvedge_imaging::Enhancement;
use selvedge_project::records::Mark;
use selvedge_workflow::table::{Join, Piece, Pose, Table, pictures, solids, underlay};
use selvedge_workflow::{Footprint, scan, still};

use super::ghost::Ghost;
use super::lens::Lens;
use super::scene::Scene;
use super::toolbar::Look;
use super::{LightTable, Tool};
use crate::egui::{self, Pos2, Rect, Ui};
use crate::session::Session;
use crate::tabs::table::TINTS;
use crate::tabs::thumbnail;
use crate::theme;
use crate::view::{Model, Prop, Ramp, Ruler, StageView};

const PAIR_PIXELS: u32 = 180;
const UNDERLAY_TINT: [u8; 3] = [170, 190, 215];

#[derive(Default)]
pub(super) struct SolidView {
    pub view: StageView,
}

/// How one piece is drawn.
#[derive(Clone, Debug)]
enum Dress {
    Own,
    Enhanced(Enhancement),
    Tint([u8; 3]),
    Breaks,
    /// With its neighbours' numbers, and its pose in each one's frame.
    Seams(solids::SeamMap, Vec<(usize, Pose)>),
}

/// In the piece's frame.
struct Dressed(Vec<Prop>);

impl Footprint for Dressed {
    fn bytes(&self) -> usize {
        self.0.iter().map(|prop| prop.model.bytes()).sum()
    }
}

fn dressed(session: &mut Session, table: &Arc<Table>, at: usize, dress: Dress, is_sheer: bool) -> Option<Arc<Dressed>> {
    let (piece, owned) = (table.items[at].piece.clone(), table.clone());
    let corrections = matches!(dress, Dress::Breaks).then(|| table.snapshot.stamp::<Mark>());
    let (slot, inputs) = (
        format!("{:?}", (piece.capture, std::mem::discriminant(&dress), is_sheer)),
        format!("{:?}", (&piece.footing, &dress, corrections)),
    );
    let make = move |work: &_| {
        let prop = |model: Model, world_from_model| Prop {
            model: Arc::new(if is_sheer { model.sheer() } else { model }),
            world_from_model,
        };
        let model = match dress {
            Dress::Own => {
                let pass = |(_, source, matrix): &(_, _, Matrix4<f64>)| {
                    Ok(prop(Model::of(&*scan::kept(work, source)?), piece.matrix(&Pose::identity()) * matrix))
                };
                return piece.scans.iter().map(pass).collect::<Result<_, _>>().map(Dressed);
            }
            Dress::Enhanced(enhancement) => {
                let mesh = solids::mesh_of(work, &piece)?;
                Model::painted(&mesh, mesh.colours.iter().map(|&colour| enhancement.apply(colour)).collect())
            }
            Dress::Tint(tint) => Model::plain(&solids::mesh_of(work, &piece)?, tint),
            Dress::Breaks => solids::breaks(work, &piece)
                .map(|(mesh, field)| Model::ramped(&mesh, &field, Ramp::between(&field, 0.0, 1.0)))?,
            Dress::Seams(map, neighbours) => {
                let neighbours: Vec<_> =
                    neighbours.into_iter().map(|(other, pose)| (owned.items[other].piece.clone(), pose)).collect();
                let (mesh, field) = solids::seam_map(work, &piece, &neighbours, map)?;
                Model::ramped(&mesh, &field, Ramp::between(&field, 0.0, solids::top_of(&owned, map)))
            }
        };
        Ok(Dressed(vec![prop(model, Matrix4::identity())]))
    };
    session.fetch(slot, inputs, make).value
}

fn neighbours_of(table: &Table, piece: usize) -> Vec<(usize, Pose)> {
    let own = table.joins.iter().filter(|one| one.holds() && [one.join.a, one.join.b].contains(&piece));
    own.map(|one| {
        if one.join.b == piece { (one.join.a, one.join.a_from_b) } else { (one.join.b, one.join.a_from_b.inverse()) }
    })
    .collect()
}

impl LightTable {
    pub(super) fn show_solids(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, ghost: Option<&Ghost>) {
        let (table, mut poses, enhancement) = (&scene.table, self.poses(scene), self.sight.enhancement(session, scene));
        // A map of the joins lies on faces that other pieces hide, so what is selected is shown alone.
        if matches!(self.sight.look, Look::Seams(_)) && !scene.selected.is_empty() {
            poses.retain(|(piece, _)| scene.selected.contains(piece));
        }
        let dress = |table: &Table, piece: usize, is_selected: bool| match (self.sight.look, enhancement) {
            (Look::Breaks, _) => Dress::Breaks,
            (Look::Seams(map), _) => Dress::Seams(map, neighbours_of(table, piece)),
            _ if is_selected => Dress::Tint([theme::MARK.r(), theme::MARK.g(), theme::MARK.b()]),
            (Look::Tints, _) => Dress::Tint(TINTS[piece % TINTS.len()]),
            (_, enhancement) => enhancement.map_or(Dress::Own, Dress::Enhanced),
        };
        let mut props = Vec::new();
        let mut show = |table: &Arc<Table>, (piece, pose): (usize, Pose), dress: Dress, is_sheer: bool| {
            // Its own look stands in until the other is ready.
            let found = dressed(session, table, piece, dress, is_sheer)
                .or_else(|| dressed(session, table, piece, Dress::Own, false));
            let placed =
                |prop: &Prop| Prop { world_from_model: pose.to_homogeneous() * prop.world_from_model, ..prop.clone() };
            props.extend(found.iter().flat_map(|found| &found.0).map(placed));
        };
        let is_leaving = |piece: usize| {
            ghost.is_some_and(|ghost| ghost.offer.is_some() && ghost.poses.iter().any(|one| one.0 == piece))
        };
        for &(piece, pose) in poses.iter().filter(|one| !is_leaving(one.0)) {
            show(
                table,
                (piece, pose),
                dress(table, piece, scene.selected.contains(&piece) && self.tool != Tool::Pairs),
                self.sight.is_sheer,
            );
        }
        for (rival, aside) in scene.rival.iter() {
            rival.shown().for_each(|(piece, pose)| {
                show(rival, (piece, aside * pose), dress(rival, piece, false), self.sight.is_sheer)
            });
        }
        for (ghost, &one) in ghost.into_iter().flat_map(|ghost| ghost.poses.iter().map(move |one| (ghost, one))) {
            let [red, green, blue, _] = ghost.colour().to_array();
            let dress = if one.0 == ghost.joins[0].a { Dress::Own } else { Dress::Tint([red, green, blue]) };
            show(table, one, dress, ghost.offer.is_none());
        }
        props.extend(self.whole_shape(session, table));

        if let Some(ghost) =
            ghost.filter(|ghost| ghost.offer.is_some() && std::mem::take(&mut self.ranked.has_stepped[0]))
        {
            self.solids.view.to_reveal = view_of(table, ghost);
        }
        let view = &mut self.solids.view;
        (view.leaves_dragging, view.raking_deg, view.first_look) =
            (self.gesture.is_some(), self.sight.raking_deg(), Some([0.0; 2]));
        view.holds_still = self.gesture.is_some();
        let shown =
            view.show(ui, &mut session.stage, egui::Id::new("solids"), props, Ruler(table.is_scaled().then_some(1.0)));
        let lens = Lens::of_stage(&shown);
        if let Some(ghost) = ghost.filter(|ghost| ghost.offer.is_some()) {
            poses.retain(|one| !is_leaving(one.0));
            poses.extend(&ghost.poses);
        }
        self.paint_signs(ui, &shown.painter, scene, &lens, &poses);
        self.use_solid_tools(&shown, session, scene, &poses);
        self.handle((&shown.response, &shown.painter), session, scene, &lens, |at| piece_at(table, &lens, &poses, at));
        self.nudge(ui, session, scene, &lens);
    }

    fn whole_shape(&self, session: &mut Session, table: &Table) -> Option<Prop> {
        let (_, record) = underlay::of(table).filter(|_| !self.sight.hides_underlay)?;
        let original = record.original.clone();
        let fetched = session.fetch("underlay", &record.original, move |work| {
            Ok(Model::plain(&scan::whole(work, &original)?.mesh, UNDERLAY_TINT).sheer())
        });
        Some(Prop { model: fetched.value?, world_from_model: underlay::matrix_of(record) })
    }
}

/// The two pieces of a suggestion, and the side from which their seam shows: the outside, for a vessel.
fn view_of(table: &Table, ghost: &Ghost) -> Option<(Bounds, Vector3<f64>)> {
    let join = &ghost.joins[0];
    let moved = ghost.poses.iter().find(|one| one.0 == join.b)?.1;
    let poses = [(join.a, moved * join.a_from_b.inverse()), (join.b, moved)];
    let points: Vec<_> = poses.iter().flat_map(|(piece, pose)| table.items[*piece].piece.points(pose)).collect();
    let middle = points.iter().map(|point| point.coords).sum::<Vector3<f64>>() / points.len() as f64;
    let broad = still::broad_side(&Mesh::from_points(&points, Vec::new()));
    let outwards: f64 = join.seam.iter().map(|spot| ((poses[0].1 * spot.place).coords - middle).dot(&broad)).sum();
    Some((table.bounds_of(poses)?, broad * outwards.signum()))
}

/// By the points that stand for each piece, which needs no search tree: the nearest to the viewer of those close by.
pub(super) fn piece_at(table: &Table, lens: &Lens, poses: &[(usize, Pose)], at: Pos2) -> Option<usize> {
    let depth = |(piece, pose): &(usize, Pose)| {
        let own: &Piece = &table.items[*piece].piece;
        if f64::from(lens.place_of(&(pose * own.centre())).distance(at)) * lens.units_per_point > 1.1 * own.radius() {
            return None;
        }
        let reach = (2.0 * own.radius() / (own.shape.points.len() as f64).sqrt() / lens.units_per_point) as f32;
        let near = own
            .points(pose)
            .map(|point| (lens.place_of(&point).distance(at), point))
            .filter(|(off, _)| *off < reach.max(4.0));
        let depths =
            near.map(|(off, point)| point.coords.dot(&lens.away()) + 3.0 * f64::from(off) * lens.units_per_point);
        Some((depths.reduce(f64::min)?, *piece))
    };
    poses.iter().filter_map(depth).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}

pub(super) fn paint_pair(ui: &Ui, session: &mut Session, scene: &Scene, join: &Join, rect: Rect) {
    let ([a, b], a_from_b) = ([join.a, join.b].map(|piece| scene.table.items[piece].piece.clone()), join.a_from_b);
    let slot = (a.capture, b.capture, (join.a_from_b.rotation.coords * 20.0).map(f64::round));
    thumbnail::show(ui, session, slot, &scene.key, rect, move |work| {
        pictures::of_solids(work, &[(&a, Pose::identity(), TINTS[0]), (&b, a_from_b, TINTS[1])], PAIR_PIXELS)
    });
}
