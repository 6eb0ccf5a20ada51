//! The scenes that are timed. Balls have radius ½, the size that Rapier's tolerances are set for.

use std::f64::consts::PI;

pub struct Scenario {
    pub name: &'static str,
    /// How many times faster than Rapier we mean to be.
    pub target: Option<f64>,
    pub scene: String,
    /// Whether its cells are safe for good, so that all stay solid as Rapier's discs do.
    pub truce: bool,
    /// Ticks that we run before the common starting state is taken.
    pub settling_ticks: u64,
    pub warm_up_ticks: u64,
    pub timed_ticks: u64,
}

/// The side of a square of which `count` discs of this mean squared radius cover `cover`.
fn side(count: usize, squared_radius: f64, cover: f64) -> f64 {
    (count as f64 * PI * squared_radius / cover).sqrt()
}

fn arena(side: f64) -> String {
    format!("[world]\nsize = [{side}, {side}]\n")
}

fn crowd(kind: &str, count: usize) -> String {
    format!("[[crowd]]\nkind = '{kind}'\ncount = {count}\nradius = 0.5\nspeed = 5\n")
}

fn gas(count: usize, cover: f64) -> String {
    arena(side(count, 0.25, cover)) + &crowd("ball", count)
}

pub fn all() -> Vec<Scenario> {
    let scenario = |name, target, scene, timed_ticks| Scenario {
        name,
        target,
        scene,
        truce: false,
        settling_ticks: 0,
        warm_up_ticks: 30,
        timed_ticks,
    };
    let usual = side(10_000, 0.25, 0.2);
    let mixed = arena(side(10_000, (0.1 * 0.1 + 0.1 * 2.0 + 2.0 * 2.0) / 3.0, 0.2))
        + "[[crowd]]\nkind = 'ball'\ncount = 10000\nradius = [0.1, 2]\nspeed = 10.5\n";
    let corner = format!(
        "{}{}to = [{2}, {2}]\n",
        arena(10.0 * usual),
        crowd("ball", 10_000),
        side(10_000, 0.25, 0.45) - 5.0 * usual
    );
    let bullet =
        gas(9_999, 0.2) + "[[ball]]\nposition = [0, 0]\nvelocity = [4000, 3000]\nradius = 0.5\n";
    let cells = arena(usual) + &crowd("cell", 10_000);
    let pile = "[world]\nsize = [50, 70]\ngravity = [0, -10]\nrestitution = 0.5\n\
                [[crowd]]\nkind = 'ball'\ncount = 1000\nradius = [0.35, 0.65]\nspeed = 1\n";
    vec![
        scenario("gas, 1,000 at 20%", Some(5.0), gas(1_000, 0.2), 1200),
        scenario("gas, 10,000 at 20%", Some(10.0), gas(10_000, 0.2), 570),
        scenario("gas, 100,000 at 20%", Some(10.0), gas(100_000, 0.2), 150),
        scenario("gas, 10,000 at 50%", Some(5.0), gas(10_000, 0.5), 570),
        scenario("radii mixed 1:20", Some(3.0), mixed, 570),
        scenario("crowded in a corner", Some(3.0), corner, 570),
        scenario("one ball 1,000× faster", Some(3.0), bullet, 570),
        Scenario {
            truce: true,
            ..scenario("cells that swim, 10,000 at 20%", None, cells.clone(), 570)
        },
        scenario("cells that swim and eat, 10,000 at 20%", None, cells, 570),
        Scenario { warm_up_ticks: 0, ..scenario("pile of 1,000, falling", None, pile.into(), 600) },
        Scenario {
            settling_ticks: 1800,
            warm_up_ticks: 600,
            ..scenario("pile of 1,000, settled", Some(1.0), pile.into(), 1200)
        },
        // What a tick costs however little there is to do.
        Scenario {
            settling_ticks: 1800,
            warm_up_ticks: 600,
            ..scenario(
                "one ball, settled",
                None,
                pile.replace("1000", "1").replace("speed = 1", "speed = 0"),
                1200,
            )
        },
    ]
}
