//! Live edits, as the inspector sends them.

use bevy::{math::DVec2, prelude::*};
use emberpond::sim::{
    actions::{Action, Refusal},
    bodies::{Metaball, Position, Velocity},
    edits::Edit,
    fireworks::{Firework, Fuse, Particle},
    ids::Id,
    settings::Arena,
};

use crate::support::*;

fn pond() -> Pond {
    Pond::new(
        &(ball("ball", [0.0, 0.0], [0.0, 0.0], 1.0)
            + &body("cell", "cell", [5.0, 0.0], [0.0, 0.0], 0.5)),
    )
}

/// Applies an action, and returns the reason if it was refused.
fn refusal(pond: &mut Pond, action: Action) -> Option<String> {
    pond.act(action);
    pond.tick().world().resource_mut::<Messages<Refusal>>().drain().next().map(|refusal| refusal.0)
}

fn edit(pond: &mut Pond, name: &str, component: impl Reflect) -> Option<String> {
    let edit = Edit::new(
        pond.get::<Id>(name),
        &component,
        &pond.app.world().resource::<AppTypeRegistry>().read(),
    );
    refusal(pond, Action::Edit(edit.unwrap()))
}

#[test]
fn edits_change_what_happens_next() {
    let mut pond = pond();
    assert_eq!(edit(&mut pond, "ball", Velocity(DVec2::Y * 60.0)), None);
    assert_near(pond.position("ball"), [0.0, 1.0], 1e-12);
    assert_eq!(edit(&mut pond, "cell", Name::new("Мира <b>")), None);
    assert_eq!(edit(&mut pond, "Мира <b>", Metaball { radius: 0.8, mass: 2.0 }), None);
    assert_close(pond.run(0.05).radius("Мира <b>"), 0.8, 1e-12);
}

#[test]
fn fireworks_and_sparks_can_be_edited() {
    let mut pond = Pond::new("[[firework]]\nshell = 'peony'");
    pond.tick();
    assert!(
        edit(&mut pond, "peony 4", Firework { shell: "dud".into(), power: 1.0, hue: None })
            .unwrap()
            .contains("no shell called")
    );
    assert_eq!(
        edit(&mut pond, "peony 4", Firework { shell: "classic".into(), power: 1.0, hue: None }),
        None
    );
    assert_eq!(
        edit(&mut pond, "peony 4", Fuse { target: DVec2::splat(5.0), remaining: 0.5, pause: 0.0 }),
        None
    );
    pond.run_until("burst classic");
    assert_near(pond.position("spark"), [5.0, 5.0], 0.0);
    let spark = pond.get::<Particle>("spark");
    assert_eq!(edit(&mut pond, "spark", Particle { life: 60.0, ..spark }), None);
    assert_eq!(pond.run(10.0).count::<Particle>(), 1);
}

#[test]
fn an_edit_that_would_break_the_world_is_refused_with_its_reason() {
    let mut pond = pond();
    for (reason, refused) in [
        ("not NaN", edit(&mut pond, "ball", Velocity(DVec2::NAN))),
        ("a length must be", edit(&mut pond, "ball", Metaball { radius: 0.0, mass: 1.0 })),
        ("outside the arena", edit(&mut pond, "ball", Position(DVec2::X * 99.0))),
        ("inside a wall", edit(&mut pond, "ball", Position(DVec2::X * 15.5))),
        ("on top of cell", edit(&mut pond, "ball", Position(DVec2::X * 4.0))),
        (
            "from 0 to 1",
            refusal(&mut pond, Action::SetArena(Arena { restitution: 2.0, ..default() })),
        ),
    ] {
        assert!(refused.as_ref().is_some_and(|refused| refused.contains(reason)), "{refused:?}");
    }
    assert_eq!(pond.digest(), self::pond().run(0.1).digest());
}
