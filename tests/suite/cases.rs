//! The scenes in `tests/cases`, and the five methods on them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct State {
    position: [f64; 2],
    velocity: [f64; 2],
}

#[test]
fn every_case_gives_its_expected_state_after_two_seconds() {
    let expected = std::fs::read(repository("tests/cases/after-2-seconds.json")).unwrap();
    let expected: BTreeMap<String, BTreeMap<String, State>> =
        serde_json::from_slice(&expected).unwrap();
    assert_eq!(expected.len() + 1, std::fs::read_dir(repository("tests/cases")).unwrap().count());
    for (name, balls) in expected {
        let mut pond = Pond::new(&case(&name));
        pond.run(2.0);
        assert_eq!(pond.impacts(), 1, "{name}");
        for (ball, state) in balls {
            assert_near(pond.position(&ball), state.position, 1e-9);
            assert_near(pond.velocity(&ball), state.velocity, 1e-9);
        }
    }
}

fn resolved_by(method: &str, name: &str) -> Pond {
    let mut pond =
        Pond::new(&case(name).replace("[world]", &format!("[world]\nimpacts = '{method}'")));
    pond.run(2.0);
    pond
}

#[test]
fn taking_hits_in_turn_keeps_energy_but_breaks_symmetry() {
    for method in ["shift-time", "shift-position"] {
        let mut pond = resolved_by(method, "one-hits-two");
        assert_near(pond.velocity("cue").abs(), [1.0 / 8.0, 3f64.sqrt() / 8.0], 1e-9);
        assert!(pond.velocity("cue").x < 0.0);
        assert_close(pond.energy(), 0.5, 1e-12);
    }
}

#[test]
fn averaging_keeps_symmetry_but_loses_energy() {
    let mut pond = resolved_by("average", "one-hits-two");
    assert_near(pond.velocity("cue"), [-1.0 / 8.0, 0.0], 1e-12);
    assert_close(pond.energy() / 0.5, 55.0 / 64.0, 1e-12);
}

#[test]
fn every_method_agrees_on_a_cradle() {
    for method in ["compose", "shift-time", "shift-position", "average", "strict"] {
        let pond = resolved_by(method, "cradle-one");
        assert_near(pond.velocity("b4"), [1.0, 0.0], 1e-12);
        assert_near(pond.velocity("b0"), [0.0, 0.0], 1e-12);
    }
}

#[test]
fn a_typed_root_of_three_counts_as_touching() {
    let rack = ball("front", [0.0, 0.0], [0.0, 0.0], 1.0)
        + &ball("upper", [1.732, 1.0], [0.0, 0.0], 1.0)
        + &ball("lower", [1.732, -1.0], [0.0, 0.0], 1.0);
    let mut pond = Pond::new(&(arena("") + &rack + &ball("cue", [-3.0, 0.0], [1.0, 0.0], 1.0)));
    assert_near(pond.run(0.5).position("upper"), [1.732, 1.0], 0.0);
    assert_near(pond.run(1.5).velocity("upper"), [0.6, 0.2 * 3f64.sqrt()], 1e-4);
}
