//! A web page that shows an exhibit with model-viewer. It is one file, so it opens from a disk as well as from a server.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use nalgebra::Vector3;

use crate::scan::show::{Label, Show};
use crate::{Cause, FormatError, read_whole, text_of, write_whole};

const VIEWER_ADDRESS: &str = "https://cdn.jsdelivr.net/npm/@google/model-viewer@4.4.0/dist/model-viewer.min.js";
/// A browser refuses any other file at that address.
const VIEWER_HASH: &str = "sha384-wjsPzEO+lXOf7d9csIDfAQpPt2OKuUU3m0K9qsdKIuzX4N8czSF6hdh23eAbZa3p";
/// Browsers hold no text longer than about 500 MB, and base64 adds a third.
const MOST_MEGABYTES: usize = 300;
/// After so long without a touch, an exhibit goes back to how it began.
pub const IDLE_SECONDS: u32 = 60;

/// With `viewer`, a copy of model-viewer's script, the page holds that too and needs no network.
pub fn write(path: &Path, show: &Show, viewer: Option<&Path>) -> Result<(), FormatError> {
    let script = viewer.map(read_viewer).transpose()?;
    write_whole(path, |file| {
        let glb = show.to_glb()?;
        if glb.len() > MOST_MEGABYTES * 1_000_000 {
            return Err(Cause::unsupported(format!("a page holds at most {MOST_MEGABYTES} MB: use the web preset")));
        }
        Ok(file.write_all(page(show, &glb, script.as_deref()).into_string().as_bytes())?)
    })
}

fn read_viewer(path: &Path) -> Result<Vec<u8>, FormatError> {
    let bytes = read_whole(path)?;
    let text = text_of(&bytes);
    // The builds named "module" leave three.js out.
    let is_whole = text.contains("model-viewer") && text.contains("WebGLRenderer:") && text.contains("customElements");
    let cause = "it is not model-viewer's script: choose dist/model-viewer.min.js of the package @google/model-viewer";
    if is_whole { Ok(bytes) } else { Err(Cause::unsupported(cause).in_file(path)) }
}

fn page(show: &Show, glb: &[u8], script: Option<&[u8]>) -> Markup {
    let title = &show.label.title;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
                @match script {
                    Some(script) => script type="module" src={ "data:text/javascript;base64," (BASE64_STANDARD.encode(script)) } {},
                    None => script type="module" src=(VIEWER_ADDRESS) integrity=(VIEWER_HASH) crossorigin="anonymous" {},
                }
            }
            body data-idle-seconds=(IDLE_SECONDS) {
                main { (stage(show)) }
                aside { (panel(show)) }
                script #model type="application/octet-stream" { (PreEscaped(BASE64_STANDARD.encode(glb))) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
}

fn in_metres(vector: Vector3<f64>) -> String {
    format!("{:.4}m {:.4}m {:.4}m", vector.x, vector.y, vector.z)
}

fn stage(show: &Show) -> Markup {
    html! {
        model-viewer alt={ "A 3D model: " (show.label.title) } camera-controls auto-rotate auto-rotate-delay="4000"
            rotation-per-second="12deg" interaction-prompt="none" shadow-intensity="0.8" shadow-softness="1" exposure="0.75"
            data-pitch={ (FRAC_PI_2 - show.pitch_rad()) "rad" } min-camera-orbit="auto auto 1%" max-camera-orbit="auto auto 500%"
            min-field-of-view="30deg" max-field-of-view="30deg" interpolation-decay="120" animation-crossfade-duration="0"
            ar ar-modes="webxr" ar-scale="fixed" {
            @for (index, hotspot) in show.hotspots.iter().enumerate() {
                button.hotspot slot={ "hotspot-" (index) } data-position=(in_metres(hotspot.place.coords))
                    data-normal=(in_metres(hotspot.facing)) data-across=(hotspot.across_m) data-visibility-attribute="visible"
                    aria-label=(hotspot.label.title) aria-pressed="false" { (index + 1) }
            }
        }
        p #status role="status" { "The 3D view is loading. It needs JavaScript and WebGL." }
        p.hint { "Drag to turn. Scroll or pinch to look closer." }
    }
}

fn panel(show: &Show) -> Markup {
    html! {
        header { h1 { (show.label.title) } p { (show.label.caption) } }
        @if !show.variants.is_empty() {
            section {
                nav.switch aria-label="How it is shown" hidden[show.variants.len() < 2] {
                    @for (index, variant) in show.variants.iter().enumerate() {
                        button data-variant=(variant.name) aria-pressed=(index == show.first_variant) { (variant.name) }
                    }
                }
                @for (index, variant) in show.variants.iter().enumerate() {
                    div.variant hidden[index != show.first_variant] {
                        p { (variant.caption) }
                        ul { @for key in &variant.legend {
                            @let [red, green, blue] = key.colour;
                            li { i style={ "background: rgb(" (red) "," (green) "," (blue) ")" } {} (key.meaning) }
                        } }
                    }
                }
            }
        }
        section.films {
            @for animation in &show.animations {
                @if let Some(reach) = show.reach(animation) {
                    button data-animation=(animation.name) data-target=(in_metres(reach.centre().coords))
                        data-size=(in_metres(reach.size())) aria-pressed="false" { (animation.name) }
                }
            }
        }
        section aria-live="polite" {
            p #invitation.faint hidden[show.hotspots.is_empty()] { "Choose a number on the cloth to read about that fragment." }
            @for hotspot in &show.hotspots {
                article hidden { h2 { (hotspot.label.title) } p { (hotspot.label.caption) } (facts(&hotspot.label)) }
            }
        }
        footer { button #reset { "Start again" } (facts(&show.label)) }
    }
}

fn facts(label: &Label) -> Markup {
    html! { dl { @for (heading, text) in label.facts() { dt { (heading) } dd { (text) } } } }
}
