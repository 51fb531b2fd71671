//! What the pointer and the keys do to a fragment, whichever view they do it in.

use std::sync::Arc;

use nalgebra::{Point2, Vector2};
use selvedge_pattern::Spot;
use selvedge_project::Id;
use selvedge_project::records::{Fragment, Join, Mark, Place, Ruling, Weave};
use selvedge_workflow::laying::{self, Bundle, Dressing, Hold, Laid, Motion, Snap};
use selvedge_workflow::table::Stock;
use selvedge_workflow::{Result, Work, WorkError, marks};

use super::{Chosen, LayingTool, dressing, selected};
use crate::egui::{Key, Modifiers, PointerButton, Response, Ui};
use crate::session::Session;
use crate::widgets;

const NUDGE_M: f64 = 0.001;
const LONG_NUDGE_M: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Gesture {
    fragment: Id<Fragment>,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    /// Out of the list, and over the cloth once there is a spot.
    Fresh(Option<Spot>),
    /// From the part of it that was taken hold of.
    Moved { piece: selvedge_pattern::PieceId, piece_from_pixels: nalgebra::Matrix3<f64>, motion: Motion },
}

/// A bundle where it would come to lie if it were let go now.
pub(super) struct Ghost {
    pub bundle: Arc<Bundle>,
    pub hold: Hold,
    pub snaps: Vec<Snap>,
}

impl Ghost {
    pub fn words(&self) -> String {
        let word = |snap: &Snap| match snap {
            Snap::Grain => "On the grain".to_owned(),
            Snap::Edge(kind) => format!("{} on the edge", marks::kind_name(*kind)),
        };
        self.snaps.iter().map(word).collect::<Vec<_>>().join(" · ")
    }
}

impl Gesture {
    pub fn fresh(fragment: Id<Fragment>) -> Self {
        Self { fragment, step: Step::Fresh(None) }
    }

    pub fn moving(laid: &Laid, part: usize, motion: Motion) -> Self {
        let (piece, piece_from_pixels) = (laid.parts[part].piece, laid.parts[part].piece_from_pixels);
        Self { fragment: laid.fragment.fragment(), step: Step::Moved { piece, piece_from_pixels, motion } }
    }

    pub fn is_fresh(&self) -> bool {
        matches!(self.step, Step::Fresh(_))
    }

    /// The piece that it is over, for a pointer that strays off the cloth.
    pub fn piece(&self) -> Option<selvedge_pattern::PieceId> {
        match self.step {
            Step::Moved { motion: Motion::Carry { to, .. }, .. } => Some(to.piece),
            _ => None,
        }
    }

    fn outcome(&self, bundle: &Bundle, snaps: bool) -> Option<(Hold, Vec<Snap>)> {
        match self.step {
            Step::Fresh(spot) => {
                let to = spot?;
                Some(bundle.moved(bundle.fresh_at(&to), Motion::Carry { grip: to.point, to }, snaps))
            }
            Step::Moved { piece, piece_from_pixels, motion } => {
                Some(bundle.moved(bundle.hold_of(self.fragment, piece, &piece_from_pixels)?, motion, snaps))
            }
        }
    }
}

impl LayingTool {
    /// Whether a plain drag is this tool's, and not the view's.
    pub fn takes_dragging(&self) -> bool {
        self.gesture.is_some_and(|gesture| !gesture.is_fresh())
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        self.gesture.take().is_some()
    }

    pub(super) fn bundle(&self, session: &mut Session, chosen: &Chosen, fragment: Id<Fragment>) -> Option<Arc<Bundle>> {
        let (snapshot, worn, is_alone) = (session.snapshot(), (chosen.rival, chosen.index), self.is_alone);
        let stamps = [
            snapshot.stamp::<Place>(),
            snapshot.stamp::<Join>(),
            snapshot.stamp::<Mark>(),
            snapshot.stamp::<Weave>(),
            snapshot.stamp::<Ruling>(),
        ];
        let inputs = (&chosen.outfit.garments.get(chosen.index)?.pattern, stamps, Stock::key(&snapshot));
        session.fetch((worn, fragment, is_alone), inputs, move |work| Bundle::of(work, worn, fragment, is_alone)).value
    }

    pub(super) fn ghost(&self, session: &mut Session, chosen: &Chosen) -> Option<Ghost> {
        let gesture = self.gesture?;
        let bundle = self.bundle(session, chosen, gesture.fragment)?;
        let (hold, snaps) = gesture.outcome(&bundle, !self.is_free)?;
        Some(Ghost { bundle, hold, snaps })
    }

