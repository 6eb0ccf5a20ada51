//! Closed pipes, full disks, kills and oversized files lose nothing and end cleanly.
#![cfg(target_os = "linux")]

use std::{
    fs,
    io::Read,
    os::unix::fs::{PermissionsExt, symlink},
    process::{Command, Output, Stdio},
};

use crate::support::*;

/// Runs the binary under a `ulimit` option.
fn limited(folder: &Folder, limit: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_emberpond")]).current_dir(folder.path(""));
    let Output { status, stderr, .. } = shell.output().unwrap();
    (status.code(), String::from_utf8(stderr).unwrap())
}

fn files_in(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_reader_that_has_seen_enough_ends_the_run_quietly() {
    for arguments in [
        "sim swarm --seconds 0",
        "sim gas --seconds 1e6 --trace /dev/stdout",
        "sim pond --seconds 1e6 --census /dev/stdout",
    ] {
        let folder = Folder::new();
        let mut command = folder.command(arguments);
        let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        run.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let Output { status, stderr, .. } = run.wait_with_output().unwrap();
        assert_eq!((status.code(), stderr.len()), (Some(0), 0), "{arguments}");
    }
}

#[test]
fn a_save_that_runs_out_of_room_leaves_the_earlier_one() {
    let folder = Folder::new();
    folder.succeeds("sim pond --seconds 1 --save a.toml");
    let earlier = fs::read(folder.path("a.toml")).unwrap();
    let (status, message) = limited(&folder, "-f 8", "sim a.toml --seconds 1 --save a.toml");
    assert!(status == Some(1) && message.contains("cannot write a.toml"), "{message}");
    assert_eq!((fs::read(folder.path("a.toml")).unwrap(), files_in(&folder)), (earlier, 1));
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_save() {
    let folder = Folder::new();
    folder.succeeds("sim swarm --seconds 0 --save a.toml");
    for _ in 0..3 {
        let mut command = folder.command("sim swarm --seconds 0.1 --save a.toml");
        let mut run = command.stdout(Stdio::null()).spawn().unwrap();
        let size = |file: fs::DirEntry| file.metadata().map_or(0, |metadata| metadata.len());
        let filled = || {
            fs::read_dir(folder.path(""))
                .unwrap()
                .flatten()
                .map(size)
                .filter(|&size| size > 0)
                .count()
        };
        let before = filled();
        while filled() == before && run.try_wait().unwrap().is_none() {}
        run.kill().and_then(|()| run.wait()).unwrap();
        folder.succeeds("sim a.toml --seconds 0");
    }
}

#[test]
fn saving_keeps_links_and_permissions_and_spares_what_is_read_only() {
    let folder = Folder::new();
    let allow = |mode| fs::set_permissions(folder.path("a.toml"), PermissionsExt::from_mode(mode));
    folder.succeeds("sim pond --seconds 1 --save a.toml");
    allow(0o600).and(symlink("a.toml", folder.path("link.toml"))).unwrap();
    let state = folder.succeeds("sim pond --seconds 2 --save link.toml");
    assert!(folder.path("link.toml").is_symlink());
    assert_eq!(folder.path("a.toml").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    allow(0o400).and(fs::create_dir(folder.path("folder"))).unwrap();
    assert!(folder.fails("sim pond --seconds 3 --save a.toml", 1).contains("read-only"));
    assert!(folder.fails("sim pond --seconds 3 --save folder", 1).contains("ordinary file"));
    assert_eq!(folder.succeeds("sim a.toml --seconds 0"), state);
}

#[test]
fn what_is_past_a_limit_is_refused_in_little_memory() {
    let refusal = |folder: &Folder| {
        let (status, message) = limited(folder, "-d 400000", "sim scene.toml --seconds 0");
        assert_eq!(status, Some(2), "{message}");
        message
    };
    for (text, cause) in [
        (
            "[[ball]]\nposition = [0, 0]\n".repeat(2_000_000),
            "scene.toml:1000001: a scene may hold at most 500000 bodies",
        ),
        ("[[wall]]\n".repeat(2_000_000), "at most 10000 walls"),
        (format!("ball = [{}]", "{},".repeat(10_000_000)), "too much"),
        (format!("a = {}", "[".repeat(100_000)), "scene.toml:1:"),
        ("[[crowd]]\ncount = 1_000_000_000".into(), "at most 500000 bodies"),
    ] {
        let message = refusal(&Folder::with_scene(text));
        assert!(message.contains(cause), "{message}");
    }
    let folder = Folder::new();
    fs::File::create(folder.path("scene.toml")).unwrap().set_len(4 << 30).unwrap();
    assert!(refusal(&folder).contains("at most 1 GiB"));
}
