//! What the charts of an evaluation show. The window and the dossier each draw them in their own way.

use selvedge_ahp::{Grade, Membership, Sensitivity};
pub use selvedge_formats::dossier::{Bar, BarChart, Line, LineChart, Stretch};

use super::Assessment;
use super::words::{percent, whole_percent};

// Both sets survive colour blindness: Okabe and Ito's for rivals, and Tol's muted one for criteria.
const RIVALS: [[u8; 3]; 7] =
    [[86, 180, 233], [230, 159, 0], [0, 158, 115], [204, 121, 167], [240, 228, 66], [213, 94, 0], [0, 114, 178]];
const CRITERIA: [[u8; 3]; 7] = [
    [68, 170, 153],
    [221, 204, 119],
    [204, 102, 119],
    [118, 112, 196],
    [153, 153, 51],
    [170, 68, 153],
    [136, 204, 238],
];
/// From very poor to excellent.
const GRADES: [[u8; 3]; 5] = [[166, 97, 26], [223, 194, 125], [205, 205, 200], [128, 205, 193], [1, 133, 113]];

pub const HOW_TO_READ_SENSITIVITY: &str = "Each bar is a criterion's share among its siblings, from none to all, in the \
                                           colour of the winner. The mark is where it stands.";

pub fn rival_colour(alternative: usize) -> [u8; 3] {
    RIVALS[alternative % RIVALS.len()]
}

fn rivals_key(assessment: &Assessment) -> Vec<(String, [u8; 3])> {
    assessment.rivals.iter().enumerate().map(|(at, (_, name))| (name.clone(), rival_colour(at))).collect()
}

/// Each rival's score, cut into what each indicator adds, in the colour of the main criterion that it stands under.
pub fn contributions(assessment: &Assessment) -> BarChart {
    let (criteria, ranking) = (&assessment.evaluation.criteria, &assessment.evaluation.ranking);
    let (mut key, mut indicators) = (Vec::new(), Vec::new());
    for criterion in criteria.iter().filter(|criterion| criterion.counted_weight > 0.0) {
        if criterion.depth == 1 || criteria.len() == 1 {
            key.push((criterion.name.clone(), CRITERIA[key.len() % CRITERIA.len()]));
        }
        indicators.extend(key.last().filter(|_| criterion.is_indicator()).map(|(_, colour)| (criterion, *colour)));
    }
    let bars = ranking.iter().map(|rank| {
        let stretches = indicators.iter().map(|(indicator, colour)| {
            let adds = indicator.contribution(rank.alternative);
            Stretch {
                length: adds / ranking[0].score,
                colour: *colour,
                words: format!("{} adds {}", indicator.name, percent(adds)),
            }
        });
        Bar { label: rank.name.clone(), stretches: stretches.collect(), note: percent(rank.score), ..Bar::default() }
    });
    BarChart { bars: bars.collect(), key }
}

/// How each criterion is shared among the rivals.
pub fn by_criterion(assessment: &Assessment) -> BarChart {
    let bars = assessment.evaluation.criteria.iter().skip(1).map(|criterion| {
        let stretch = |(at, (&length, (_, name))): (usize, (&f64, &(_, String)))| Stretch {
            length,
            colour: rival_colour(at),
            words: format!("{name} takes {}, which adds {}", percent(length), percent(criterion.contribution(at))),
        };
        let stretches = criterion.scores.iter().flatten().zip(&assessment.rivals).enumerate().map(stretch).collect();
        let note = if criterion.scores.is_ok() {
            format!("weight {}", percent(criterion.counted_weight))
        } else {
            "left out".into()
        };
        Bar { label: criterion.name.clone(), indent: criterion.depth - 1, stretches, note, marker: None }
    });
    BarChart { bars: bars.collect(), key: rivals_key(assessment) }
}

