/// What a line is for, as far as its file says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Its shape and place must tell.
    Unknown,
    Outline,
    /// Inside a piece: its sewing line, or else a mark.
    Inner,
    Sew,
    /// A hole if it is closed, and a slit if not.
    Cut,
    Grain,
    /// The edge on which a half is cut.
    Mirror,
    Fold,
    Mark,
    /// A dot where one edge of the outline ends and the next begins.
    Corner,
    /// Scale bars, logos, frames and the like, which are no part of any piece.
    Furniture,
}

/// The words for each role, without "line" or a plural. The first is the one that is written.
const WORDS: [(Role, &[&str]); 9] = [
    (Role::Grain, &["grain", "warp", "straightgrain"]),
    (Role::Mirror, &["mirror", "onfold", "cutonfold", "placeonfold"]),
    (Role::Fold, &["fold"]),
    (Role::Cut, &["cutout", "hole", "slit", "innercut", "internalcut"]),
    (Role::Sew, &["sew", "sewing", "seam", "stitch", "stitching"]),
    (Role::Outline, &["outline", "boundary"]),
    (Role::Inner, &["internal"]),
    (Role::Mark, &["mark", "marking", "notch", "notche", "drill", "guide", "help", "construction"]),
    (
        Role::Furniture,
        &[
            "annotation",
            "note",
            "text",
            "label",
            "title",
            "titleblock",
            "legend",
            "logo",
            "scale",
            "scalebar",
            "scalebox",
            "testsquare",
            "ruler",
            "dim",
            "dimension",
            "defpoint",
            "background",
            "hidden",
        ],
    ),
];

impl Role {
    /// The first role in [`WORDS`] that one of the names stands for. A name counts only if it says nothing else, so
    /// "Grain line 2" is a role and "back with slit" is not.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let names: Vec<String> = names
            .into_iter()
            .map(|name| name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), ""))
            .collect();
        let says = |name: &String, word: &str| {
            name.strip_prefix(word).is_some_and(|rest| {
                ["", "s", "from", "to", "start", "end"].contains(&rest.strip_prefix("line").unwrap_or(rest))
            })
        };
        let said = |words: &[&str]| words.iter().any(|word| names.iter().any(|name| says(name, word)));
        WORDS.iter().find(|(_, words)| said(words)).map(|(role, _)| *role)
    }

    pub fn word(self) -> &'static str {
        WORDS.iter().find(|(role, _)| *role == self).map_or("", |(_, words)| words[0])
    }

    /// How it is printed: the line's width, its colour, and the lengths of its dashes and gaps, in millimetres.
    pub fn style(self) -> (f32, [u8; 3], &'static [f32]) {
        match self {
            Self::Outline => (0.6, [0, 0, 0], &[]),
            Self::Cut => (0.6, [178, 34, 34], &[]),
            Self::Mirror => (1.2, [31, 94, 168], &[12.0, 4.0, 2.0, 4.0]),
            Self::Fold => (0.4, [31, 94, 168], &[8.0, 4.0]),
            Self::Mark => (0.3, [110, 110, 110], &[]),
            _ => (0.4, [0, 0, 0], &[]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_role_only_when_it_says_nothing_else() {
        assert_eq!(Role::named(["note", "GRAIN_LINES 2"]), Some(Role::Grain));
        assert_eq!(Role::named(["Notches"]), Some(Role::Mark));
        assert_eq!(Role::named(["back with slit", "fold-over cuff", ""]), None);
        assert!(WORDS.iter().all(|(role, _)| Role::named([role.word()]) == Some(*role)));
    }
}
