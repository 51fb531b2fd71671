//! The worked cases run as they are written, and every command in the manual and in `--help` is one that exists.

use std::path::{Path, PathBuf};
use std::process::Output;

use crate::program::Desk;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// As a shell would take it, without the program's name, a comment or a redirection.
fn words(command: &str) -> Vec<&str> {
    let command = [" #", " >"].iter().fold(command, |command, end| command.split(end).next().unwrap());
    let parts = command.split('"').enumerate();
    let words =
        parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    words.skip(1).collect()
}

fn run(desk: &Desk, words: &[&str]) -> String {
    let Output { status, stdout, stderr } = desk.command("").args(words).output().unwrap();
    assert!(status.success(), "{words:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// In a `console` block, a line that begins with `$` is run, and each other line must begin a line of what that printed.
fn work_through(case: &str) {
    let (desk, text) = (Desk::new(), std::fs::read_to_string(in_project(case)).unwrap());
    let blocks = text.split("```").filter_map(|block| block.strip_prefix("console\n"));
    let plain = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut printed, mut checked) = (String::new(), 0);
    for line in blocks.flat_map(str::lines) {
        if let Some(command) = line.strip_prefix("$ ") {
            printed = run(&desk, &words(command));
            let written = words(command)
                .array_windows()
                .filter(|[flag, _]| *flag == "-o")
                .all(|[_, file]| desk.read(file).len() > 100);
            assert!(written, "{command}");
        } else {
            let expected = plain(line.trim_end_matches('…'));
            assert!(printed.lines().any(|line| plain(line).starts_with(&expected)), "no \"{expected}\" in\n{printed}");
            checked += 1;
        }
    }
    assert!(checked > 0, "{case} shows no output");
}

#[test]
fn a_find_is_aligned() {
    work_through("examples/align-a-find.md");
}

#[test]
fn a_garment_is_rebuilt() {
    work_through("examples/rebuild-a-garment.md");
}

#[test]
fn an_exhibit_is_exported() {
    work_through("examples/export-an-exhibit.md");
}

#[test]
fn every_command_that_is_shown_has_options_that_exist() {
    let desk = Desk::new();
    let help = run(&desk, &["--help"]);
    let verbs =
        help.lines().skip_while(|line| *line != "Verbs:").skip(1).map_while(|line| line.split_whitespace().next());
    let mut texts: Vec<_> = verbs.filter(|verb| *verb != "help").map(|verb| run(&desk, &[verb, "--help"])).collect();
    assert!(texts.len() > 10 && texts.iter().all(|page| page.contains("Examples:\n  selvedge ")));
    let pages = std::fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.is_file()).chain([in_project("README.md")]);
    texts.extend(pages.map(|page| std::fs::read_to_string(page).unwrap()));
    for command in
        texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| line.starts_with("selvedge "))
    {
        // What comes before `--help` is checked, and nothing is done.
        run(&desk, &[words(command), vec!["--help"]].concat());
    }
}
