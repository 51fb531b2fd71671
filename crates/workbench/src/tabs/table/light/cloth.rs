//! Flat fragments, seen from above.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix3, Point2};
use selvedge_geometry::Bounds;
use selvedge_imaging::{Enhancement, shrunk};
use selvedge_project::Id;
use selvedge_project::records::Fragment;
use selvedge_workflow::table::pictures::{self, Seeing};
use selvedge_workflow::table::{Join, Piece, Pose, underlay};
use selvedge_workflow::{Footprint, Result, still};

use super::LightTable;
use super::ghost::Ghost;
use super::lens::Lens;
use super::scene::Scene;
use crate::egui::emath::TSTransform;
use crate::egui::epaint::Vertex;
use crate::egui::{self, Color32, Painter, Pos2, Rect, Stroke, TextureId, Ui, pos2};
use crate::session::Session;
use crate::tabs::thumbnail::Texture;
use crate::theme;
use crate::view::{Canvas, CanvasView, Ruler};

/// Small pictures are loaded so many at a time, so that a large find appears in a few frames.
const BATCH: usize = 48;
/// A piece that shows large gets a picture of one of these sizes.
const FINE_PIXELS: [u32; 3] = [800, 2000, 5000];
const UNDERLAY_PIXELS: u32 = 4096;
const SHEER: f32 = 0.55;
const GHOSTLY: f32 = 0.75;

#[derive(Default)]
pub(super) struct ClothView {
    pub view: CanvasView,
    /// The small pictures that are loaded, in batches.
    small: Vec<Arc<Batch>>,
    pub is_loaded: bool,
}

struct Batch(BTreeMap<Id<Fragment>, Texture>);

impl Footprint for Batch {
    fn bytes(&self) -> usize {
        self.0.values().map(Footprint::bytes).sum()
    }
}

/// With the size of its original.
struct Drawing(Texture, (u32, u32));

impl Footprint for Drawing {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl ClothView {
    fn load(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
        scene: &Scene,
        enhancement: Option<Enhancement>,
    ) {
        let fetch = |first: usize| {
            let (table, context) = (scene.table.clone(), context.clone());
            let make = move |work: &_| {
                let seeing = enhancement.map_or(Seeing::AsItIs, Seeing::Enhanced);
                let texture = |piece: &Piece| {
                    Ok((
                        piece.fragment(),
                        Texture::new(&context, &pictures::of(work, piece, still::THUMBNAIL_PIXELS, seeing)?),
                    ))
                };
                Ok(Batch(
                    table
                        .items
                        .iter()
                        .skip(first)
                        .take(BATCH)
                        .map(|item| texture(&item.piece))
                        .collect::<Result<_>>()?,
                ))
            };
            session.fetch(first, (&scene.key, enhancement), make)
        };
        let fetched: Vec<_> = (0..scene.table.items.len()).step_by(BATCH).map(fetch).collect();
        if std::mem::replace(&mut self.is_loaded, fetched.iter().all(|batch| batch.is_current)) != self.is_loaded {
            context.request_repaint();
        }
        self.small = fetched.into_iter().filter_map(|batch| batch.value).collect();
    }