    /// Makes one edit of a gesture.
    pub(super) fn finish(&self, session: &mut Session, chosen: &Chosen, gesture: Gesture, snaps: bool) {
        let (worn, is_alone) = ((chosen.rival, chosen.index), self.is_alone);
        session.start_edit("Laying", move |work: &Work| -> Result<_> {
            let bundle = Bundle::of(work, worn, gesture.fragment, is_alone)?;
            let (hold, _) = gesture.outcome(&bundle, snaps).ok_or(WorkError::Gone)?;
            Ok(bundle.lay(&work.snapshot, &hold))
        });
    }

    /// `spot` is what lies under the pointer in the view that `response` is of.
    pub(super) fn point(
        &mut self,
        ui: &Ui,
        session: &mut Session,
        chosen: &Chosen,
        response: &Response,
        spot: Option<Spot>,
    ) {
        let dressing = dressing(session, chosen);
        let (is_pressed, is_plain) =
            ui.input(|input| (input.pointer.button_pressed(PointerButton::Primary), !input.modifiers.shift));
        let is_let_go = response.clicked() || response.drag_stopped();
        match self.gesture.as_mut().map(|gesture| &mut gesture.step) {
            Some(Step::Fresh(at)) if response.hovered() => {
                *at = spot;
                if let Some(gesture) = self.gesture.take_if(|_| response.clicked() && spot.is_some()) {
                    self.finish(session, chosen, gesture, !self.is_free);
                }
            }
            Some(Step::Moved { motion, .. }) if response.dragged() => {
                if let (Motion::Carry { to, .. }, Some(spot)) = (motion, spot) {
                    *to = spot;
                }
            }
            Some(Step::Moved { .. }) if is_let_go => {
                let gesture = self.gesture.take().filter(|_| response.drag_stopped());
                gesture.into_iter().for_each(|gesture| self.finish(session, chosen, gesture, !self.is_free));
            }
            None if response.hovered() && is_pressed && is_plain => {
                self.gesture = spot.zip(dressing).and_then(|(spot, dressing)| grasp(session, chosen, &dressing, spot));
            }
            _ => {}
        }
    }

    pub(super) fn turn_by(&mut self, angle: f64) {
        if let Some(Gesture { step: Step::Moved { motion, .. }, .. }) = &mut self.gesture {
            *motion = Motion::Turn(angle);
        }
    }

    pub(super) fn is_turning(&self) -> bool {
        matches!(self.gesture, Some(Gesture { step: Step::Moved { motion: Motion::Turn(_), .. }, .. }))
    }

    pub fn keys(&mut self, ui: &Ui, session: &mut Session, chosen: &Chosen) {
        let dressing = dressing(session, chosen);
        let Some(laid) = selected(session, chosen, dressing.as_deref()) else { return };
        let ways = [
            (Key::ArrowLeft, -Vector2::x()),
            (Key::ArrowRight, Vector2::x()),
            (Key::ArrowUp, Vector2::y()),
            (Key::ArrowDown, -Vector2::y()),
        ];
        for (modifiers, step_m) in [(Modifiers::NONE, NUDGE_M), (Modifiers::SHIFT, LONG_NUDGE_M)] {
            for (_, way) in ways.iter().filter(|(key, _)| widgets::is_pressed(ui, modifiers, *key)) {
                let to = Spot { piece: laid.parts[0].piece, point: (way * step_m).into() };
                self.finish(
                    session,
                    chosen,
                    Gesture::moving(laid, 0, Motion::Carry { grip: Point2::origin(), to }),
                    false,
                );
            }
        }
        if widgets::is_pressed(ui, Modifiers::NONE, Key::Delete) {
            let fragments = self.with_joined(session, chosen, laid);
            session.apply(laying::take_off(&session.snapshot(), chosen.rival, &fragments));
        }
    }

    /// The fragment, and whatever moves with it.
    pub(super) fn with_joined(&self, session: &mut Session, chosen: &Chosen, laid: &Laid) -> Vec<Id<Fragment>> {
        let own = laid.fragment.fragment();
        self.bundle(session, chosen, own).map_or(vec![own], |bundle| bundle.fragments())
    }
}

/// Selects the fragment at the spot, and takes hold of it there.
fn grasp(session: &mut Session, chosen: &Chosen, dressing: &Dressing, spot: Spot) -> Option<Gesture> {
    let (laid, pixel) = dressing.at(chosen.index, &spot)?;
    session.selection.fragments = vec![laid.fragment.fragment()];
    let off = |part: &laying::Part| (part.piece_from_pixels.transform_point(&pixel) - spot.point).norm();
    let parts = laid.parts.iter().enumerate().filter(|(_, part)| part.piece == spot.piece);
    let (part, _) = parts.min_by(|a, b| off(a.1).total_cmp(&off(b.1)))?;
    Some(Gesture::moving(laid, part, Motion::Carry { grip: spot.point, to: spot }))
}
