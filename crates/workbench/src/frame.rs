//! What stands round every tab: the menus, the tab strip, the status bar and notices.

use std::path::PathBuf;

use selvedge_formats::web_page::IDLE_SECONDS;

use crate::controls_file::ControlsFile;
use crate::egui::{self, Align, Button, Frame, Key, KeyboardShortcut, Layout, Margin, Modifiers, Panel, RichText, Ui};
use crate::kiosk::Kiosk;
use crate::preferences::Preferences;
use crate::session::{Lane, Notice, Session};
use crate::tabs::{Tab, Tabs};
use crate::{fonts, help, history, theme, welcome, widgets};

/// Thousands, one for each file of a large folder, would slow every frame.
const MOST_NOTICES_SHOWN: usize = 200;

/// A menu's entry.
struct Command {
    label: String,
    shortcut: Option<KeyboardShortcut>,
    is_enabled: bool,
    run: fn(&mut Workbench),
}

pub struct Workbench {
    pub session: Session,
    pub wants_to_quit: bool,
    /// While there is one, it has the whole window.
    pub kiosk: Option<Kiosk>,
    tabs: Tabs,
    generation: Option<u64>,
    shows_history: bool,
    shows_help: bool,
    history: history::History,
    welcome: welcome::Welcome,
}

impl Workbench {
    pub fn new(files: Vec<PathBuf>, preferences: Preferences) -> Self {
        let mut session = Session::new(preferences);
        session.open_files(files);
        Self {
            session,
            wants_to_quit: false,
            kiosk: None,
            tabs: Tabs::default(),
            generation: None,
            shows_history: false,
            shows_help: false,
            history: Default::default(),
            welcome: Default::default(),
        }
    }

    pub fn title(&self) -> String {
        match self.session.project().snapshot().path().file_stem().filter(|_| self.session.is_open) {
            Some(name) => format!("{} – Selvedge", name.display()),
            None => "Selvedge".to_owned(),
        }
    }

    pub fn show(&mut self, context: &egui::Context) {
        if self.generation.is_none() {
            theme::apply(context);
            context.add_plugin(fonts::Fonts::default());
            ControlsFile::install_if_asked(context);
        }
        self.session.begin_frame();
        widgets::note_typing(context);
        if self.generation.replace(self.session.generation) != Some(self.session.generation) {
            (self.tabs, self.history) = Default::default();
        }
        let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
        let ui = &mut Ui::new(context.clone(), "window".into(), whole);
        if let Some(piece) = self.session.stage.to_present.take() {
            self.kiosk.insert(Kiosk::new(piece, IDLE_SECONDS)).is_trial = true;
        }
        if let Some(kiosk) = &mut self.kiosk {
            let goes_on = kiosk.show(ui, &mut self.session.stage);
            self.wants_to_quit |= !goes_on && !kiosk.is_trial;
            if self.kiosk.take_if(|kiosk| !goes_on && kiosk.is_trial).is_some() {
                context.request_repaint();
            }
            return self.session.end_frame();
        }
        let dropped =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        self.session.open_files(dropped);

        let before = (self.session.project().snapshot().revision(), self.session.generation);
        if self.shows_help {
            self.shows_help = help::show(context);
            // No key must act on the tab behind it.
            context.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Key { .. })));
        }
        let bar = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, 5));
        Panel::top("menus").frame(bar).show(ui, |ui| self.top_bar(ui));
        Panel::bottom("status").frame(bar).exact_size(34.0).show(ui, |ui| status_bar(ui, &mut self.session));
        notices(ui, &mut self.session);
        if !self.session.is_open {
            self.welcome.show(ui, &mut self.session);
        } else {
            if self.shows_history {
                self.history.show(ui, &mut self.session);
            }
            self.tabs.show(ui, &mut self.session);
        }
        if context.input(|input| !input.raw.hovered_files.is_empty()) {
            let (painter, rect) = (context.debug_painter(), context.viewport_rect());
            painter.rect_filled(rect, 0.0, egui::Color32::from_black_alpha(215));
            painter.text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                "Drop to add",
                egui::FontId::proportional(28.0),
                theme::TEXT,
            );
        }
        self.session.end_frame();
        if before != (self.session.project().snapshot().revision(), self.session.generation) {
            context.request_repaint();
        }
    }

    fn menus(&self) -> [(&'static str, Vec<Command>); 3] {
        let (is_open, project) = (self.session.is_open, self.session.project());
        let with = |modifiers, key| Some(KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key));
        let command =
            |label: &str, shortcut, is_enabled, run| Command { label: label.to_owned(), shortcut, is_enabled, run };
        let step = |verb: &str, entry: Option<&selvedge_project::Entry>, shortcut, run| {
            command(
                &entry.map_or(verb.to_owned(), |entry| format!("{verb}: {}", entry.summary)),
                shortcut,
                entry.is_some(),
                run,
            )
        };
        let file = vec![
            command("New project…", with(Modifiers::NONE, Key::N), true, |bench| bench.session.ask_for_new_project()),
            command("Open a project…", with(Modifiers::NONE, Key::O), true, |bench| bench.session.ask_for_project()),
            command("Add files…", with(Modifiers::NONE, Key::I), true, |bench| bench.session.ask_for_files()),
            command("Carry on in a copy…", with(Modifiers::SHIFT, Key::S), is_open, |bench| {
                bench.session.ask_to_save_as()
            }),
            command("Send a copy…", None, is_open, |bench| bench.session.ask_to_send_copy()),
            command("Close the project", with(Modifiers::NONE, Key::W), is_open, |bench| bench.session.close()),
            command("Quit", with(Modifiers::NONE, Key::Q), true, |bench| bench.wants_to_quit = true),
        ];
        let history = if self.shows_history { "Hide the history" } else { "Show the history" };
        let edit = vec![
            step("Undo", project.next_undo(), with(Modifiers::NONE, Key::Z), |bench| bench.session.undo()),
            step("Redo", project.next_redo(), with(Modifiers::SHIFT, Key::Z), |bench| bench.session.redo()),
            command(history, with(Modifiers::SHIFT, Key::H), is_open, |bench| bench.shows_history ^= true),
        ];
        let f1 = Some(KeyboardShortcut::new(Modifiers::NONE, Key::F1));
        let help = vec![command("Finding your way", f1, true, |bench| bench.shows_help = true)];
        [("File", file), ("Edit", edit), ("Help", help)]
    }

    fn top_bar(&mut self, ui: &mut Ui) {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let is_pressed = |ui: &Ui, shortcut: KeyboardShortcut| {
            // A text field has an undo of its own.
            let is_for_field = is_typing && shortcut.logical_key == Key::Z;
            let is_it = |event: &egui::Event| {
                matches!(event, egui::Event::Key { key, pressed: true, modifiers, .. }
                    if *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers))
            };
            !is_for_field && ui.input(|input| input.events.iter().any(is_it))
        };
        egui::MenuBar::new().ui(ui, |ui| {
            for (title, commands) in self.menus() {
                let mut chosen =
                    commands.iter().find(|command| command.shortcut.is_some_and(|keys| is_pressed(ui, keys)));
                ui.menu_button(title, |ui| {
                    for command in &commands {
                        let keys = command.shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                        let button =
                            Button::new(&command.label).shortcut_text(keys).wrap_mode(egui::TextWrapMode::Extend);
                        chosen =
                            if ui.add_enabled(command.is_enabled, button).clicked() { Some(command) } else { chosen };
                    }
                });
                if let Some(command) = chosen.filter(|command| command.is_enabled) {
                    (command.run)(self);
                    ui.ctx().request_repaint();
                }
            }
            if !self.session.is_open {
                return;
            }
            ui.add_space(24.0);
            ui.spacing_mut().button_padding = egui::vec2(16.0, 4.0);
            for (tab, key) in Tab::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5]) {
                let keys = KeyboardShortcut::new(Modifiers::COMMAND, key);
                let button = ui.selectable_label(self.session.tab == tab, RichText::new(tab.name()).size(15.0));
                if button.on_hover_text(format!("{} ({})", tab.purpose(), ui.ctx().format_shortcut(&keys))).clicked()
                    || is_pressed(ui, keys)
                {
                    self.session.tab = tab;
                }
            }
        });
    }
}

