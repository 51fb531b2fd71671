//! Disks that take no more, and folders that may not be written in. Only Unix lets a test make either.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use selvedge_formats::scan::{self, Node};
use selvedge_workflow::projects;

use crate::{kills, names_in, program, samples, trials};

const OUTPUTS: [(&str, &str); 10] = [
    ("convert scan.glb", "glb"),
    ("convert scan.glb", "gltf"),
    ("convert scan.glb", "obj"),
    ("convert scan.glb", "ply"),
    ("convert scan.glb", "selvedge"),
    ("unfold scan.glb", "png"),
    ("convert bocksten-tunic", "json"),
    ("convert bocksten-tunic", "svg"),
    ("convert bocksten-tunic", "pdf"),
    ("convert find.selvedge", "html"),
];
/// The user that owns nothing.
const NOBODY: u32 = 65534;

/// A write fails once its file has so many blocks of 512 or 1024 bytes. Unlike a folder's permissions, this binds root.
fn with_room_for(blocks: u64, program: impl AsRef<Path>) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")).arg(program.as_ref());
    command
}

fn inputs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    scan::write(&folder.path().join("scan.glb"), &[Node::new("cloth", samples::cloth(40))]).unwrap();
    assert!(program(folder.path(), "convert scan.glb -o find.selvedge").output().unwrap().status.success());
    folder
}

/// It must name the output, or a file that goes beside it.
fn assert_refused(command: &mut Command, output: &str) {
    let ended = command.output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(1) && said.contains("out."), "{output}: {}: {said}", ended.status);
}

#[test]
fn on_a_full_disk_an_export_says_so_and_leaves_the_old_file_and_no_other() {
    let folder = inputs();
    for (verb, extension) in OUTPUTS {
        let name = format!("out.{extension}");
        let old = (extension != "selvedge").then(|| b"old".to_vec());
        old.iter().for_each(|old| std::fs::write(folder.path().join(&name), old).unwrap());
        let before = names_in(folder.path());
        for blocks in [0, 2] {
            let mut command = with_room_for(blocks, env!("CARGO_BIN_EXE_selvedge"));
            assert_refused(command.args(verb.split(' ')).args(["-o", &name]).current_dir(folder.path()), &name);
            assert_eq!(std::fs::read(folder.path().join(&name)).ok(), old, "{name}");
            assert_eq!(names_in(folder.path()), before, "{name}");
        }
    }
}

#[test]
fn a_project_that_outgrows_its_disk_keeps_every_edit_that_was_reported() {
    let folder = tempfile::tempdir().unwrap();
    for (trial, mut random) in trials(6).enumerate() {
        let path = folder.path().join(format!("{trial}.selvedge"));
        projects::create(&path).unwrap();
        let limited = with_room_for(random.u64(400..1200), std::env::current_exe().unwrap());
        let ended = kills::editing(limited, &path).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stdout);
        assert!(!ended.status.success() && said.contains(&format!("{trial}.selvedge")), "{said}");
        assert_eq!(Some(kills::whole_revision(&path)), said.lines().filter_map(kills::revision_in).next_back());
    }
}

#[test]
fn a_read_only_folder_is_read_from_and_refused_by_name_as_a_place_to_write() {
    let (folder, elsewhere) = (inputs(), tempfile::tempdir().unwrap());
    let allow = |path: &Path, mode| std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    let before = names_in(folder.path());
    before.iter().for_each(|name| allow(&folder.path().join(name), 0o444));
    allow(folder.path(), 0o555);
    allow(elsewhere.path(), 0o777);
    // Root may write anywhere, so it runs the program as somebody else, from a place that they can reach.
    let is_root = tempfile::tempfile_in(folder.path()).is_ok();
    let mut built = Path::new(env!("CARGO_BIN_EXE_selvedge")).to_owned();
    if is_root {
        let copy = elsewhere.path().join("selvedge");
        assert!(Command::new("cp").args([&built, &copy]).status().unwrap().success());
        allow(&copy, 0o755);
        built = copy;
    }
    let unprivileged = |arguments: &str| {
        let mut command = Command::new(&built);
        command.args(arguments.split(' ')).current_dir(folder.path());
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };
    for (verb, extension) in OUTPUTS {
        assert_refused(&mut unprivileged(&format!("{verb} -o out.{extension}")), &format!("out.{extension}"));
    }
    for output in ["flat.png", "copy.selvedge"].map(|name| elsewhere.path().join(name)) {
        let ended = unprivileged("unfold find.selvedge scan -o").arg(&output).output().unwrap();
        assert!(ended.status.success() && output.exists(), "{}", String::from_utf8_lossy(&ended.stderr));
    }
    assert_eq!(names_in(folder.path()), before);
    allow(folder.path(), 0o755);
}
