//! The boundary that keeps the simulation free of everything that shows it.

use std::path::Path;

use crate::support::repository;

fn assert_free_of(folder: &Path, words: &[&str]) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            assert_free_of(&path, words);
        } else {
            let source = std::fs::read_to_string(&path).unwrap();
            words
                .iter()
                .for_each(|word| assert!(!source.contains(word), "{} uses {word}", path.display()));
        }
    }
}

#[test]
fn the_simulation_imports_nothing_that_shows_it() {
    let shown = [
        "view::",
        "ui::",
        "cli::",
        "render::",
        "window::",
        "audio::",
        "winit::",
        "egui",
        "hanabi",
        "wgpu",
        "capture::",
        "sprite",
        "camera::",
    ];
    for folder in ["src/sim", "src/scene", "src/physics"] {
        assert_free_of(&repository(folder), &shown);
    }
}

#[test]
fn physics_uses_no_ecs() {
    assert_free_of(&repository("src/physics"), &["sim::", "scene::", "ecs::", "prelude"]);
}