fn status_bar(ui: &mut Ui, session: &mut Session) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut cancelled = None;
        for job in session.jobs.running.iter().filter(|job| ![Lane::Dialog, Lane::Backup].contains(&job.lane)) {
            let (stage, share) = job.work.progress.latest();
            if ui.add_enabled(job.work.progress.check().is_ok(), Button::new("Cancel")).clicked() {
                cancelled = Some(job.lane);
            }
            ui.add(egui::ProgressBar::new(share).desired_width(160.0).desired_height(8.0).fill(theme::MARK));
            ui.label(if stage.is_empty() {
                format!("{}…", job.title)
            } else {
                format!("{}: {}…", job.title, stage.to_lowercase())
            });
        }
        cancelled.into_iter().for_each(|lane| session.jobs.cancel(lane));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(&session.notices.news).weak()).truncate());
        });
    });
}

fn notices(ui: &mut Ui, session: &mut Session) {
    if session.notices.standing.is_empty() {
        return;
    }
    let frame = Frame::new().fill(theme::CARD).inner_margin(Margin::symmetric(10, 7));
    Panel::bottom("notices").frame(frame).resizable(false).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if ui.button("Dismiss").clicked() {
                session.notices.standing.clear();
            }
            egui::ScrollArea::vertical().max_height(96.0).min_scrolled_height(96.0).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    ui.with_layout(Layout::top_down(Align::Min), |ui| {
                        // What was not done matters more than any number of notes.
                        let mut all: Vec<_> = session.notices.standing.iter().rev().collect();
                        if all.len() > MOST_NOTICES_SHOWN {
                            all.sort_by_key(|notice| matches!(notice, Notice::Warning(_)));
                            widgets::remark(ui, format!("These are {MOST_NOTICES_SHOWN} of {}.", all.len()));
                        }
                        for notice in all.into_iter().take(MOST_NOTICES_SHOWN) {
                            let text = match notice {
                                Notice::Warning(text) => RichText::new(format!("Note: {text}")).color(theme::CAUTION),
                                Notice::Error(text) => RichText::new(format!("Not done: {text}")).color(theme::FAULT),
                            };
                            ui.add(egui::Label::new(text).wrap().selectable(true));
                        }
                    });
                },
            );
        });
    });
}
