//! What the middle shows, and how much of it is evidence.

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_pattern::Standing;
use selvedge_project::records::Capture;
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::laying::Dressing;
use selvedge_workflow::restore::{self, Look, PieceOf, Restored};
use selvedge_workflow::{Footprint, Result, Work, evidence, flat, wording};

use super::tiles;
use crate::egui::{Align2, Color32, Rect, vec2};
use crate::session::{Fetched, Session};
use crate::theme;
use crate::view::Canvas;

/// Along the longer side of a picture that a repeat is carried over.
const CARRIED_PIXELS: u32 = 2048;

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    AsFound(Id<Capture>),
    Restored(Id<Capture>),
    /// The repeat, carried round a fragment that lies on no garment.
    Round(Id<Capture>),
    Piece(PieceOf),
}

impl Subject {
    /// Everything that its picture is made from.
    fn inputs(self, snapshot: &Snapshot) -> String {
        let own = match self {
            Self::AsFound(id) | Self::Restored(id) | Self::Round(id) => {
                format!("{:?}", flat::recipe(snapshot, id).map(|recipe| restore::key(snapshot, id, &recipe)).ok())
            }
            Self::Piece((rival, ..)) => format!("{:?}", Dressing::key(snapshot, rival)),
        };
        format!("{own} {}", restore::stamp(snapshot))
    }

    pub fn picture(self, work: &Work) -> Result<Arc<Restored>> {
        let key = (self, self.inputs(&work.snapshot));
        match self {
            Self::Restored(id) => restore::restored(work, id),
            Self::AsFound(id) => restore::as_found(work, id).map(Arc::new),
            Self::Round(id) => work.cache.get_or_make(&key, || restore::carried_round(work, id, CARRIED_PIXELS)),
            Self::Piece(which) => work.cache.get_or_make(&key, || restore::whole_piece(work, which, CARRIED_PIXELS)),
        }
    }

    /// Returns whether all that it drew is up to date.
    pub fn paint(self, canvas: &Canvas, session: &mut Session, look: Look, extent: Rect) -> bool {
        let draw =
            move |work: &Work, corner, side, level| Ok(restore::tile(&*self.picture(work)?, look, corner, side, level));
        tiles::paint_drawn(canvas, session, ((self, look), self.inputs(&session.snapshot())), extent, draw)
    }
}

pub struct Shown {
    pub size: (u32, u32),
    /// Of the cloth: what survives, what is inferred, and what is conjectured.
    pub shares: [f64; 3],
    pub is_recoloured: bool,
    pub metres_per_pixel: Option<f64>,
    /// The middle of the cloth.
    pub middle: Point2<f64>,
    /// Round what is marked as lost.
    pub rings: Vec<Vec<Point2<f64>>>,
}

impl Footprint for Shown {
    fn bytes(&self) -> usize {
        self.rings.iter().map(|ring| size_of_val(&ring[..])).sum()
    }
}

impl Shown {
    pub fn fetch(session: &mut Session, subject: Subject) -> Fetched<Self> {
        session.fetch(subject, subject.inputs(&session.snapshot()), move |work| Self::of(work, subject))
    }

    fn of(work: &Work, subject: Subject) -> Result<Self> {
        let restored = subject.picture(work)?;
        let Restored { flat, inferred, conjectured, is_recoloured, metres_per_pixel } = &*restored;
        let marked = match subject {
            Subject::AsFound(id) | Subject::Restored(id) => restore::marked(work, id)?,
            _ => None,
        };
        let outlines = marked.iter().flat_map(|mask| mask.outlines(1.0));
        Ok(Self {
            size: flat.picture.dimensions(),
            shares: [&restored.surviving(), inferred, conjectured]
                .map(|mask| mask.area() as f64 / flat.mask.area().max(1) as f64),
            is_recoloured: *is_recoloured,
            metres_per_pixel: *metres_per_pixel,
            middle: flat.mask.centroid().unwrap_or_default(),
            rings: outlines.flat_map(|outline| outline.holes.into_iter().chain([outline.outer])).collect(),
        })
    }

    pub fn paint_legend(&self, canvas: &Canvas) {
        let colour_of = |standing| {
            let [red, green, blue] = evidence::colour(standing);
            Color32::from_rgb(red, green, blue)
        };
        let rows = [
            ("Surviving", theme::FAINT),
            ("Inferred from the repeat", colour_of(Standing::Inferred)),
            ("Conjectured", colour_of(Standing::Conjectured)),
        ];
        for (row, ((name, colour), share)) in rows.into_iter().zip(self.shares).enumerate() {
            paint_note(canvas, row, &format!("{name}: {}", wording::percent(share)), colour);
        }
    }
}

/// At the top left.
pub fn paint_note(canvas: &Canvas, row: usize, text: &str, colour: Color32) {
    let at = canvas.response.rect.left_top() + vec2(14.0, 12.0 + 21.0 * row as f32);
    theme::paint_tag(&canvas.painter, at, Align2::LEFT_TOP, text, colour);
}
