//! The left-hand panel: which arrangement is worked on, and the fragments that are not on the table.

use selvedge_project::Id;
use selvedge_project::records::{Form, Fragment, JoinStanding};
use selvedge_workflow::table::assemble::{self, Options};
use selvedge_workflow::table::{self, handling};
use selvedge_workflow::{captures, flatten, wording};

use super::LightTable;
use super::scene::Scene;
use crate::egui::{self, Rect, Sense, Ui, vec2};
use crate::session::{Done, Lane, Session};
use crate::tabs::thumbnail;
use crate::{theme, widgets};

const CARD: egui::Vec2 = vec2(106.0, 104.0);
pub(super) const BARE_CLOUDS: &str =
    "A thin cloud of points has no surface to lay flat. If it is a solid, say so on its Record in the Find tab.";

/// What is being dragged.
pub(super) struct FromTray(pub Id<Fragment>);

impl LightTable {
    pub(super) fn tray(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let (table, stock) = (&*scene.table, &scene.stock);
        if stock.count(Form::Flat) > 0 && stock.count(Form::Solid) > 0 {
            let forms = [(Form::Flat, "Flat fragments"), (Form::Solid, "Solids")];
            if ui.horizontal(|ui| widgets::switch(ui, &mut self.form, forms)).inner {
                self.take_up(super::Tool::Move);
            }
        }
        self.arrangements(ui, session, scene);
        let count = |standing| table.joins.iter().filter(|one| one.standing == standing).count();
        let is_begun = table.joins.iter().any(|one| one.holds());
        let is_ready = table.items.len() + stock.unflattened.len() > 1 && !session.jobs.is_busy(Lane::Main);
        let button = widgets::main_button(
            ui,
            is_ready && !self.is_to_assemble,
            if is_begun { "Assemble the rest" } else { "Assemble" },
        );
        let button = button.on_hover_text(
            "Joins what the program is sure enough of. It respects every verdict, and is one step to undo",
        );
        self.is_to_assemble |= button.clicked();
        // Matching that is under way is waited for, and not begun again.
        if self.is_to_assemble && !(session.jobs.is_busy(Lane::Match) && stock.unflattened.is_empty()) {
            self.is_to_assemble = false;
            if scene.solver.is_some() || button.clicked() || !stock.unflattened.is_empty() {
                self.assemble(session, scene, Options::default());
            }
        }
        let hint = "Keeps each photograph whole and upright, and fills the grid even where that is a guess";
        if table.may_be_tiles()
            && widgets::wide_button(ui, is_ready, "Assemble as square tiles").on_hover_text(hint).clicked()
        {
            self.assemble(session, scene, Options::for_tiles());
        }
        if is_begun {
            let [confirmed, unconfirmed] = [JoinStanding::Confirmed, JoinStanding::ByProgram].map(count);
            widgets::remark(
                ui,
                format!("{} confirmed, and {unconfirmed} by the program", wording::count(confirmed, "join")),
            );
        }
        if !stock.unflattened.is_empty()
            && widgets::wide_button(ui, true, &format!("Lay {} flat", wording::count(stock.unflattened.len(), "scan")))
                .clicked()
        {
            let scans = stock.unflattened.clone();
            session.start_edit("Flattening", move |work| {
                let mut edit = work.edit(format!("Lay {} flat", wording::count(scans.len(), "scan")));
                flatten::flatten_all(work, &mut edit, &scans).map(|()| edit)
            });
        }
        if !stock.bare_clouds.is_empty() {
            let names = stock.bare_clouds.iter().map(|&id| captures::named(&table.snapshot, &[id]));
            let names = wording::some_of(&names.collect::<Vec<_>>(), 3);
            widgets::verdict(ui, theme::CAUTION, format!("Left out: {names}. {BARE_CLOUDS}"));
        }
        let those = |test: fn(&table::Item) -> bool| {
            (0..table.items.len()).filter(|&piece| test(&table.items[piece])).collect::<Vec<_>>()
        };
        let (waiting, hidden) = (those(|item| item.pose.is_none()), those(|item| item.is_hidden));
        if !hidden.is_empty() && widgets::wide_button(ui, true, &format!("Show the {} hidden", hidden.len())).clicked()
        {
            session.apply(handling::hide(table, &hidden, false));
        }
        widgets::section(ui, &format!("Tray ({})", waiting.len()));
        match widgets::buttons(ui, [("Add files…", "", true), ("Lay them all out", "", !waiting.is_empty())]) {
            [true, _] => session.ask_for_files(),
            [_, true] => drop(session.apply(handling::lay(table, &waiting, None))),
            _ => {}
        }
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, CARD.y, waiting.len().div_ceil(2), |ui, rows| {
            for row in waiting.chunks(2).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| row.iter().for_each(|&piece| card(ui, session, scene, piece)));
            }
        });
    }

    fn assemble(&mut self, session: &mut Session, scene: &Scene, options: Options) {
        let (options, ready) =
            (Options { arrangement: self.arrangement, lays_strays: false, ..options }, scene.solver.clone());
        session.jobs.cancel(Lane::Match);
        self.set_down.clear();
        self.ranked.begin_again();
        session.start("Assembling", move |work| {
            let assembled = assemble::assemble(work, &options, ready)?;
            let solvers: Vec<_> = assembled.outcomes.into_iter().map(|one| (one.table.form, one.solver)).collect();
            Ok(Done::from(assembled.edit).then(|session| session.solvers.extend(solvers)))
        });
    }

    fn arrangements(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let (snapshot, own) = (&scene.table.snapshot, self.arrangement);
        let all = table::arrangements(snapshot).into_iter().map(|one| (one, table::name_of(snapshot, one)));
        widgets::wide_menu(ui, &format!("Arrangement: {}", table::name_of(snapshot, own)), |ui| {
            for (arrangement, name) in all.clone() {
                if ui.selectable_label(arrangement == own, name).clicked() {
                    self.arrangement = arrangement;
                    self.frame();
                }
            }
            ui.separator();
            if ui.button("Branch a rival from this one").clicked()
                && let Ok((edit, rival)) = table::branch(snapshot, own)
                && session.apply(edit)
            {
                self.arrangement = Some(rival);
            }
            for (arrangement, name) in all.filter(|one| one.0 != own) {
                if ui.selectable_label(self.rival == Some(arrangement), format!("Compare with {name}")).clicked() {
                    self.rival = (self.rival != Some(arrangement)).then_some(arrangement);
                }
            }
        });
        if let Some(rival) = own {
            session.text_field(ui, "Its name", rival, |rival| &mut rival.name);
        }
    }
}

