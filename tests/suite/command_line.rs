//! The real binary, run from an empty folder.

use serde_json::{Value, json};

use crate::support::*;

fn trace(folder: &Folder) -> Vec<Value> {
    std::fs::read_to_string(folder.path("trace.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn sim_prints_the_state_and_traces_each_impact() {
    let folder = Folder::with_scene(case("one-hits-two"));
    let state: Value = serde_json::from_str(
        &folder.succeeds("sim scene.toml --seconds 2.004 --trace trace.jsonl"),
    )
    .unwrap();
    for (key, value) in [
        ("time", json!(2.0)),
        ("impacts", json!(1)),
        ("cells", json!([])),
        ("sparks", json!(0)),
        ("embers", json!(0)),
    ] {
        assert_eq!(state[key], value);
    }
    assert_eq!(state["balls"][0]["name"], "cue");
    assert_close(state["energy"].as_f64().unwrap(), 0.5, 1e-12);

    let [impact] = &trace(&folder)[..] else { panic!("expected one line") };
    assert_eq!(
        (&impact["kind"], &impact["bodies"]),
        (&json!("impact"), &json!(["lower", "cue", "upper"]))
    );
    assert_close(impact["time"].as_f64().unwrap(), 1.01, 1e-12);
    assert_eq!(impact["before"][1], json!([1.0, 0.0]));
    assert_close(impact["after"][1][0].as_f64().unwrap(), -0.2, 1e-12);
}

#[test]
fn the_trace_tells_of_meals_rests_and_bursts_in_order() {
    let cells = body("cell", "big", [-2.0, -8.0], [1.0, 0.0], 1.0)
        + &body("cell", "small", [0.0, -8.0], [0.0, 0.0], 0.5);
    let folder = Folder::with_scene(format!(
        "[world]\ngravity = [0, -1]\nrestitution = 0\n{cells}[[firework]]\nposition = [12, 8]"
    ));
    let state: Value =
        serde_json::from_str(&folder.succeeds("sim scene.toml --seconds 1.5")).unwrap();
    assert_eq!((&state["cells"][1]["inside"], &state["fireworks"]), (&json!("big"), &json!(1)));

    folder.succeeds("sim scene.toml --seconds 12 --trace trace.jsonl");
    let lines = trace(&folder);
    assert!(lines.is_sorted_by_key(|line| line["time"].as_f64()));
    let first = |kind: &str| {
        lines.iter().find(|line| line["kind"] == kind).unwrap_or_else(|| panic!("no {kind}"))
    };
    assert_eq!(first("swallow")["bodies"], json!(["big", "small"]));
    assert_eq!(first("escape")["bodies"], json!(["big", "small"]));
    assert_eq!(
        (&first("rest")["bodies"], &first("rest")["walls"]),
        (&json!(["big"]), &json!(["floor"]))
    );
    assert_eq!(first("burst")["position"], json!([12.0, 8.0]));
}

#[test]
fn tracing_changes_nothing() {
    let folder = Folder::new();
    assert_eq!(
        folder.succeeds("sim pile --seconds 1.5 --seed 3"),
        folder.succeeds("sim pile --seconds 1.5 --seed 3 --trace trace.jsonl")
    );
}

#[test]
fn strict_stops_with_status_3_and_names_the_bodies() {
    let strict =
        |name| Folder::with_scene(case(name).replace("[world]", "[world]\nimpacts = 'strict'"));
    let message = strict("one-hits-two").fails("sim scene.toml --seconds 2", 3);
    assert!(["cue", "upper", "lower"].iter().all(|name| message.contains(name)), "{message}");
    strict("cradle-one").succeeds("sim scene.toml --seconds 2");
}

#[test]
fn bad_arguments_and_bad_scenes_exit_with_status_2() {
    let folder = Folder::with_scene("[world]\nsize = 3");
    for (arguments, cause) in [
        ("sim scene.toml --seconds 1", "scene.toml:2:"),
        ("scene.toml", "scene.toml:2:"),
        ("sim pnod --seconds 1", "did you mean the built-in scene `pond`?"),
        ("sim xyz --seconds 1", "the built-in scenes are bounce, break"),
        ("sim pond --seconds -1", "seconds from 0"),
        ("sim pond", "--seconds"),
        ("sim scene --seconds 1", "did you mean `scene.toml`?"),
        ("--seed 3 sim pond --seconds 1", "a command as the first word"),
        ("sim gas --seconds 1 --census a.csv", "needs a scene with rules"),
        ("sim scene.toml --seconds 1 --trace ./scene.toml", "the scene itself"),
        ("render pond --seconds 0 --size 0x9 --output a.png", "such as 1280x720"),
        ("render pond --seconds 0 --output a.bmp", ".png"),
    ] {
        let message = folder.fails(arguments, 2);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_output_that_cannot_be_written_exits_with_status_1() {
    for arguments in [
        "sim pond --seconds 1 --trace no/such.jsonl",
        "render pond --seconds 1 --output no/such.png",
    ] {
        assert!(Folder::new().fails(arguments, 1).contains("cannot write no/such"));
    }
}

#[test]
fn scenes_lists_a_line_for_each_with_the_name_first() {
    let listing = Folder::new().succeeds("scenes");
    let names: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    for name in ["pond", "break", "cradle", "two-hit-one", "corner", "bounce", "pile", "pi", "gas"]
    {
        assert!(names.contains(&name));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_no_adapter_each_get_one_plain_message() {
    let folder = Folder::new();
    let message = folder.fails("pond", 1);
    assert!(message.contains("no display") && message.lines().count() == 1, "{message}");

    let mut render = folder.command("render pond --seconds 0 --output a.png");
    let output =
        render.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("no graphics adapter") && message.lines().count() == 1, "{message}");
    assert_eq!(
        (output.status.code(), std::fs::read_dir(folder.path("")).unwrap().count()),
        (Some(1), 0)
    );
}