    fn small_picture(&self, piece: &Piece) -> Option<TextureId> {
        self.small.iter().find_map(|batch| batch.0.get(&piece.fragment())).map(|texture| texture.0.id())
    }
}

fn rect_of(bounds: &Bounds) -> Rect {
    Rect::from_min_max(pos2(bounds.min.x as f32, bounds.min.y as f32), pos2(bounds.max.x as f32, bounds.max.y as f32))
}

fn on_screen(screen_from_table: TSTransform, table_from_pixels: &Matrix3<f64>, pixel: &Point2<f64>) -> Pos2 {
    let at = table_from_pixels.transform_point(pixel);
    screen_from_table * pos2(at.x as f32, at.y as f32)
}

/// The corners go clockwise from the picture's top left.
fn paint_quad(painter: &Painter, texture: TextureId, corners: [Pos2; 4], opacity: f32) {
    let uvs = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
    let vertices =
        corners.into_iter().zip(uvs).map(|(pos, uv)| Vertex { pos, uv, color: Color32::WHITE.gamma_multiply(opacity) });
    painter.add(egui::Mesh { indices: vec![0, 1, 2, 0, 2, 3], vertices: vertices.collect(), texture_id: texture });
}

fn paint_outline(canvas: &Canvas, piece: &Piece, pose: &Pose, stroke: Stroke) {
    let matrix = piece.plane_matrix(pose);
    for ring in &piece.shape.rings {
        let places = ring.iter().map(|at| on_screen(canvas.screen_from_subject, &matrix, at));
        canvas.painter.add(egui::Shape::closed_line(places.collect(), stroke));
    }
}

impl LightTable {
    pub(super) fn show_cloth(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, ghost: Option<&Ghost>) {
        let (table, enhancement) = (&*scene.table, self.sight.enhancement(session, scene));
        self.cloth.load(ui.ctx(), session, scene, enhancement);
        let rival: Vec<_> = scene
            .rival
            .iter()
            .flat_map(|(rival, aside)| rival.shown().map(move |(piece, pose)| (piece, aside * pose)))
            .collect();
        // Room is left for what is still in the tray.
        let room = 4.0 * table.items.iter().map(|item| item.piece.radius() as f32).fold(0.0, f32::max);
        let laid =
            table.bounds_of(table.shown().chain(rival.iter().copied())).map_or(Rect::ZERO, |bounds| rect_of(&bounds));
        let extent = Rect::from_center_size(laid.center(), (1.04 * laid.size()).max(egui::Vec2::splat(room)));
        if let Some(ghost) =
            ghost.filter(|ghost| ghost.offer.is_some() && std::mem::take(&mut self.ranked.has_stepped[0]))
        {
            let held = table.items[ghost.joins[0].a].pose.map(|pose| (ghost.joins[0].a, pose));
            self.cloth.view.to_reveal = table.bounds_of(ghost.poses.iter().copied().chain(held)).as_ref().map(rect_of);
        }
        (self.cloth.view.leaves_dragging, self.cloth.view.holds_still) = (true, true);
        let canvas = self.cloth.view.show(ui, "Light table", egui::Id::new(room.to_bits()), extent);
        let (lens, poses) = (Lens::of_canvas(&canvas), self.poses(scene));

        self.paint_underlay(&canvas, session, scene);
        let is_leaving = |piece: usize| {
            ghost.is_some_and(|ghost| ghost.offer.is_some() && ghost.poses.iter().any(|one| one.0 == piece))
        };
        for (at, (piece, pose)) in rival.iter().chain(&poses).enumerate() {
            let opacity = if at >= rival.len() && is_leaving(*piece) {
                0.25
            } else if self.sight.is_sheer {
                SHEER
            } else {
                1.0
            };
            self.paint_piece(&canvas, session, &table.items[*piece].piece, pose, enhancement, opacity);
        }
        for (piece, pose) in poses.iter().filter(|(piece, _)| scene.selected.contains(piece)) {
            paint_outline(&canvas, &table.items[*piece].piece, pose, Stroke::new(2.0, theme::MARK));
        }
        for (ghost, (piece, pose)) in
            ghost.into_iter().flat_map(|ghost| ghost.poses.iter().map(move |one| (ghost, one)))
        {
            let opacity = if ghost.offer.is_some() { 1.0 } else { GHOSTLY };
            self.paint_piece(&canvas, session, &table.items[*piece].piece, pose, enhancement, opacity);
            paint_outline(&canvas, &table.items[*piece].piece, pose, Stroke::new(1.5, ghost.colour()));
        }
        self.paint_signs(ui, &canvas.painter, scene, &lens, &poses);
        let hit = |at: Pos2| {
            poses
                .iter()
                .rev()
                .find(|(piece, pose)| table.items[*piece].piece.covers(pose, &lens.point_at(at)))
                .map(|one| one.0)
        };
        self.handle((&canvas.response, &canvas.painter), session, scene, &lens, hit);
        self.nudge(ui, session, scene, &lens);
        canvas.finish(Ruler(table.is_scaled().then_some(1.0)));
    }

