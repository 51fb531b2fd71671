//! An evaluation in sentences, the same in the window, on the command line and in the dossier.

use selvedge_ahp::{
    self as ahp, ACCEPTABLE_RATIO, Authority, Closeness, Comparisons, Evaluation, Misfit, Sensitivity,
    WIDE_DISAGREEMENT,
};

use super::Assessment;
use crate::wording;

pub const UNNAMED: &str = "Unnamed expert";
/// With less of the weight counted than this, a lead is only a lead so far.
const PROVISIONAL_BELOW: f64 = 0.5;

pub struct Verdict {
    pub headline: String,
    pub grounds: String,
    /// There is a winner, by a clear lead on most of the criteria.
    pub is_firm: bool,
}

pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Six digits, with or without a `#`.
pub fn from_hex(text: &str) -> Option<[u8; 3]> {
    let digits =
        Some(text.trim().trim_start_matches('#')).filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// As in a matrix: "3" or "1/3".
pub fn ratio(ratio: f64) -> String {
    let tidy = |times: f64| wording::figure((times * 100.0).round() / 100.0);
    if ratio > 0.995 { tidy(ratio) } else { format!("1/{}", tidy(ratio.recip())) }
}

pub fn comparison(names: &[&str], (a, b): (usize, usize), ratio: f64) -> String {
    let (more, less, ratio) =
        if ratio >= 1.0 { (names[a], names[b], ratio) } else { (names[b], names[a], 1.0 / ratio) };
    match wording::figure((ratio * 10.0).round() / 10.0).as_str() {
        "1" => format!("{more} and {less} are equal"),
        times => format!("{more} outweighs {less} by {times} to 1"),
    }
}

pub fn authority(authority: Authority) -> &'static str {
    match authority {
        Authority::Experts => "weighed by experts",
        Authority::PartlyStarting => "partly Selvedge's starting weights",
        Authority::Starting => "Selvedge's starting weights",
    }
}

/// For answers that disagree with each other: the one most at odds, with the step of the scale that would fit.
pub fn advice(names: &[&str], answers: &Comparisons) -> Option<(Misfit, String)> {
    answers.consistency_ratio().filter(|&ratio| ratio > ACCEPTABLE_RATIO)?;
    let Misfit { a, b, implied } = answers.misfit()?;
    let implied = ahp::nearest_on_scale(implied);
    let [said, fitting] = [answers.get(a, b)?, implied].map(|ratio| comparison(names, (a, b), ratio));
    Some((Misfit { a, b, implied }, format!("Most at odds is that {said}; by the rest, {fitting}")))
}

/// Why the goal cannot be scored, if it cannot.
pub fn obstacle(evaluation: &Evaluation) -> Option<String> {
    let why = evaluation.criteria[0].scores.as_ref().err()?;
    let (criterion, why) = evaluation.left_out().next().unwrap_or((&evaluation.criteria[0], why));
    Some(format!("under \"{}\", {why}", criterion.name))
}

impl Assessment {
    pub fn verdict(&self) -> Verdict {
        let evaluation = &self.evaluation;
        let open = |headline: &str, grounds: String| Verdict { headline: headline.to_owned(), grounds, is_firm: false };
        let (first, second) = match (&evaluation.ranking[..], obstacle(evaluation)) {
            (_, Some(why)) => return open("No ranking yet", format!("Nothing can be counted: {why}.")),
            ([first, second, ..], _) => (first, second),
            _ => return open("Nothing to rank", "It takes two or more reconstructions.".into()),
        };
        let lead =
            format!("{} scores {} and {} {}.", first.name, percent(first.score), second.name, percent(second.score));
        let upset = evaluation.most_sensitive().and_then(|sensitivity| self.upset(sensitivity));
        let coverage = evaluation.coverage();
        let resting = if coverage < 0.995 {
            format!(" This rests on {} of the weight.", whole_percent(coverage))
        } else {
            String::new()
        };
        let firmness = upset.unwrap_or("No one weight can change the winner.".into());
        match evaluation.closeness() {
            Some(Closeness::Lead(_)) => open("Too close to call", format!("{lead}{resting}")),
            Some(Closeness::Weight(_)) => open("Too close to call", format!("{lead} {firmness}{resting}")),
            None => {
                let is_firm = coverage >= PROVISIONAL_BELOW;
                let headline = format!("{} {}", first.name, if is_firm { "ranks first" } else { "leads so far" });
                Verdict { headline, grounds: format!("{lead} {firmness}{resting}"), is_firm }
            }
        }
    }

    /// What would change the winner.
    pub fn upset(&self, sensitivity: &Sensitivity) -> Option<String> {
        let (upset, name) = (sensitivity.upset?, &self.evaluation.criteria[sensitivity.criterion].name);
        let way = if upset.share > sensitivity.share { "rose" } else { "fell" };
        let [from, to] = [sensitivity.share, upset.share].map(whole_percent);
        Some(format!("{} would win if the share of \"{name}\" {way} from {from} to {to}.", self.rivals[upset.winner].1))
    }

    /// How far the experts are apart under a criterion, and whether that is far.
    pub fn disagreement(&self, criterion: usize) -> Option<(String, bool)> {
        let question = &self.questions[criterion];
        let apart = ahp::disagreement(&question.opinions)?;
        let [low, high] = apart.extremes.map(|(expert, ratio)| {
            format!("for {}, {}", self.expert_name(expert), comparison(&question.names(), apart.pair, ratio))
        });
        let words = match apart.width() {
            ..1.001 => "The experts agree on every pair that they share".to_owned(),
            _ => format!(
                "Answers lie typically {:.1} times from their mean. Furthest apart: {low}; {high}",
                apart.spread
            ),
        };
        Some((words, apart.width() >= WIDE_DISAGREEMENT))
    }

    /// Whatever makes the ranking doubtful, but for what is left out.
    pub fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        for (at, (criterion, question)) in self.evaluation.criteria.iter().zip(&self.questions).enumerate() {
            let each = question.opinions.iter().map(|opinion| {
                let whose = opinion.expert.map(|_| format!(" of {}", self.expert_name(opinion.expert)));
                (format!("answers{}", whose.unwrap_or_default()), &opinion.comparisons)
            });
            let together =
                (question.opinions.len() > 1).then(|| ("combined answers".to_owned(), &question.comparisons));
            for (whose, answers) in each.chain(together) {
                cautions.extend(advice(&question.names(), answers).map(|(_, advice)| {
                    let ratio = answers.consistency_ratio().unwrap_or_default();
                    format!(
                        "The {whose} under \"{}\" disagree with each other (consistency ratio {ratio:.2}). {advice}",
                        criterion.name
                    )
                }));
            }
            let wide = self.disagreement(at).filter(|(_, is_wide)| *is_wide);
            cautions.extend(
                wide.map(|(words, _)| format!("The experts differ widely under \"{}\". {words}", criterion.name)),
            );
        }
        let leader = self.evaluation.ranking.first().map(|rank| rank.alternative);
        for choice in &self.evaluation.choices {
            let other = choice.ranking.first().filter(|rank| Some(rank.alternative) != leader);
            cautions.extend(other.map(|rank| {
                format!("On the word of {} alone, {} would win", self.expert_name(choice.expert), rank.name)
            }));
        }
        cautions.extend(self.outdated.iter().cloned());
        cautions
    }
}