/// See [`HOW_TO_READ_SENSITIVITY`].
pub fn sensitivity(assessment: &Assessment) -> BarChart {
    let bars = assessment.evaluation.sensitivities.iter().map(|one| {
        let stretches = one.reigns.iter().map(|reign| {
            let [from, to] = [reign.from, reign.to].map(whole_percent);
            let words = format!("{} wins from {from} to {to}", assessment.rivals[reign.winner].1);
            Stretch { length: reign.to - reign.from, colour: rival_colour(reign.winner), words }
        });
        let now = whole_percent(one.share);
        let note = one
            .upset
            .map_or(format!("{now}, no change"), |upset| format!("{now}, turns at {}", whole_percent(upset.share)));
        let criterion = &assessment.evaluation.criteria[one.criterion];
        Bar {
            label: criterion.name.clone(),
            indent: criterion.depth - 1,
            stretches: stretches.collect(),
            note,
            marker: Some(one.share),
        }
    });
    BarChart { bars: bars.collect(), key: rivals_key(assessment) }
}

/// Every rival's score as one criterion's share runs from nothing to all.
pub fn scores_against(assessment: &Assessment, sensitivity: &Sensitivity) -> LineChart {
    let line = |((name, colour), &ends)| Line { name, colour, ends };
    LineChart {
        across: format!("Share of {}", assessment.evaluation.criteria[sensitivity.criterion].name),
        lines: rivals_key(assessment).into_iter().zip(&sensitivity.scores_at_ends).map(line).collect(),
        now: sensitivity.share,
        turning: sensitivity.upset.map(|upset| upset.share),
    }
}

/// Each rival's share of each grade, over the graded indicators at or under a criterion.
pub fn grades(assessment: &Assessment, criterion: usize) -> BarChart {
    let bar = |(membership, (_, name)): (&Membership, &(_, String))| {
        let stretch = |(grade, length): (Grade, f64)| Stretch {
            length,
            colour: GRADES[grade as usize],
            words: format!("{}: {}", grade.word(), whole_percent(length)),
        };
        let stretches = Grade::ALL.into_iter().zip(membership.0).map(stretch).collect();
        let note = format!("{}, {:.1} of 5", membership.grade().word(), 1.0 + 4.0 * membership.merit());
        Bar { label: name.clone(), stretches, note, ..Bar::default() }
    };
    BarChart {
        bars: assessment.evaluation.criteria[criterion].grades.iter().zip(&assessment.rivals).map(bar).collect(),
        key: Grade::ALL.into_iter().map(|grade| grade.word().to_owned()).zip(GRADES).collect(),
    }
}

/// The scores on each expert's word alone.
pub fn by_expert(assessment: &Assessment) -> BarChart {
    let bars = assessment.evaluation.choices.iter().map(|choice| {
        let mut ranks: Vec<_> = choice.ranking.iter().collect();
        let note = ranks.first().map(|first| first.name.clone()).unwrap_or_default();
        ranks.sort_by_key(|rank| rank.alternative);
        let stretches = ranks.into_iter().map(|rank| {
            let words = format!("{}: {}", rank.name, percent(rank.score));
            Stretch { length: rank.score, colour: rival_colour(rank.alternative), words }
        });
        Bar {
            label: assessment.expert_name(choice.expert).to_owned(),
            stretches: stretches.collect(),
            note,
            ..Bar::default()
        }
    });
    BarChart { bars: bars.collect(), key: rivals_key(assessment) }
}

/// The shares under one criterion by each expert who has linked everything there.
pub fn weights_by_expert(assessment: &Assessment, criterion: usize) -> BarChart {
    let question = &assessment.questions[criterion];
    let colours = if question.compares_criteria { CRITERIA } else { RIVALS };
    let key: Vec<_> = question.names().into_iter().map(str::to_owned).zip(colours.into_iter().cycle()).collect();
    let bars = question.opinions.iter().filter_map(|opinion| {
        let priorities = opinion.comparisons.priorities()?;
        let stretch = |((name, colour), length): (&(String, _), f64)| Stretch {
            length,
            colour: *colour,
            words: format!("{name}: {}", percent(length)),
        };
        let stretches = key.iter().zip(priorities.weights).map(stretch).collect();
        Some(Bar { label: assessment.expert_name(opinion.expert).to_owned(), stretches, ..Bar::default() })
    });
    BarChart { bars: bars.collect(), key }
}
