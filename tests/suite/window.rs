//! Flows in the real window.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, Instant},
};

use crate::{desktop::*, support::*};

/// Round the middle of the pond, and round a place to its left.
const MIDDLE: [usize; 4] = [420, 215, 480, 275];
const LEFT: [usize; 4] = [170, 215, 230, 275];

impl Desktop {
    fn sees_ball(&self, area: [usize; 4]) -> bool {
        self.brighter(110, area) > 100
    }
}

/// With either kind switched off, whatever shines must be the other.
#[test]
fn a_click_shows_both_sparks_and_glitter_and_then_darkness_again() {
    for (look, what, least) in
        [("glitter = 0", "the ECS's sparks", 1500), ("sparks = 0", "Hanabi's particles", 40)]
    {
        let desktop = Desktop::playing(&format!("[look]\n{look}"));
        assert_eq!(desktop.brighter(150, POND), 0);
        desktop.input("mousemove 450 220 click 1");
        // Well to one side of the rocket's path, so only the burst counts.
        desktop.wait(what, |desktop| {
            desktop.brighter(150, [250, 80, 420, 300]) > least / 4
                && desktop.brighter(150, POND) > least
        });
        desktop.wait("the firework go out", |desktop| desktop.brighter(150, POND) == 0);
    }
}

#[test]
fn the_inspector_edits_a_ball_and_neither_clicks_nor_typing_reach_the_world() {
    let desktop = Desktop::playing(&body("ball", "ball", [0.0, 0.0], [0.0, 0.0], 2.0));
    let (panel, above) = ([620, 65, 860, 88], [230, 110, 390, 170]);
    desktop.input("mousemove 450 250 click 3");
    desktop.wait("the inspector", |desktop| desktop.brighter(180, [612, 5, 660, 30]) > 0);
    let name = desktop.brighter(150, panel);

    // Outside a text field these would hide the interface, close the inspector and pause.
    desktop.input("mousemove 800 76 click 1 sleep 0.5 key h i space");
    desktop.wait("the longer name", |desktop| desktop.brighter(150, panel) > name + 15);
    assert_eq!(desktop.brighter(110, above), 0);
    desktop.input(
        "mousemove 820 198 sleep 0.3 click 1 sleep 0.5 key BackSpace 6 sleep 0.3 key Return",
    );
    desktop.wait("the ball in its new place", |desktop| desktop.brighter(110, above) > 1000);

    // Neither a number that is refused nor one that is no number moves it on the way.
    for keys in ["minus 5 0 0", "minus 5 x"] {
        desktop.input(&format!("click 1 sleep 0.5 key --delay 200 {keys} Return sleep 0.5"));
        assert!(desktop.brighter(110, above) > 1000, "{keys} moved it");
    }

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(2) {
        assert_eq!(
            desktop.brighter(150, [420, 130, 600, 400]),
            0,
            "a click on the panel launched a firework"
        );
    }
}

