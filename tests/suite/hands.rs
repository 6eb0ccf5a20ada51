//! What the tools do.

use bevy::math::DVec2;
use emberpond::{
    physics::search::Circle,
    sim::{
        actions::Action,
        bodies::Metaball,
        ecosystem::{Diet, Ember, Genes},
        hands::Newcomer,
        walls::Wall,
    },
};

use crate::support::*;

#[test]
fn a_held_ball_follows_the_hand_shoves_others_and_flies_on_when_let_go() {
    let mut pond = Pond::new(
        &(ball("held", [-12.0, 0.0], [0.0, 0.0], 1.0)
            + &ball("other", [-8.0, 0.5], [0.0, 0.0], 1.0)),
    );
    for tick in 1..=120 {
        pond.act(Action::Hold(pond.get("held"), Some(DVec2::X * (f64::from(tick) / 10.0 - 12.0))));
        assert!(pond.tick().worst_overlap() < 1e-9);
    }
    assert!(pond.velocity("other").length() > 1.0);
    pond.act(Action::Hold(pond.get("held"), None));
    assert_near(pond.run(0.5).velocity("held"), [6.0, 0.0], 0.01);
}

#[test]
fn a_body_is_added_only_where_there_is_room() {
    let mut pond = Pond::new("[life]\nrules = 'ecosystem'");
    for (newcomer, x) in [
        (Newcomer::Cell(Diet::Hunter), 0.0),
        (Newcomer::Ball(DVec2::ZERO), 1.0),
        (Newcomer::Ball(DVec2::Y), 15.9),
        (Newcomer::Ball(DVec2::Y), 5.0),
    ] {
        pond.act(Action::Add(newcomer, Circle { centre: DVec2::X * x, radius: 0.8 }));
    }
    pond.act(Action::Feed(DVec2::Y * 5.0));
    assert_eq!((pond.tick().count::<Metaball>(), pond.count::<Ember>()), (2, 10));
    assert_eq!(pond.all::<Genes>()[0].diet, Diet::Hunter);
}

#[test]
fn a_drawn_wall_stops_short_of_a_body_and_then_holds() {
    let mut pond = Pond::new(
        &(ball("above", [0.0, 5.0], [0.0, -4.0], 1.0)
            + &ball("beside", [6.0, 0.0], [0.0, 0.0], 1.0)),
    );
    pond.act(Action::Build(Wall { from: DVec2::X * -99.0, to: DVec2::X * 12.0 }));
    let [wall] = pond.run(2.0).all::<Wall>()[..] else { panic!("expected one wall") };
    assert_near(wall.from, [-16.0, 0.0], 0.0);
    assert_near(wall.to, [5.0, 0.0], 0.03);
    assert_near(pond.position("above"), [0.0, 5.0], 1e-9);
}

#[test]
fn an_erased_predator_takes_its_prey_with_it() {
    let mut pond = Pond::new(
        &(body("cell", "big", [0.0, 0.0], [1.0, 0.0], 1.0)
            + &body("cell", "small", [2.0, 0.0], [0.0, 0.0], 0.5)),
    );
    pond.run_until("swallow");
    assert_eq!(pond.erase("big").run(1.0).count::<Metaball>(), 0);
}