    fn paint_piece(
        &self,
        canvas: &Canvas,
        session: &mut Session,
        piece: &Arc<Piece>,
        pose: &Pose,
        enhancement: Option<Enhancement>,
        opacity: f32,
    ) {
        let matrix = piece.plane_matrix(pose);
        let corners = piece.shape.corners.map(|at| on_screen(canvas.screen_from_subject, &matrix, &at));
        if !Rect::from_points(&corners).intersects(canvas.response.rect) {
            return;
        }
        let context = canvas.painter.ctx();
        let shown_pixels =
            corners[0].distance(corners[1]).max(corners[0].distance(corners[3])) * context.pixels_per_point();
        let raking = self
            .sight
            .raking_deg()
            .filter(|_| piece.recipe.as_ref().is_some_and(|recipe| recipe.has_relief(&session.snapshot())))
            .map(|degrees| {
                let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
                let own = pose.inverse_transform_vector(&nalgebra::vector![cosine, sine, 0.0]);
                Seeing::Raking { from_deg: (own.y.atan2(own.x).to_degrees() as f32 / 5.0).round() * 5.0 }
            });
        let mut fine = None;
        if raking.is_some() || shown_pixels > 1.2 * still::THUMBNAIL_PIXELS as f32 {
            let longest =
                FINE_PIXELS.into_iter().find(|&pixels| 1.2 * pixels as f32 >= shown_pixels).unwrap_or(FINE_PIXELS[2]);
            let (seeing, owned, context) =
                (raking.or(enhancement.map(Seeing::Enhanced)).unwrap_or_default(), piece.clone(), context.clone());
            let draw = move |work: &_| Ok(Texture::new(&context, &pictures::of(work, &owned, longest, seeing)?));
            fine = session.fetch((piece.fragment(), &piece.footing.basis), (longest, seeing), draw).value;
        }
        match fine.map(|texture| texture.0.id()).or(self.cloth.small_picture(piece)) {
            Some(texture) => paint_quad(&canvas.painter, texture, corners, opacity),
            None => paint_outline(canvas, piece, pose, Stroke::new(1.0, theme::FAINT)),
        }
    }

    fn paint_underlay(&self, canvas: &Canvas, session: &mut Session, scene: &Scene) {
        let Some((_, record)) = underlay::of(&scene.table).filter(|_| !self.sight.hides_underlay) else { return };
        let (owned, context) = (record.clone(), canvas.painter.ctx().clone());
        let fetched = session.fetch("underlay", &record.original, move |work| {
            let picture = underlay::picture(work, &owned)?;
            let shown = image::DynamicImage::from(shrunk(&picture, UNDERLAY_PIXELS)).into_rgba8();
            Ok(Drawing(Texture::new(&context, &shown), picture.dimensions()))
        });
        let Some(Drawing(texture, (width, height))) = fetched.value.as_deref() else { return };
        let matrix =
            (self.underlay_motion().to_homogeneous() * underlay::matrix_of(record)).remove_row(2).remove_column(2);
        let corners = selvedge_imaging::Frame { left: 0, top: 0, width: *width, height: *height }.corners();
        paint_quad(
            &canvas.painter,
            texture.0.id(),
            corners.map(|at| on_screen(canvas.screen_from_subject, &matrix, &at)),
            SHEER,
        );
    }

    /// The two as they would lie, with `a` turned as it is on the table.
    pub(super) fn paint_flat_pair(&self, ui: &Ui, scene: &Scene, join: &Join, rect: Rect) {
        let held = scene.table.items[join.a].pose.unwrap_or_default();
        let poses = [(join.a, held), (join.b, held * join.a_from_b)];
        let Some(extent) = scene.table.bounds_of(poses).as_ref().map(rect_of) else { return };
        let zoom = (rect.size() / extent.size()).min_elem();
        let screen_from_table = TSTransform::new(rect.center().to_vec2() - zoom * extent.center().to_vec2(), zoom);
        for (piece, pose) in poses.map(|(piece, pose)| (&scene.table.items[piece].piece, pose)) {
            let corners = piece.shape.corners.map(|at| on_screen(screen_from_table, &piece.plane_matrix(&pose), &at));
            self.cloth
                .small_picture(piece)
                .into_iter()
                .for_each(|texture| paint_quad(ui.painter(), texture, corners, 1.0));
        }
    }
}
