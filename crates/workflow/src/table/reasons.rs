//! Why a join is believed or doubted, in the expert's words.

use selvedge_project::records::{Form, JoinStanding};

use super::{Cue, CueKind, Join};

pub(super) const CUES: [CueKind; 9] = [
    CueKind::Outline,
    CueKind::Colour,
    CueKind::Motif,
    CueKind::Grain,
    CueKind::Threads,
    CueKind::Relief,
    CueKind::Contact,
    CueKind::Surface,
    CueKind::Neighbours,
];
/// A cue weaker than this says nothing worth reading.
const FAINTEST: f32 = 0.2;

/// As the project file and the exports have it.
pub fn cue_name(kind: CueKind) -> &'static str {
    match kind {
        CueKind::Outline => "outline",
        CueKind::Colour => "colour",
        CueKind::Motif => "motif",
        CueKind::Grain => "grain",
        CueKind::Threads => "threads",
        CueKind::Relief => "relief",
        CueKind::Contact => "contact",
        CueKind::Surface => "surface",
        CueKind::Neighbours => "neighbours",
    }
}

/// The cues that say something, the most favourable first, each with whether it speaks for the join.
pub fn of(join: &Join, form: Form) -> Vec<(bool, &'static str)> {
    let mut cues: Vec<&Cue> = join.cues.iter().filter(|cue| cue.strength.abs() >= FAINTEST).collect();
    cues.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    cues.into_iter().map(|cue| (cue.strength > 0.0, words(cue.kind, form)[usize::from(cue.strength < 0.0)])).collect()
}

/// For, then against.
fn words(kind: CueKind, form: Form) -> [&'static str; 2] {
    match kind {
        CueKind::Outline => ["the edges have the same shape", "the edges differ in shape"],
        CueKind::Colour => ["the colours run on", "the colours change at the join"],
        CueKind::Motif => ["the motif runs on", "the motif breaks off"],
        CueKind::Grain => ["the grain agrees", "the grain disagrees"],
        CueKind::Threads => ["the same threads run on", "the threads do not line up"],
        CueKind::Relief if form == Form::Flat => ["creases run on", "creases break off"],
        CueKind::Relief => ["the bumps of the breaks fit", "the breaks differ in relief"],
        CueKind::Contact => ["the broken faces touch widely", "the broken faces barely touch"],
        CueKind::Surface => ["the original surface runs on", "the original surface steps or bends"],
        CueKind::Neighbours => ["other fragments meet as well", "it sits badly with other fragments"],
    }
}

/// The program is never certain, so it never says 100%.
pub fn likelihood(probability: f64) -> String {
    match probability {
        0.995.. => "over 99%".into(),
        ..0.005 => "under 1%".into(),
        _ => format!("{:.0}%", 100.0 * probability),
    }
}

pub fn standing_name(standing: JoinStanding) -> &'static str {
    match standing {
        JoinStanding::ByProgram => "made by the program",
        JoinStanding::Confirmed => "confirmed",
        JoinStanding::Rejected => "rejected",
        JoinStanding::Later => "kept for later",
    }
}