fn card(ui: &mut Ui, session: &mut Session, scene: &Scene, at: usize) {
    let (table, piece) = (&scene.table, &scene.table.items[at].piece);
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click_and_drag());
    let is_selected = scene.selected.contains(&at);
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::Button,
            true,
            is_selected,
            format!("{} in the tray", table.name(at)),
        )
    });
    let Some(capture) = table.snapshot.get(piece.capture) else { return };
    let picture = rect.with_max_y(rect.max.y - 20.0).shrink(3.0);
    ui.painter().rect_filled(rect, 5.0, if is_selected { theme::ACCENT } else { theme::CARD });
    ui.painter().rect_filled(picture, 3.0, theme::STAGE);
    thumbnail::of_capture(ui, session, piece.capture, &capture.source, picture.shrink(2.0));
    let line = rect.with_min_y(picture.max.y).shrink2(vec2(5.0, 3.0));
    let fellow = table.name(at.checked_sub(1).unwrap_or(table.items.len() - 1));
    let name = thumbnail::short_name(ui.painter(), [table.name(at), fellow], 13.0, line.width() - 1.0);
    theme::paint_line(ui.painter(), line, &name, 13.0, theme::TEXT);
    let response = if name == table.name(at) { response } else { response.on_hover_text(table.name(at)) };
    response.dnd_set_drag_payload(FromTray(piece.fragment()));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let above = egui::UiBuilder::new()
            .layer_id(egui::LayerId::new(egui::Order::Tooltip, response.id))
            .max_rect(ui.ctx().viewport_rect());
        let above = Ui::new(ui.ctx().clone(), response.id.with("dragged"), above);
        thumbnail::of_capture(
            &above,
            session,
            piece.capture,
            &capture.source,
            Rect::from_center_size(pointer, picture.size()),
        );
    }
    if response.double_clicked() {
        session.apply(handling::lay(table, &[at], None));
    } else if response.clicked() {
        let listed: Vec<_> =
            table.items.iter().filter(|item| item.pose.is_none()).map(|item| item.piece.fragment()).collect();
        session.selection.click(piece.fragment(), ui.input(|input| input.modifiers), &listed);
    }
}
