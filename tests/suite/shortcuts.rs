//! The engine's leashes and volleys save time, and change nothing.

use bevy::math::DVec2;
use emberpond::physics::{
    TICK,
    engine::{Body, Engine, Laws, Report, Touch},
    search::Circle,
    walls::{SIDES, Segment, Walls},
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

struct Table {
    size: DVec2,
    segments: Vec<Segment>,
    laws: Laws,
    bodies: Vec<Body>,
}

/// An engine, and the slot of each body that it still has.
struct Run {
    engine: Engine,
    slots: Vec<u32>,
}

/// One meeting of cells in seven is a meal.
fn referee(touches: &[Touch]) -> Vec<[u32; 2]> {
    let meal = touches.iter().find(|touch| (touch.ids[0] + touch.ids[1]).is_multiple_of(7));
    meal.map(|touch| touch.slots).into_iter().collect()
}

fn vector(rng: &mut Pcg32, size: f64) -> DVec2 {
    DVec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * size
}

impl Table {
    /// Bodies on a grid. In a `tidy` one they have whole speeds and often touch, so ties abound.
    fn random(rng: &mut Pcg32) -> Self {
        let mut pick = |options: &[f64]| *options.choose(rng).unwrap();
        let scale = pick(&[1.0, 1.0, 1.0 / 64.0, 1024.0]);
        let (speed, spacing) =
            (scale * pick(&[2.0, 8.0, 60.0]), scale * pick(&[1.0, 1.25, 2.0, 5.0]));
        let gravity = DVec2::NEG_Y * scale * pick(&[0.0, 0.0, 10.0, 200.0]);
        let laws =
            Laws { gravity, restitution: pick(&[1.0, 1.0, 1.0, 0.9, 0.3, 0.0]), ..Laws::default() };
        let (tidy, hungry, far) =
            (pick(&[0.0, 1.0]) > 0.0, pick(&[0.0, 0.0, 0.6]), pick(&[0.0, 0.0, 4e5]));
        // Among few bodies a volley spans much of a tick.
        let half = pick(&[2.0, 2.0, 6.0]);
        let size = DVec2::splat(2.0 * half * spacing + 2.0 * far);

        let (from, to) = (vector(rng, half * spacing) - far, vector(rng, half * spacing) - far);
        let segments =
            Vec::from_iter(rng.random_bool(0.3).then_some(Segment { id: SIDES as u64, from, to }));
        let walls = Walls::new(size, segments.clone());
        let (mut bodies, places) = (Vec::new(), -half as i32..half as i32);
        for (id, (x, y)) in (10..).zip(itertools::iproduct!(places.clone(), places)) {
            let position = (DVec2::new(x.into(), y.into()) + 0.5) * spacing - far;
            let (radius, velocity) = if tidy {
                (0.5 * scale, vector(rng, 1.2).round() * speed)
            } else {
                (rng.random_range(0.1..0.5) * scale, vector(rng, speed))
            };
            let mass = if tidy { 1.0 } else { rng.random_range(1.0..5.0) };
            if rng.random_bool(0.7)
                && walls.cutting(Circle { centre: position, radius }, 1e-9).is_none()
            {
                bodies.push(Body {
                    id,
                    position,
                    velocity,
                    radius,
                    mass,
                    hungry: rng.random_bool(hungry),
                });
            }
        }
        Self { size, segments, laws, bodies }
    }

    fn start(&self) -> Run {
        let mut engine = Engine::default();
        engine.set_walls(Walls::new(self.size, self.segments.clone()));
        engine.set_laws(self.laws);
        let slots = self.bodies.iter().map(|&body| engine.put(u32::MAX, body)).collect();
        Run { engine, slots }
    }
}

impl Run {
    fn tick(&mut self) -> Vec<Body> {
        let Self { engine, slots } = self;
        engine.begin();
        while !engine.resolve(50, &referee) {}
        for report in std::mem::take(&mut engine.reports) {
            if let Report::Meal(_, meal) = report {
                slots.retain(|&slot| engine.body(slot).id != meal.prey.id);
            }
        }
        if !engine.skipped_tick() {
            slots.iter().for_each(|&slot| _ = engine.land(slot));
        }
        slots.iter().map(|&slot| engine.body(slot)).collect()
    }
}

/// Runs one engine throughout. Beside it each tick is run by a new engine, which has no leashes from
/// before, and takes no volleys because it reports every impact.
fn assert_shortcuts_change_nothing(seed: u64) {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut table = Table::random(&mut rng);
    let mut seasoned = table.start();
    for tick in 0..150 {
        let mut fresh = table.start();
        fresh.engine.remember(&seasoned.engine.memory());
        (fresh.engine.reports_everything, fresh.engine.impacts) = (true, seasoned.engine.impacts);
        table.bodies = seasoned.tick();
        // Printed, since zeros of opposite signs would compare as equal.
        let same = format!("{:?}", table.bodies) == format!("{:?}", fresh.tick());
        assert!(
            same && fresh.engine.impacts == seasoned.engine.impacts,
            "seed {seed}, tick {tick}"
        );

        for (body, &slot) in table.bodies.iter_mut().zip(&seasoned.slots) {
            if body.hungry || rng.random_bool(0.01) {
                let size = body.radius * 10f64.powf(rng.random_range(-4.0..0.5));
                body.velocity += vector(&mut rng, size);
                seasoned.engine.put(slot, *body);
            }
        }
    }
}

#[test]
fn a_seasoned_engine_gives_the_bits_of_a_new_one_that_takes_impacts_one_by_one() {
    (0..150).for_each(assert_shortcuts_change_nothing);
}

#[test]
fn a_bounce_too_gentle_to_part_its_pair_is_left_out_of_a_volley() {
    assert_shortcuts_change_nothing(845);
}

#[test]
fn an_island_that_is_nudged_and_sleeps_on_keeps_nothing_that_a_save_lacks() {
    [3306, 4429, 12186].into_iter().for_each(assert_shortcuts_change_nothing);
}

/// One tick of an elastic gas, by trying every pair and every side before each impact. Returns the
/// number of impacts.
fn textbook_tick(bodies: &mut [Body], half: f64) -> u64 {
    let (mut left, mut impacts) = (TICK, 0);
    loop {
        let mut next = (left, None);
        for (a, body) in bodies.iter().enumerate() {
            for axis in [DVec2::X, DVec2::Y] {
                let speed = body.velocity.dot(axis);
                let wait = ((half - body.radius).copysign(speed) - body.position.dot(axis)) / speed;
                next = if wait < next.0 { (wait, Some((a, Err(axis)))) } else { next };
            }
            for (b, other) in bodies[..a].iter().enumerate() {
                let (offset, velocity) =
                    (other.position - body.position, other.velocity - body.velocity);
                let (closing, squared) = (-offset.dot(velocity), velocity.length_squared());
                let clearance = offset.length_squared() - (body.radius + other.radius).powi(2);
                let wait = (closing - (closing * closing - squared * clearance).sqrt()) / squared;
                next = if closing > 0.0 && wait < next.0 { (wait, Some((a, Ok(b)))) } else { next };
            }
        }
        bodies.iter_mut().for_each(|body| body.position += body.velocity * next.0);
        left -= next.0;
        match next.1 {
            None => return impacts,
            Some((a, Err(axis))) => bodies[a].velocity = bodies[a].velocity.reflect(axis),
            Some((a, Ok(b))) => {
                let (first, second) = (bodies[a], bodies[b]);
                let change = (first.velocity - second.velocity)
                    .project_onto(second.position - first.position);
                bodies[a].velocity -= change * 2.0 * second.mass / (first.mass + second.mass);
                bodies[b].velocity += change * 2.0 * first.mass / (first.mass + second.mass);
            }
        }
        impacts += 1;
    }
}

/// Returns the number of impacts.
fn assert_agrees_with_the_textbook(bodies: Vec<Body>, half: f64, ticks: usize) -> u64 {
    let laws = Laws { restitution: 1.0, ..Laws::default() };
    let mut table = Table { size: DVec2::splat(2.0 * half), segments: Vec::new(), laws, bodies };
    let (mut run, mut impacts) = (table.start(), 0);
    for _ in 0..ticks {
        impacts += textbook_tick(&mut table.bodies, half);
        for (expected, body) in table.bodies.iter_mut().zip(run.tick()) {
            assert!(body.position.distance(expected.position) < 1e-9);
            assert!(body.velocity.distance(expected.velocity) < 1e-7);
            *expected = body;
        }
        assert_eq!(run.engine.impacts, impacts);
    }
    impacts
}

#[test]
fn each_tick_of_a_gas_agrees_with_trying_every_pair() {
    let mut rng = Pcg32::seed_from_u64(3);
    let bodies = (10..).zip(itertools::iproduct!(-8..8, -8..8)).map(|(id, (x, y))| Body {
        id,
        position: DVec2::new(x.into(), y.into()) + 0.5,
        velocity: vector(&mut rng, 10.0),
        radius: rng.random_range(0.1..0.49),
        mass: rng.random_range(1.0..5.0),
        hungry: false,
    });
    assert!(assert_agrees_with_the_textbook(bodies.collect(), 8.0, 200) > 5000);
}

#[test]
fn a_ball_that_is_due_to_be_hit_can_be_grazed_first() {
    let early_pair = [([-40.0, 40.0], [60.0, 0.0]), ([-38.95, 40.0], [0.0, 0.0])];
    // The second grazes the first of the next two, and is past it by the time those are due to meet.
    let knockers = [([-1.1133, 0.0], [14.0, 0.0]), ([-0.09, 0.0], [0.0, 0.0])];
    let due = [([0.0, 0.998], [0.0, 0.0]), ([0.0, 2.2302], [0.0, -14.0])];
    let idlers = (0..12).map(|place| ([10.0 * f64::from(place), -300.0], [0.0, 0.0]));
    let balls = (10..).zip(idlers.chain([early_pair, knockers, due].concat()));
    let bodies = balls.map(|(id, (position, velocity))| Body {
        id,
        position: position.into(),
        velocity: velocity.into(),
        radius: 0.5,
        mass: 1.0,
        hungry: false,
    });
    assert_eq!(assert_agrees_with_the_textbook(bodies.collect(), 400.0, 1), 4);
}
