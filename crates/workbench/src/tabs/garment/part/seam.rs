//! The selected seam.

use selvedge_pattern::Seam;
use selvedge_workflow::tailoring::Part;
use selvedge_workflow::wording;

use super::Panel;
use crate::egui::Ui;
use crate::{theme, widgets};

impl Panel<'_> {
    pub(super) fn seam(&mut self, ui: &mut Ui, seam: &Seam) {
        let (id, label, pattern) = (seam.id, format!("the seam \"{}\"", self.pattern.name_of(seam)), self.pattern);
        widgets::section(ui, "Seam");
        self.chosen.text_field(ui, self.session, ("Name of the seam", id), &seam.name, move |pattern, name| {
            pattern.seam_mut(id).map(|seam| seam.name = name)
        });
        let lengths = seam.sides.each_ref().map(|side| pattern.sewn_length(side));
        for (side, length) in seam.sides.iter().zip(lengths) {
            let piece = side.stretches.first().and_then(|stretch| pattern.edge(stretch.edge));
            widgets::fact(ui, piece.map_or("", |(piece, _)| &piece.name), wording::length(length));
        }
        self.doubts(ui, seam, (lengths[0] - lengths[1]).abs());
        let [reverses, unpicks] = widgets::buttons(
            ui,
            [
                ("Reverse", "Sews the second side from its other end", true),
                ("Unpick", "Takes the seam out (Delete)", true),
            ],
        );
        if reverses {
            self.alter(format!("Reverse {label}"), |pattern| pattern.reverse_seam(id));
        } else if unpicks {
            self.remove(Part::Seam(id));
        }
        self.evidence(ui, ("seam", &label), &seam.evidence, move |pattern| Ok(&mut pattern.seam_mut(id)?.evidence));
    }

    fn doubts(&mut self, ui: &mut Ui, seam: &Seam, difference_m: f64) {
        let (id, is_uneven) = (seam.id, self.pattern.is_uneven(seam));
        if is_uneven {
            let difference = wording::length(difference_m);
            widgets::verdict(
                ui,
                theme::CAUTION,
                format!("Its sides differ by {difference}, so the longer is gathered."),
            );
            if widgets::wide_button(ui, true, "Leave the excess unsewn").clicked() {
                self.alter("Even out a seam", |pattern| pattern.even_out(id));
            }
        }
        let mut gathered = seam.gathered;
        if (is_uneven || gathered) && ui.checkbox(&mut gathered, "It is meant to be gathered").changed() {
            self.alter("Say whether a seam is gathered", |pattern| {
                pattern.seam_mut(id).map(|seam| seam.gathered = gathered)
            });
        }
        if self.pattern.crosses_the_body(seam) {
            let doubt = "It joins the wearer's left to their right. Each piece is drawn as seen from outside, so the \
                         right-hand edge of the front meets the left-hand edge of the back.";
            widgets::verdict(ui, theme::CAUTION, doubt);
        } else if self.pattern.is_twisted(seam) {
            widgets::verdict(ui, theme::CAUTION, "It has a twist in it. Reverse it, or turn one of its pieces over.");
        }
    }
}
