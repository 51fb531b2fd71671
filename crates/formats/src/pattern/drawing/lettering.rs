//! Places a piece's name, grain arrow and seam labels on its cloth.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Curve, Pattern, Piece, Track};

use super::{Label, Region, Role, Stroke, printable, span};

const SMALLEST_M: f64 = 0.002;
const LARGEST_M: f64 = 0.024;
/// A side this much longer than its fellow is marked to be gathered.
const GATHERED_FROM: f64 = 1.1;
/// The roomiest spot is sought on a grid of this many steps each way.
const SEARCH_STEPS: u32 = 15;

impl Label {
    /// About how long it is, in a plain sans-serif.
    pub fn width(&self) -> f64 {
        self.height * ems(&self.text)
    }
}

fn ems(text: &str) -> f64 {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 1.0 } else { 0.52 }).sum()
}

pub(super) fn height_to_fit(text: &str, room: f64) -> f64 {
    (room / ems(text)).max(SMALLEST_M)
}

/// The grain arrow, and the labels. `lines` are the piece's outline, cuts and folds, which they keep clear of.
pub(super) fn letter(pattern: &Pattern, piece: &Piece, lines: &[Stroke]) -> (Stroke, Vec<Label>) {
    let regions: Vec<_> = lines.iter().cloned().map(Region::new).collect();
    let closed: Vec<_> = regions.iter().filter(|region| region.stroke.is_closed()).collect();
    let on_cloth = |point: Point2<f64>| closed.iter().filter(|region| region.holds(point)).count() == 1;
    let clearance =
        |point: &Point2<f64>| regions.iter().map(|line| line.track.nearest(point).1).fold(f64::MAX, f64::min);

    let [low, high] = piece.bounds();
    let (middle, size) = (nalgebra::center(&low, &high), (high - low).max());
    let share = |step: u32| (f64::from(step) + 0.5) / f64::from(SEARCH_STEPS);
    let grid = (0..SEARCH_STEPS.pow(2)).map(|at| Vector2::new(share(at % SEARCH_STEPS), share(at / SEARCH_STEPS)));
    let spots = grid.map(|shares| low + (high - low).component_mul(&shares)).filter(|spot| on_cloth(*spot));
    let merits = spots.map(|spot| (clearance(&spot) - 0.05 * (spot - middle).norm(), spot));
    let centre = merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |(_, spot)| spot);

    let (room, grain) = (clearance(&centre).max(0.002), Vector2::new(piece.grain.cos(), piece.grain.sin()));
    let reach_along = |way: Vector2<f64>| {
        let clear = |reach: f64| [reach, -reach].iter().all(|end| clearance(&(centre + way * *end)) > room / 2.0);
        let reaches = (1..=12).map(|step| room * f64::from(step) / 2.0);
        reaches.take_while(|reach| clear(*reach) && *reach < size / 3.0).last().unwrap_or(0.0).max(0.75 * room)
    };
    let across = Vector2::new(-grain.y, grain.x);
    let (reach, reach_across) = (reach_along(grain), reach_along(across));
    let arrow = Stroke::new(Role::Grain, vec![span(centre - grain * reach, centre + grain * reach, Curve::Straight)]);

    // The words follow the arrow, except on a band that is cut across the grain.
    let (angle, centre, length) = if reach_across > 4.0 * reach {
        (upright(across), centre + across * 0.55 * reach_across, 0.9 * reach_across)
    } else {
        (upright(grain), centre, 1.6 * reach)
    };
    let up = Vector2::new(-angle.sin(), angle.cos());
    let (name, notes) = (printable(&piece.name), notes(pattern, piece));
    let height = height_to_fit(&name, length).min((room / 3.0).clamp(SMALLEST_M, LARGEST_M));
    let small = height_to_fit(&notes, length).min((0.55 * height).max(SMALLEST_M));
    let mut labels = vec![
        Label { text: name, at: centre + up * 0.5 * height, height, angle },
        Label { text: notes, at: centre - up * (0.35 * height + small), height: small, angle },
    ];
    let height = (room / 6.0).clamp(0.003, LARGEST_M / 3.0);
    labels.extend(edge_notes(pattern, piece).iter().map(|note| note.label(height, on_cloth)));
    (arrow, labels)
}

