//! Rewinding, undo and redo.

use bevy::math::DVec2;
use emberpond::sim::{
    actions::{Action, apply_actions},
    bodies::Velocity,
    clock::{Clock, ticks_in},
    edits::Edit,
    history::{self, History},
    ids::Id,
    settings::Arena,
};

use crate::support::*;

impl Pond {
    fn with_history(mut self) -> Self {
        self.world().init_resource::<History>();
        History::restart(self.world());
        self
    }

    fn seek(&mut self, seconds: f64) -> &mut Self {
        history::seek(self.world(), ticks_in(seconds));
        self
    }

    fn time(&mut self) -> f64 {
        self.world().resource::<Clock>().time()
    }

    fn edit_velocity(&mut self, id: Id, velocity: DVec2) -> &mut Self {
        let registry = self.world().resource::<bevy::prelude::AppTypeRegistry>().clone();
        self.act(Action::Edit(Edit::new(id, &Velocity(velocity), &registry.read()).unwrap()));
        self
    }
}

#[test]
fn the_same_future_returns_across_bursts_meals_divisions_and_edits() {
    let mut pond = Pond::built_in("pond").with_history();
    let mut digests = Vec::new();
    for second in 0..45 {
        let oldest = pond.all::<Id>()[0];
        match second % 9 {
            2 => _ = pond.launch("crossette", [f64::from(second) / 5.0, 2.0]),
            4 => _ = pond.edit_velocity(oldest, DVec2::new(9.0, 4.0)),
            6 => pond.act(Action::Feed(DVec2::ZERO)),
            8 => pond.act(Action::Hold(oldest, Some(DVec2::ONE))),
            _ => {}
        }
        digests.push(pond.run(1.0).digest());
    }
    for happening in ["burst crossette", "swallow", "division"] {
        assert!(!pond.times_of(happening).is_empty());
    }
    for from in [37, 3, 21, 0] {
        pond.seek(f64::from(from));
        for expected in &digests[from as usize..] {
            assert_eq!(&pond.run(1.0).digest(), expected, "from {from} s");
        }
    }
}

#[test]
fn a_new_action_replaces_the_future() {
    let mut pond = Pond::new("").with_history();
    pond.run(10.0).launch("ring", [0.0, 0.0]).run(20.0).seek(5.0).launch("heart", [0.0, 0.0]);
    pond.log.clear();
    assert_eq!(pond.run(10.0).times_of("launch"), [5.0]);
    assert_eq!(pond.seek(99.0).time(), 15.0);
}

#[test]
fn ten_minutes_are_kept_and_no_more() {
    let mut pond = Pond::built_in("classic").with_history();
    let then = pond.run(130.0).digest();
    assert_eq!(pond.run(590.0).seek(130.0).digest(), then);
    assert!((110.0..=120.0).contains(&pond.seek(0.0).time()));
}

#[test]
fn undo_drops_a_whole_drag_and_redo_brings_it_back() {
    let scene = ball("ball", [0.0, 0.0], [1.0, 0.3], 1.0);
    let mut pond = Pond::new(&scene).with_history();
    let before = pond.run(2.0).launch("ring", [0.0, 0.0]).run(1.0).digest();
    for step in 1..=30 {
        pond.act(Action::SetArena(Arena {
            gravity: DVec2::Y * -f64::from(step),
            ..Arena::default()
        }));
        pond.run(0.1);
    }
    let after = pond.run(9.0).digest();

    history::undo(pond.world());
    assert_eq!(pond.digest(), before);
    history::undo(pond.world());
    assert_eq!(pond.run(4.0).digest(), Pond::new(&scene).run(6.0).digest());
    history::redo(pond.world());
    history::redo(pond.world());
    assert_eq!(pond.digest(), after);
    assert!(!pond.world().resource::<History>().can_redo());
}

#[test]
fn edits_of_a_paused_world_are_undone_one_at_a_time() {
    let mut pond = Pond::new(
        &(ball("a", [0.0, 0.0], [0.0, 0.0], 1.0) + &ball("b", [5.0, 0.0], [0.0, 0.0], 1.0)),
    )
    .with_history();
    for name in ["a", "b"] {
        let id = pond.get(name);
        apply_actions(pond.edit_velocity(id, DVec2::Y).world());
    }
    history::undo(pond.world());
    assert_eq!((pond.velocity("a"), pond.velocity("b")), (DVec2::Y, DVec2::ZERO));
}
