//! Results that are known in closed form.

use crate::support::*;

const FALLING: &str = "gravity = [0, -10]";

#[test]
fn free_fall_follows_the_parabola_with_exact_bounce_times() {
    let mut pond =
        Pond::new(&(arena(FALLING) + &ball("ball", [0.0, -42.0], [3.0, 0.0], 1.0))).reporting();
    assert_near(pond.run(1.0).position("ball"), [3.0, -47.0], 1e-12);
    let bounces = pond.run(9.0).times_of("impact");
    assert_eq!(bounces.len(), 4);
    for (count, time) in (0..).zip(bounces) {
        assert_close(time, 1.4f64.sqrt() * f64::from(2 * count + 1), 1e-12);
    }
}

#[test]
fn an_elastic_ball_reaches_the_same_apex_forever() {
    let mut pond = Pond::new(&(arena(FALLING) + &ball("ball", [0.0, -44.0], [0.0, 0.0], 1.0)));
    assert_near(pond.run(1000.0).position("ball"), [0.0, -44.0], 1e-9);
    assert_eq!(pond.impacts(), 500);
}

#[test]
fn a_bouncing_ball_comes_to_rest_at_the_closed_form_time_and_stays() {
    for (height, restitution) in
        [(5.0, 0.5), (5.0, 0.9), (0.1, 0.5), (20.0, 0.2), (1.0, 0.0), (0.5, 0.98)]
    {
        let world = arena(&format!("{FALLING}\nrestitution = {restitution}"));
        let mut pond =
            Pond::new(&(world + &ball("ball", [0.0, height - 49.0], [0.0, 0.0], 1.0))).reporting();
        let expected = (2.0 * height / 10.0f64).sqrt() * (1.0 + restitution) / (1.0 - restitution);
        assert_close(pond.run_until("rest ball floor"), expected, 1e-3 * expected);
        pond.run(5.0);
        assert_near(pond.position("ball"), [0.0, -49.0], 1e-9);
        assert_near(pond.velocity("ball"), [0.0, 0.0], 0.0);
        assert_eq!(pond.times_of("rest").len(), 1);
    }
}

#[test]
fn a_heavy_ball_pinning_a_light_one_counts_the_digits_of_pi() {
    for (mass, impacts) in [(1.0, 3), (1e2, 31), (1e4, 314), (1e6, 3141), (1e10, 314_159)] {
        let balls = ball("light", [-498.0, 0.0], [0.0, 0.0], 1.0)
            + &ball("heavy", [-495.0, 0.0], [-1.0, 0.0], mass);
        let mut pond = Pond::new(&format!("[world]\nsize = [1000, 10]\n{balls}"));
        assert_eq!(pond.run(200.0).impacts(), impacts);
        assert_close(pond.energy() / (0.5 * mass), 1.0, 1e-9);
    }
}

#[test]
fn masses_three_and_one_landing_together_leave_at_zero_and_two() {
    let balls = ball("below", [0.0, -48.5], [0.0, -1.0], 3.0)
        + &ball("above", [0.0, -46.5], [0.0, -1.0], 1.0);
    let mut pond = Pond::new(&(arena("") + &balls));
    assert_near(pond.run(1.0).velocity("below"), [0.0, 0.0], 1e-12);
    assert_near(pond.velocity("above"), [0.0, 2.0], 1e-12);
}

#[test]
fn a_ball_rebounds_off_a_resting_column_which_stays() {
    for (restitution, height) in [(1.0, 1), (0.5, 1), (0.5, 3), (0.8, 20)] {
        let level = |place: i32| f64::from(2 * place) - 49.0;
        let column: String = (0..height)
            .map(|place| ball(&format!("{place}"), [0.0, level(place)], [0.0, 0.0], 1.0))
            .collect();
        let dropped = ball("dropped", [0.0, level(height) + 7.2], [0.0, 0.0], 1.0);
        let mut pond = Pond::new(
            &(arena(&format!("{FALLING}\nrestitution = {restitution}")) + &column + &dropped),
        );
        pond.run(1.5);
        assert_near(pond.velocity("dropped"), [0.0, 12.0 * restitution - 3.0], 1e-3);
        for place in 0..height {
            assert_near(pond.position(&format!("{place}")), [0.0, level(place)], 1e-3);
        }
    }
}

#[test]
fn a_ball_bounces_off_the_end_of_a_segment() {
    let mut pond = Pond::new(
        &(arena("") + &wall([0.0, 0.0], [0.0, -9.0]) + &ball("ball", [-3.0, 0.6], [1.0, 0.0], 1.0)),
    )
    .reporting();
    assert_close(pond.run_until("impact"), 2.2, 1e-12);
    assert_near(pond.velocity("ball"), [1.0 - 2.0 * 0.64, 2.0 * 0.48], 1e-12);
}

#[test]
fn a_falling_ball_meets_the_end_of_a_segment_at_the_exact_instant() {
    let mut pond = Pond::new(
        &(arena(FALLING)
            + &wall([0.0, 0.0], [-9.0, 0.0])
            + &ball("ball", [0.6, 5.0], [0.0, 0.0], 1.0)),
    )
    .reporting();
    assert_close(pond.run_until("impact"), (2.0 * 4.2 / 10.0f64).sqrt(), 1e-12);
    assert_close(pond.energy(), 50.0, 1e-10);
}

#[test]
fn a_near_tie_does_not_turn_a_cradle_into_a_lump() {
    let balls = ball("a", [-2.0, 0.0], [1.0, 0.0], 1.0)
        + &ball("b", [0.0, 0.0], [1e-6, 0.0], 1.0)
        + &ball("c", [2.0, 0.0], [0.0, 0.0], 1.0);
    assert_near(Pond::new(&(arena("") + &balls)).run(1.0).velocity("c"), [1.0, 0.0], 1e-5);
}