/// The angle of a line of text along `direction` that is not upside down.
fn upright(direction: Vector2<f64>) -> f64 {
    FRAC_PI_2 + 1e-6 - (FRAC_PI_2 + 1e-6 - direction.y.atan2(direction.x)).rem_euclid(PI)
}

/// A printed pattern must say how well its pieces are known, as the screen does.
fn notes(pattern: &Pattern, piece: &Piece) -> String {
    let fabric = piece.fabric.as_deref().or(pattern.fabric.as_deref());
    printable(&[Some(piece.evidence.standing.word()), fabric].into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// What is written along a line.
struct EdgeNote {
    text: String,
    /// For where the whole text does not fit.
    short_text: String,
    track: Track,
    /// Its middle, as a share of the track.
    share: f64,
    room: f64,
}

impl EdgeNote {
    fn new(text: &str, track: Track, share: f64) -> Self {
        Self { text: text.to_owned(), short_text: text.to_owned(), room: track.length(), track, share }
    }

    fn label(&self, height: f64, on_cloth: impl Fn(Point2<f64>) -> bool) -> Label {
        let (foot, angle) = (self.track.at(self.share), upright(self.track.heading(self.share)));
        let (along, up) = (Vector2::new(angle.cos(), angle.sin()), Vector2::new(-angle.sin(), angle.cos()));
        let label = |text: &str, height: f64| {
            let at = foot + up * height * if on_cloth(foot + up * height) { 0.5 } else { -1.2 };
            Label { text: text.to_owned(), at, height, angle }
        };
        let fits = |label: &Label| {
            let ends = [-0.5, 0.5].map(|side| label.at + along * side * label.width());
            label.width() < 0.8 * self.room
                && ends.iter().all(|end| on_cloth(*end) && on_cloth(end + up * 0.7 * label.height))
        };
        let whole =
            [height, (0.6 * height).max(SMALLEST_M)].map(|height| label(&self.text, height)).into_iter().find(fits);
        whole.unwrap_or_else(|| label(&self.short_text, height.min(height_to_fit(&self.short_text, 0.8 * self.room))))
    }
}

/// Both sides of a seam bear its number.
fn edge_notes(pattern: &Pattern, piece: &Piece) -> Vec<EdgeNote> {
    let folds = piece.folds.iter().map(|fold| span(fold.start, fold.end, Curve::Straight).track());
    let mut notes: Vec<_> = folds.map(|track| EdgeNote::new("fold", track, 0.2)).collect();
    for (id, edge) in piece.edges() {
        let first = notes.len();
        if Some(id) == piece.on_fold {
            notes.push(EdgeNote::new("cut on the fold", edge.track(), 0.5));
        }
        // The two lips of a slit share one line, so each has its own half of it.
        let is_left_lip = piece.slits.iter().any(|slit| slit.line.id == id);
        let (place, room) = if id != edge.id {
            (0.75, 0.5)
        } else if is_left_lip {
            (0.25, 0.5)
        } else {
            (0.5, 1.0)
        };
        for (number, seam) in (1..).zip(&pattern.seams) {
            for (side, other) in [(&seam.sides[0], &seam.sides[1]), (&seam.sides[1], &seam.sides[0])] {
                for stretch in side.stretches.iter().filter(|stretch| stretch.edge == id) {
                    let gathered = pattern.sewn_length(side) > GATHERED_FROM * pattern.sewn_length(other);
                    let short_text = format!("{number}{}", if gathered { " (gather)" } else { "" });
                    let text = printable(&format!("{short_text} {}", seam.name));
                    let share = stretch.from + (stretch.to - stretch.from) * place;
                    let room = room * edge.length() * (stretch.to - stretch.from).abs();
                    // The two halves of a piece on the fold have their seams in the same places.
                    match notes[first..].iter_mut().find(|note| (note.share - share).abs() < 0.02) {
                        Some(twin) => {
                            twin.text += &format!(" / {text}");
                            twin.short_text += &format!(" / {short_text}");
                        }
                        None => notes.push(EdgeNote { text, short_text, track: edge.track(), share, room }),
                    }
                }
            }
        }
    }
    notes
}