#[test]
fn the_benchmark_prints_a_frame_time_and_exits() {
    let output = Desktop::new("[[crowd]]\ncount = 20").command("--benchmark 5").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["frame_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn holding_makes_a_bigger_shell_dragging_a_volley_and_typing_words() {
    let desktop = Desktop::playing("[fireworks]\ngravity = 0\n[look]\nglitter = 0");
    let dark = || desktop.wait("darkness", |desktop| desktop.brighter(150, POND) == 0);
    // A peony of the usual size stays within 150 pixels of where it bursts.
    desktop.input("mousemove 450 250 mousedown 1 sleep 1.8 mouseup 1");
    desktop.wait("a wide burst", |desktop| desktop.brighter(150, [200, 200, 260, 300]) > 20);
    dark();

    desktop.input(
        "mousemove 150 200 mousedown 1 sleep 0.5 mousemove 450 200 mousemove 750 200 mouseup 1",
    );
    desktop.wait("a volley", |desktop| {
        [60, 380, 700].iter().all(|&x| desktop.brighter(150, [x, 70, x + 140, 300]) > 50)
    });
    dark();

    desktop.input("mousemove 680 521 click 1 sleep 0.5 key H sleep 0.2 key Return");
    let (stems, between) = ([[405, 160, 425, 240], [475, 160, 495, 240]], [435, 150, 465, 175]);
    desktop.wait("the letter", |desktop| {
        stems.iter().all(|&stem| desktop.brighter(150, stem) > 150)
            && desktop.brighter(150, between) == 0
    });
}

#[test]
fn mute_is_remembered_and_damaged_settings_are_set_aside() {
    let desktop = Desktop::new("");
    let file = desktop.folder.path("config/emberpond/settings.toml");
    fs::create_dir_all(file.parent().unwrap()).and(fs::write(&file, b"calm = tr\xff")).unwrap();
    let desktop = desktop.restarted();
    assert_eq!(fs::read(file.with_extension("broken.toml")).unwrap(), b"calm = tr\xff");
    let says = |line: &str| std::fs::read_to_string(&file).is_ok_and(|text| text.contains(line));
    desktop.input("key m");
    desktop.wait("the saved setting", |_| says("muted = true"));

    let desktop = desktop.restarted();
    desktop.input("key m");
    desktop.wait("it undone", |_| says("muted = false"));
}

#[test]
fn tools_add_move_and_erase_a_ball_and_undo_and_redo_follow() {
    let desktop = Desktop::playing("");
    desktop.input("key 4 mousemove 450 245 sleep 0.3 click 1 mousemove 700 400");
    desktop.wait("the added ball", |desktop| desktop.sees_ball(MIDDLE));
    desktop.input("key ctrl+z");
    desktop.wait("it undone", |desktop| !desktop.sees_ball(MIDDLE));
    desktop.input("key ctrl+shift+z");
    desktop.wait("it redone", |desktop| desktop.sees_ball(MIDDLE));

    desktop.input("key 2 mousemove 450 245 sleep 0.3 mousedown 1 sleep 0.5 mousemove 200 245");
    desktop.wait("it carried", |desktop| desktop.sees_ball(LEFT) && !desktop.sees_ball(MIDDLE));
    desktop.input("mouseup 1 key 8 sleep 0.3 click 1");
    desktop.wait("it erased", |desktop| !desktop.sees_ball(LEFT));
}

#[test]
fn a_shot_sends_a_ball_off_and_the_timeline_brings_it_back() {
    let desktop = Desktop::playing(&ball("cue", [0.0, 0.0], [0.0, 0.0], 1.0));
    desktop.input("key 3 mousemove 450 245 sleep 0.3 mousedown 1 sleep 0.5 mousemove 480 245");
    desktop.wait("its foretold path", |desktop| desktop.brighter(150, [250, 235, 400, 255]) > 20);
    desktop.input("mouseup 1 mousemove 450 400");
    desktop.wait("it far off", |desktop| desktop.sees_ball(LEFT) && !desktop.sees_ball(MIDDLE));
    desktop.input("mousemove 14 499 sleep 0.3 click 1");
    desktop.wait("it back", |desktop| desktop.sees_ball(MIDDLE) && !desktop.sees_ball(LEFT));
}

#[test]
fn a_killed_world_is_offered_at_the_next_start() {
    let desktop = Desktop::playing("");
    desktop.input("key 4 mousemove 450 245 sleep 0.3 click 1");
    let autosave = desktop.folder.path("data/emberpond/autosave.toml");
    desktop.wait("the autosave", |_| {
        fs::read_to_string(&autosave).is_ok_and(|text| text.contains("[[ball]]"))
    });

    let desktop = desktop.restarted();
    assert!(!desktop.sees_ball(MIDDLE));
    desktop.input("mousemove 531 453 sleep 0.5 click 1");
    desktop.wait("the ball again", |desktop| desktop.sees_ball(MIDDLE));
}

#[test]
fn an_edited_scene_reloads_a_broken_one_does_not_and_dialogs_save_and_open() {
    let desktop = Desktop::playing(&ball("ball", [0.0, 0.0], [0.0, 0.0], 1.0));
    let (dialog, saved) = (desktop.folder.path("zenity"), desktop.folder.path("my pond.toml"));
    fs::write(&dialog, format!("#!/bin/sh\necho '{}'", saved.display())).unwrap();
    fs::set_permissions(&dialog, PermissionsExt::from_mode(0o755)).unwrap();
    desktop.input("key ctrl+s");
    desktop.wait("the save", |_| saved.exists());

    fs::write(desktop.folder.path("scene.toml"), ball("ball", [-9.5, 0.0], [0.0, 0.0], 1.0))
        .unwrap();
    desktop.wait("the edit", |desktop| desktop.sees_ball(LEFT) && !desktop.sees_ball(MIDDLE));
    fs::write(desktop.folder.path("scene.toml"), "[[bal]]").unwrap();
    desktop.wait("the complaint", |desktop| desktop.brighter(200, [20, 84, 200, 125]) > 50);
    assert!(desktop.sees_ball(LEFT));

    desktop.input("key ctrl+o");
    desktop.wait("the saved world", |desktop| desktop.sees_ball(MIDDLE));
}

#[test]
fn a_picture_and_a_clip_are_saved_under_free_names() {
    let desktop = Desktop::playing(&ball("ball", [0.0, 0.0], [3.0, 0.0], 1.0));
    for taken in ["emberpond-1.png", "emberpond-1.gif"] {
        fs::write(desktop.folder.path(taken), "mine").unwrap();
    }
    desktop.input("key F12 g");
    for (name, size) in [("emberpond-2.png", (900, 540)), ("emberpond-2.gif", (640, 360))] {
        desktop.wait(name, |desktop| {
            image::image_dimensions(desktop.folder.path(name)).ok() == Some(size)
        });
        assert_eq!(fs::read(desktop.folder.path(&name.replace('2', "1"))).unwrap(), b"mine");
    }
}

#[test]
fn the_ambient_mode_hides_the_interface_and_starts_a_show() {
    let desktop = Desktop::playing("");
    let toolbar = [0, 505, 100, 540];
    desktop.input("key a");
    desktop.wait("no toolbar", |desktop| desktop.brighter(150, toolbar) == 0);
    desktop.wait("a firework", |desktop| desktop.brighter(150, POND) > 200);
    desktop.input("key Escape");
    desktop.wait("the toolbar", |desktop| desktop.brighter(150, toolbar) > 0);
}

#[test]
fn the_shell_editor_opens_on_a_slow_click_in_a_pause_and_its_preview_bursts() {
    let desktop = Desktop::playing("");
    desktop.input("key space mousemove 615 521");
    desktop.wait("it idle", |desktop| desktop.load() <= 1);
    desktop.input("mousedown 1 sleep 0.15 mouseup 1");
    let flanks = [[60, 70, 120, 170], [170, 70, 230, 170]];
    desktop.wait("a burst", |desktop| flanks.iter().all(|&side| desktop.brighter(110, side) > 40));
}

#[test]
fn a_method_chosen_in_the_impact_view_resolves_that_impact() {
    let desktop = Desktop::playing(&case("one-hits-two"));
    desktop.input("key space sleep 0.3 key r sleep 0.3 key n");
    const COMPOSE: usize = 193;
    const AVERAGE: usize = 280;
    // The chosen method's row is lit.
    let is_lit = |desktop: &Desktop, y| desktop.brighter(90, [621, y - 4, 626, y + 4]) > 30;
    desktop.wait("the impact", |desktop| is_lit(desktop, COMPOSE));
    desktop
        .input(&format!("mousemove 650 {AVERAGE} sleep 0.3 click 1 sleep 0.3 mousemove 750 450"));
    desktop.wait("it again", |desktop| is_lit(desktop, AVERAGE) && !is_lit(desktop, COMPOSE));

    let autosave = desktop.folder.path("data/emberpond/autosave.toml");
    desktop.wait("the cue leave at 1/8", |_| {
        let Ok(text) = fs::read_to_string(&autosave) else { return false };
        (Pond::new(&text).velocity("cue").x + 0.125).abs() < 1e-9
    });
}

#[test]
fn a_toy_that_was_stopped_does_not_catch_up() {
    let desktop = Desktop::playing("[[firework]]\ntime = 1\n[[crowd]]\ncount = 1");
    let played = desktop.started.elapsed() + Duration::from_secs(1);
    desktop.signal("STOP");
    // Long enough for an autosave to be due as soon as it goes on.
    std::thread::sleep(Duration::from_secs(10));
    let resumed = Instant::now();
    desktop.signal("CONT");
    desktop.input("key 4 mousemove 450 245 click 1");
    let autosave = desktop.folder.path("data/emberpond/autosave.toml");
    desktop.wait("the autosave", |_| autosave.exists());
    let played = played + resumed.elapsed();
    let save: toml::Table = fs::read_to_string(autosave).unwrap().parse().unwrap();
    let ticks = save["state"]["counts"]["ticks"].as_integer().unwrap();
    assert!(ticks as f64 / 60.0 < played.as_secs_f64(), "{ticks} ticks in {played:?}");
}

#[test]
fn a_paused_toy_stops_drawing() {
    let desktop = Desktop::playing("[[crowd]]\ncount = 20");
    desktop.input("mousemove 450 245 key space");
    desktop.wait("a second with no work", |desktop| desktop.load() <= 1);
}
