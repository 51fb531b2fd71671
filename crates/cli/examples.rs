//! The examples that end each page of `--help`.

use clap::{Command, CommandFactory};

use crate::arguments::Arguments;

/// The first of each verb also stands on the main page.
const EXAMPLES: &str = "\
selvedge sample demo
selvedge sample grave --fragments 60 --cloths 3 --wear buried --missing 30%
selvedge info scan.ply photographs/ find.selvedge
selvedge convert find.selvedge --preset web -o exhibit.glb --web-page exhibit.html
selvedge convert trench-b/ --unit mm --px-per-cm 120 -o find.selvedge
selvedge convert scan.ply --remove-table -o cloth.ply
selvedge convert find.selvedge -o dossier.html
selvedge align pass2.ply pass1.ply -o moved.ply
selvedge align --passes pass1.ply pass2.ply pass3.ply -o whole.glb
selvedge align --join sherd2.ply sherd1.ply -o seated.ply
selvedge weave photographs/ --px-per-cm 120 -o catalogue.csv
selvedge group photographs/ inventory.xlsx --px-per-cm 120 -o catalogue.csv
selvedge assemble photographs/ -o assembled.png -o find.selvedge
selvedge assemble sherds/ --unit mm --placed placed/ -o pot.glb
selvedge assemble find.selvedge --onto drawing.png -o plan.png
selvedge assemble tiles/ --tiles -o picture.png
selvedge unfold scan.obj --unit mm -o flat.png -o outline.svg
selvedge unfold tunic.obj --unit mm --seams lines.obj -o pattern.json
selvedge unfold photo.jpg --straighten --shrinkage 8,3 --warp upright -o corrected.png
selvedge drape bocksten-tunic -o tunic.glb
selvedge drape shirt.json --body body.obj --body-unit m --fabric wool-twill -o shirt.obj
selvedge lay find.selvedge F3 --on tunic --at 0 -40 -o laid.selvedge
selvedge swatch cantilever --length-mm 60 --fabric wool-twill
selvedge swatch cusick --fabric replica.json
selvedge evaluate find.selvedge -o ranking.csv
selvedge evaluate find.selvedge --reference tunic.png --mass-g 210 -o dossier.html
selvedge evaluate matrix.csv
selvedge restore cloth.png --mask lost.png -o filled.png
selvedge restore find.selvedge --even --dye 2=madder -o dyed.selvedge
selvedge rti hem.lp -o normals.png --albedo albedo.png
selvedge spectra cuff.hdr -o colour.png
selvedge spectra cuff.hdr --label linen=40,30,8 --label wool=300,90,8 --fibres fibres.png
selvedge present exhibit.glb
selvedge completions bash > ~/.local/share/bash-completion/completions/selvedge
selvedge completions powershell >> $PROFILE";

fn of(verb: &str) -> impl Iterator<Item = String> {
    EXAMPLES.lines().filter(move |line| line.split(' ').nth(1) == Some(verb)).map(|line| format!("\n  {line}"))
}

/// The program's arguments, with their examples.
pub fn command() -> Command {
    let command = Arguments::command();
    let firsts: String = command.get_subcommands().filter_map(|verb| of(verb.get_name()).next()).collect();
    let with_examples = |verb: Command| {
        let own = verb.get_after_help().map_or(String::new(), |own| format!("{own}\n\n"));
        let examples: String = of(verb.get_name()).collect();
        verb.after_help(format!("{own}Examples:{examples}"))
    };
    command.mut_subcommands(with_examples).after_help(format!("With no verb it opens the window.\n\nExamples:{firsts}"))
}
