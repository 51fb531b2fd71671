//! Charts, as plain data and as markup.

use maud::{Markup, Render, html};

use super::blocks::key;
use super::css_colour;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BarChart {
    pub bars: Vec<Bar>,
    pub key: Vec<(String, [u8; 3])>,
}

/// Lengths and places along it are shares of the chart's width.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    pub label: String,
    pub indent: usize,
    pub stretches: Vec<Stretch>,
    pub marker: Option<f64>,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub length: f64,
    pub colour: [u8; 3],
    /// For whoever points at it.
    pub words: String,
}

/// Scores against a share that runs from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct LineChart {
    pub across: String,
    pub lines: Vec<Line>,
    /// The share as it stands, and that at which the winner changes.
    pub now: f64,
    pub turning: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: String,
    pub colour: [u8; 3],
    pub ends: [f64; 2],
}

impl LineChart {
    /// Round scores from the bottom of the chart to its top, and how far up it any score lies.
    pub fn scale(&self) -> (Vec<f64>, impl Fn(f64) -> f64 + use<>) {
        let scores = || self.lines.iter().flat_map(|line| line.ends);
        let [low, high] = [scores().fold(1.0, f64::min), scores().fold(0.0, f64::max)];
        let step = [0.01, 0.02, 0.05, 0.1].into_iter().find(|step| high - low < 5.0 * step).unwrap_or(0.2);
        let (first, last) = ((low / step).floor() as i32, (high / step).floor() as i32 + 1);
        let ticks = (first..=last).map(|tick| f64::from(tick) * step).collect();
        (ticks, move |score| (score / step - f64::from(first)) / f64::from(last - first))
    }

    pub fn key(&self) -> Vec<(String, [u8; 3])> {
        self.lines.iter().map(|line| (line.name.clone(), line.colour)).collect()
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

impl Render for BarChart {
    fn render(&self) -> Markup {
        html! {
            figure.chart {
                div.bars { @for bar in &self.bars {
                    span style={ "padding-left:" (bar.indent) "em" } { (bar.label) }
                    div.bar {
                        @for Stretch { length, colour, words } in &bar.stretches {
                            i role="img" title=(words) style={ "width:" (percent(*length)) ";background:" (css_colour(*colour)) } {}
                        }
                        @if let Some(marker) = bar.marker { b style={ "left:" (percent(marker)) } {} }
                    }
                    small { (bar.note) }
                } }
                (key(&self.key))
            }
        }
    }
}

impl Render for LineChart {
    fn render(&self) -> Markup {
        let (ticks, height_of) = self.scale();
        let x = |share: f64| format!("{:.1}", 50.0 + 570.0 * share);
        let y = |score: f64| format!("{:.1}", 180.0 - 160.0 * height_of(score));
        let whole = |share: f64| format!("{:.0}%", 100.0 * share);
        html! {
            figure.chart {
                svg.lines viewBox="0 0 640 222" role="img" aria-label={ "Scores against: " (self.across) } {
                    @for tick in ticks {
                        line.rule x1=(x(0.0)) x2=(x(1.0)) y1=(y(tick)) y2=(y(tick)) {}
                        text x="43" y=(y(tick)) dy="4" text-anchor="end" { (whole(tick)) }
                    }
                    @for share in [0.0, 0.25, 0.5, 0.75, 1.0] { text x=(x(share)) y="197" text-anchor="middle" { (whole(share)) } }
                    text x=(x(0.5)) y="216" text-anchor="middle" { (self.across) }
                    line.now x1=(x(self.now)) x2=(x(self.now)) y1="16" y2="180" {}
                    text x=(x(self.now)) y="11" text-anchor="middle" { "now" }
                    @if let Some(turning) = self.turning { line.turning x1=(x(turning)) x2=(x(turning)) y1="20" y2="180" {} }
                    @for Line { colour, ends, .. } in &self.lines {
                        line x1=(x(0.0)) x2=(x(1.0)) y1=(y(ends[0])) y2=(y(ends[1])) stroke=(css_colour(*colour)) stroke-width="2.5" {}
                    }
                }
                (key(&self.key()))
            }
        }
    }
}
