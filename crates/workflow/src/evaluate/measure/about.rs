//! What each measure is, and how its value becomes a merit.

use selvedge_project::records::Measure;

pub const ALL: [Measure; 8] = [
    Measure::Silhouette,
    Measure::Dimensions,
    Measure::Mass,
    Measure::Colour,
    Measure::Strain,
    Measure::AccountedFor,
    Measure::Contradicted,
    Measure::Joins,
];

// Merit halves with each of these. They are our own choice, of a miss that a specialist would remark on.
const OUTLINE_MISSED: f64 = 0.15;
const LENGTH_MISSED: f64 = 0.1;
/// Buried cloth loses or gains weight, so mass is held to less.
const MASS_MISSED: f64 = 0.25;
const COLOUR_MISSED: f64 = 10.0;
const STRAIN_ABOVE_HARMLESS: f64 = 0.05;
/// Woven cloth gives this much in wear. All that stay below it are equal, so more slack gains nothing.
const HARMLESS_STRAIN: f64 = 0.03;

pub struct AboutMeasure {
    /// As a study's file spells it.
    pub key: &'static str,
    /// It follows "measuring".
    pub name: &'static str,
    pub method: &'static str,
    /// From a value to between 0 and 1.
    pub merit: fn(f64) -> f64,
    /// A value in words.
    pub words: fn(f64) -> String,
}

fn halving(times: f64) -> f64 {
    (-times.max(0.0)).exp2()
}

pub fn about(measure: Measure) -> AboutMeasure {
    match measure {
        Measure::Silhouette => AboutMeasure {
            key: "silhouette",
            name: "the silhouette",
            method: "The drape's outline and that in the reference picture are brought to one area and one centre. \
                     The value is what they share, as a part of what either covers.",
            merit: |shared| halving((1.0 - shared) / OUTLINE_MISSED),
            words: |shared| format!("{:.1}% shared", 100.0 * shared),
        },
        Measure::Dimensions => AboutMeasure {
            key: "dimensions",
            name: "dimensions",
            method: "The mean ratio by which the recorded dimensions are missed. Too small counts as much as too large.",
            merit: |missed| halving(missed / LENGTH_MISSED),
            words: |missed| format!("{:.1}% off", 100.0 * missed),
        },
        Measure::Mass => AboutMeasure {
            key: "mass",
            name: "mass",
            method: "The ratio by which the cloth's mass misses the recorded one. Too light counts as much as too heavy.",
            merit: |missed| halving(missed / MASS_MISSED),
            words: |missed| format!("{:.1}% off", 100.0 * missed),
        },
        Measure::Colour => AboutMeasure {
            key: "colour",
            name: "colour",
            method: "The CIEDE2000 difference between the recorded colour and the median colour of the fabric in view. \
                     About 1 can just be seen.",
            merit: |difference| halving(difference / COLOUR_MISSED),
            words: |difference| format!("ΔE {difference:.1}"),
        },
        Measure::Strain => AboutMeasure {
            key: "strain",
            name: "strain",
            method: "The mean stretch of the threads in the 100 cm² of the drape that are stretched most. \
                     Anything up to 3% is ordinary wear, and scores alike.",
            merit: |strain| halving((strain - HARMLESS_STRAIN) / STRAIN_ABOVE_HARMLESS),
            words: |strain| format!("{:.1}% strain", 100.0 * strain),
        },
        Measure::AccountedFor => AboutMeasure {
            key: "accounted_for",
            name: "the find accounted for",
            method: "The share of the find's area that lies on the garment, neither over its edge nor on another fragment. \
                     A fragment in a conjectured place counts for nothing.",
            merit: |share| share,
            words: |share| format!("{:.1}% of the find", 100.0 * share),
        },
        Measure::Contradicted => AboutMeasure {
            key: "contradicted",
            name: "evidence contradicted",
            method: "Of the cloth that any rival lays, the share that speaks against this one: a hem or selvedge in \
                     mid-cloth, a fragment off the grain, overlapping or overhanging. A fragment that it leaves off counts in full, \
                     unless the others lay it only by conjecture.",
            merit: |share| 1.0 - share,
            words: |share| format!("{:.1}% contradicted", 100.0 * share),
        },
        Measure::Joins => AboutMeasure {
            key: "joins",
            name: "the quality of joins",
            method: "The joins that it keeps, each by how far the matcher believes it, against the number that would make the \
                     find whole. A doubtful join counts against it, and one that was never scored counts for nothing.",
            merit: |share| share,
            words: |share| format!("{:.1}% joined", 100.0 * share),
        },
    }
}
