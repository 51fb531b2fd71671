//! What is done in the window. Each part carries on from those before it, and can also be run alone.

use Input::{Answer, Click, ClickThenKey, CtrlClick, DoubleClick, Drag, Key, MakeScans, Type, Zoom};

/// Controls are named by their labels, and places on them by shares of their width and height.
pub enum Input {
    Click(&'static str),
    CtrlClick(&'static str, [f64; 2]),
    DoubleClick(&'static str),
    /// For what never comes to rest until a key ends it.
    ClickThenKey(&'static str, &'static str),
    /// From a place, by so many pixels to the right and down.
    Drag(&'static str, [f64; 2], [i32; 2]),
    Zoom(&'static str),
    Key(&'static str),
    Type(&'static str),
    /// The file, in the find's folder, that the next dialog is answered with.
    Answer(&'static str),
    /// In `scans`, a find of a tenth as many fragments, and at least two.
    MakeScans,
}

/// A name, the inputs of which the last is timed, and a label that shows that it was done.
pub type Action = (&'static str, &'static [Input], &'static str);
pub type Part = (&'static str, &'static [Action]);

pub const MIDDLE: [f64; 2] = [0.5, 0.5];
const NEXT_ALONG: [f64; 2] = [1.5, 0.5];

pub const OPENING: Part = ("project", &[("open", &[Answer("Sample.selvedge"), Key("ctrl+o")], "Picture of F*")]);

pub const PARTS: [Part; 7] = [
    ("find", FIND),
    ("table", TABLE),
    ("garment", GARMENT),
    ("evaluate", EVALUATE),
    ("exhibit", EXHIBIT),
    ("files", FILES),
    ("scans", SCANS),
];

const FIND: &[Action] = &[
    ("select all", &[Key("ctrl+1"), Key("ctrl+a")], "Measure their weaves"),
    ("measure every weave", &[Click("Measure their weaves")], "Done: Measure*"),
    ("say that all lie face up", &[Click("Their fronts were outermost")], "Done: Say*"),
    ("group", &[Click("Group by cloth")], "Done: Group*"),
    ("show the catalogue", &[Click("Catalogue")], "Row of F*"),
    ("export it", &[Answer("catalogue.csv"), Click("Export as CSV…")], "Exported*"),
    ("look at a fragment", &[Click("F0*")], "Cut out afresh"),
    ("keep all of its picture", &[Click("Keep it all")], "Done: Keep*"),
    ("undo", &[Key("ctrl+z")], "Undone: Keep*"),
    ("show its weave and its likes", &[Click("Weave")], "Most alike"),
    ("fill its losses", &[Click("Restore"), Click("And bays"), Click("Fill the losses")], "Done: Fill*"),
    ("even out the fading of all", &[Click("Colours"), Click("Even out fading")], "Evened out to F*"),
];

const TABLE: &[Action] = &[
    ("show it, and find joins", &[Key("ctrl+1"), Key("ctrl+a"), Key("ctrl+2")], "Suggestion 1*"),
    ("lay all out", &[Click("Lay them all out")], "Tray (0)"),
    ("show a suggestion", &[Key("n")], "Accept"),
    ("reject it", &[Key("x")], "Done: Reject*"),
    ("accept the next", &[Key("Return")], "Done: Confirm*"),
    ("assemble the rest", &[Click("Assemble the rest")], "Done: Assemble*"),
    ("undo", &[Key("ctrl+z")], "Undone: Assemble*"),
    ("redo", &[Key("ctrl+shift+z")], "Redone: Assemble*"),
    ("select all", &[Key("ctrl+a")], "Its joins"),
    ("confirm every join", &[Click("Confirm all*")], "Done: Confirm*"),
    ("zoom in", &[Zoom("Light table")], "Light table"),
    ("drag the assembly", &[Drag("Light table", [0.3, 0.35], [60, 40])], "Done: Move*"),
    ("stretch the colours", &[Click("See"), Click("Decorrelation stretch")], "Light table"),
    ("export a picture", &[Answer("table.png"), Click("Export"), Click("Picture at true scale…")], "Exported*"),
    ("export outlines", &[Answer("table.svg"), Click("Export"), Click("Outlines as SVG…")], "Exported*"),
    ("export in 3D", &[Answer("table.glb"), Click("Export"), Click("In 3D…")], "Exported*"),
];

const GARMENT: &[Action] = &[
    ("show it", &[Key("ctrl+3")], "New reconstruction"),
    ("drape a template", &[Click("New reconstruction"), Click("Bocksten*")], "At rest*"),
    ("show the fragments", &[Click("Front"), Click("Fragments")], "Move one fragment alone"),
    ("lay the assembly", &[Click("F0*"), Click("3D view")], "Done: Lay*"),
    ("export the pattern", &[Answer("cut.pdf"), Click("Export the pattern"), Click("PDF*")], "Exported*"),
    ("drag the assembly", &[Drag("3D view", MIDDLE, [0, -20])], "Done: Lay*"),
    ("colour by evidence", &[Click("Evidence")], "3D view"),
    ("map the strain", &[Click("Strain")], "3D view"),
    ("turn the view", &[Click("Cloth colour"), Drag("3D view", [0.1, 0.9], [60, 0])], "3D view"),
    (
        "lengthen a piece, and drape",
        &[Click("Select"), Click("body"), Click("Height"), Type("240"), Key("Return")],
        "Done: Drape*",
    ),
    ("undo", &[Key("ctrl+z")], "Undone: Resize*"),
    ("make a rival", &[Click("Make a rival")], "Done: Make*"),
];

const EVALUATE: &[Action] = &[
    ("show it", &[Key("ctrl+4")], "Begin with the ready criteria"),
    ("take the ready criteria", &[Click("Begin with the ready criteria")], "Add an expert"),
    ("answer", &[Click("Moderately Overall shape")], "Done: Compare*"),
    ("measure the rivals", &[Click("Measure now")], "Done: Measure*"),
    ("show the results", &[Click("Results")], "Ranking"),
];

const EXHIBIT: &[Action] = &[
    ("show it", &[Key("ctrl+5")], "Present full-screen"),
    ("write its title", &[Click("Title"), Type("A tunic"), Key("Return")], "Done: Change*"),
    ("export glTF", &[Answer("exhibit.glb"), Click("Export as glTF…")], "Exported*"),
    ("export a web page", &[Answer("exhibit.html"), Click("Web page…")], "Exported*"),
    ("export a dossier", &[Answer("dossier.html"), Click("Dossier…")], "Exported*"),
    ("export OBJ", &[Answer("exhibit.obj"), Click("OBJ, PLY or STL…")], "Exported*"),
    ("export a picture", &[Answer("exhibit.png"), Click("Front, side, back…")], "Exported*"),
    ("present, and come back", &[ClickThenKey("Present full-screen", "Escape")], "Export as glTF…"),
];

const FILES: &[Action] = &[
    ("show the history", &[Key("ctrl+1"), Key("ctrl+shift+h")], "History"),
    (
        "send a copy",
        &[Key("ctrl+shift+h"), Answer("copy.selvedge"), Click("File"), Click("Send a copy…*")],
        "The copy is*",
    ),
    ("close", &[Key("ctrl+w")], "Open the sample"),
    ("open again", &[Answer("Sample.selvedge"), Key("ctrl+o")], "Picture of F*"),
    ("show the table again", &[Key("ctrl+2")], "Light table"),
    ("import the photographs", &[Key("ctrl+w"), Answer("fragments"), Key("ctrl+i")], "Picture of F*"),
];

const SCANS: &[Action] = &[
    ("import", &[MakeScans, Key("ctrl+w"), Answer("scans/fragments"), Key("ctrl+i")], "Picture of F*"),
    ("look at one", &[DoubleClick("Picture of F*")], "3D view"),
    ("lay it flat", &[Click("Lay it flat")], "Mean strain"),
    ("unfold it", &[Click("Unfold"), Click("Unfold it")], "Make a garment of it"),
    ("assemble", &[Key("ctrl+2"), Click("Assemble")], "Done: Assemble*"),
    (
        "show two to register",
        &[
            Key("ctrl+1"),
            Key("Escape"),
            Click("Picture of F*"),
            CtrlClick("Picture of F*", NEXT_ALONG),
            Click("Register them at the table"),
        ],
        "3D view",
    ),
    ("register them", &[Click("Register")], "Done: Register*"),
];
