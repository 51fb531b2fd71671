//! What the expert says of fragments that need not touch.

use selvedge_project::records::{Arrangement, Fragment, Tie, TieKind};
use selvedge_project::{Edit, Id, Snapshot};

pub const KINDS: [TieKind; 7] = [
    TieKind::BelongsWith,
    TieKind::NotWith,
    TieKind::SewnTo,
    TieKind::LiesOver,
    TieKind::SameThreads,
    TieKind::SameStripe,
    TieKind::SameHem,
];

/// It reads between the two fragments' names.
pub fn words(kind: TieKind) -> &'static str {
    match kind {
        TieKind::BelongsWith => "belongs with",
        TieKind::NotWith => "does not belong with",
        TieKind::SewnTo => "is sewn to",
        TieKind::LiesOver => "lies over",
        TieKind::SameThreads => "is on the same threads as",
        TieKind::SameStripe => "is on the same stripe as",
        TieKind::SameHem => "is on the same hem as",
    }
}

/// Whether it says that the two are of one cloth.
pub(crate) fn is_of_one_cloth(kind: TieKind) -> bool {
    matches!(kind, TieKind::BelongsWith | TieKind::SameThreads | TieKind::SameStripe)
}

pub fn sentence(snapshot: &Snapshot, tie: &Tie) -> String {
    let name = |id: Id<Fragment>| snapshot.get(id).map_or("", |fragment| fragment.name.as_str());
    format!("{} {} {}", name(tie.a), words(tie.kind), name(tie.b))
}

/// Those of the whole find, and of this arrangement.
pub fn holding_in(snapshot: &Snapshot, arrangement: Arrangement) -> impl Iterator<Item = (Id<Tie>, &Tie)> {
    snapshot.all::<Tie>().filter(move |(_, tie)| tie.reconstruction.is_none() || tie.reconstruction == arrangement)
}

/// Ties the first fragment to each of the others, in place of anything said of them that this repeats or denies.
pub fn tie(
    snapshot: &Snapshot,
    fragments: &[Id<Fragment>],
    kind: TieKind,
    reconstruction: Arrangement,
    note: &str,
) -> Edit {
    let mut edit = Edit::new(snapshot, "");
    edit.set_note(note);
    let Some((&a, others)) = fragments.split_first() else { return edit };
    for &b in others.iter().filter(|&&b| b != a) {
        let denies = |one, other| one == TieKind::NotWith && is_of_one_cloth(other);
        let gives_way = |old: &Tie| {
            ([old.a, old.b] == [a, b] || [old.a, old.b] == [b, a])
                && old.reconstruction == reconstruction
                && (old.kind == kind || denies(old.kind, kind) || denies(kind, old.kind))
        };
        snapshot.all::<Tie>().filter(|(_, old)| gives_way(old)).for_each(|(id, _)| edit.remove(id));
        let tie = Tie { a, b, kind, reconstruction, note: note.to_owned() };
        let more = if others.len() > 1 { format!(" and {} more", others.len() - 1) } else { String::new() };
        edit.set_summary(format!("Say that {}{more}", sentence(snapshot, &tie)));
        edit.insert(tie);
    }
    edit
}
