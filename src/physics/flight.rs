//! Closed-form paths, and the instants at which they touch.

use bevy::math::DVec2;

use super::TICK;

/// Depth, as a share of the contact distance, under which a pass is a miss and not a graze.
/// Without it, round-off would turn an exact tangent into a hit.
const GRAZE: f64 = 1e-14;

/// Creep per tick, as a share of the contact distance, that does not count as approaching.
const CREEP: f64 = 1e-12;

/// Motion under constant acceleration, starting now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    /// Where it starts.
    pub position: DVec2,
    /// How fast it starts.
    pub velocity: DVec2,
    /// Constant over the whole flight.
    pub acceleration: DVec2,
}

/// The approach speed that round-off alone can give two touching things with these velocities.
#[inline]
pub fn speed_noise(distance: f64, a: DVec2, b: DVec2) -> f64 {
    distance * (CREEP / TICK) + 1e-14 * (a.abs() + b.abs()).element_sum()
}

impl Flight {
    /// A straight line at constant speed.
    pub fn straight(position: DVec2, velocity: DVec2) -> Self {
        Self { position, velocity, acceleration: DVec2::ZERO }
    }

    /// The same flight, `time` seconds on.
    #[inline]
    pub fn after(self, time: f64) -> Self {
        Self {
            position: self.position + (self.velocity + self.acceleration * (0.5 * time)) * time,
            velocity: self.velocity + self.acceleration * time,
            ..self
        }
    }

    /// This flight as seen from `other`.
    #[inline]
    pub fn relative_to(self, other: Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    /// The first time up to `horizon` at which the flight is within `distance` of the origin and
    /// closing, or about to close. An approach slower than `noise` does not count.
    #[inline]
    pub fn meets_circle(self, distance: f64, noise: f64, horizon: f64) -> Option<f64> {
        if self.acceleration != DVec2::ZERO {
            return self.curves_into_circle(distance, noise, horizon);
        }
        let closing = -self.position.dot(self.velocity);
        let clearance = self.position.length_squared() - distance * distance;
        if (closing <= noise * distance) | (clearance > 2.0 * closing * horizon) {
            return None;
        }
        if clearance <= 0.0 {
            return Some(0.0);
        }
        // Both the discriminant and the root are in the forms that avoid cancellation.
        let head_on = self.velocity.length_squared() * distance * distance;
        let miss = self.position.perp_dot(self.velocity);
        let discriminant = head_on - miss * miss;
        if discriminant <= GRAZE * head_on {
            return None;
        }
        Some(clearance / (closing + discriminant.sqrt())).filter(|&time| time <= horizon)
    }

    /// The squared distance is a quartic in time. Its turning points split the horizon into
    /// stretches with at most one crossing each.
    fn curves_into_circle(self, distance: f64, noise: f64, horizon: f64) -> Option<f64> {
        let Self { position, velocity, acceleration } = self;
        let reach = distance + 0.5 * acceleration.length() * horizon * horizon;
        let closing = (-position.dot(velocity)).max(0.0);
        if position.length_squared() - reach * reach > 2.0 * closing * horizon {
            return None;
        }
        let clearance = |time: f64| {
            let at = self.after(time);
            let value = at.position.length_squared() - distance * distance;
            (value, 2.0 * at.position.dot(at.velocity))
        };
        let opening = |time: f64| {
            let at = self.after(time);
            let slope = at.velocity.length_squared() + at.position.dot(acceleration);
            (at.position.dot(at.velocity), slope)
        };
        let inflections = quadratic_roots(
            1.5 * acceleration.length_squared(),
            3.0 * velocity.dot(acceleration),
            opening(0.0).1,
        );
        let bounds = inflections.into_iter().flatten().filter(|&t| t > 0.0 && t < horizon);
        let mut from = 0.0;
        let turns = bounds.chain([horizon]).filter_map(|to| {
            let from = std::mem::replace(&mut from, to);
            ((opening(from).0 < 0.0) != (opening(to).0 < 0.0)).then(|| root(opening, from, to))
        });

        let depth = 2.0 * distance * (GRAZE * distance + noise * horizon);
        let mut start = 0.0;
        turns.chain([horizon]).find_map(|end| {
            let start = std::mem::replace(&mut start, end);
            let before = clearance(start).0;
            (clearance(end).0 < before.min(0.0) - depth)
                .then(|| if before <= 0.0 { start } else { root(clearance, start, end) })
        })
    }

    /// The first time up to `horizon` at which the flight's height along `normal` is at most
    /// `level` and falling, or about to fall. A fall slower than `noise` does not count.
    #[inline]
    pub fn meets_line(self, normal: DVec2, level: f64, noise: f64, horizon: f64) -> Option<f64> {
        let gap = self.position.dot(normal) - level;
        let rise = self.velocity.dot(normal);
        let pull = -self.acceleration.dot(normal);
        let pressed = pull * TICK > noise;
        if rise >= -noise && !pressed {
            return None;
        }
        let discriminant = rise * rise + 2.0 * pull * gap;
        let time = if rise > 0.0 {
            (rise + discriminant.max(0.0).sqrt()) / pull
        } else if gap <= 0.0 {
            0.0
        } else if discriminant > 0.0 {
            2.0 * gap / (discriminant.sqrt() - rise)
        } else {
            return None;
        };
        (time <= horizon).then_some(time)
    }
}

/// The real roots of `a·t² + b·t + c`, in rising order.
fn quadratic_roots(a: f64, b: f64, c: f64) -> Option<[f64; 2]> {
    let discriminant = b * b - 4.0 * a * c;
    (discriminant > 0.0).then(|| {
        let q = -0.5 * (b + discriminant.sqrt().copysign(b));
        let (first, second) = (q / a, c / q);
        [first.min(second), first.max(second)]
    })
}

/// The zero of a function that changes sign between `low` and `high`, given its value and slope:
/// Newton's method, with bisection whenever a step leaves the bracket.
fn root(function: impl Fn(f64) -> (f64, f64), mut low: f64, mut high: f64) -> f64 {
    let negative_at_low = function(low).0 < 0.0;
    let mut time = 0.5 * (low + high);
    for _ in 0..100 {
        let (value, slope) = function(time);
        if value == 0.0 {
            break;
        }
        if (value < 0.0) == negative_at_low {
            low = time;
        } else {
            high = time;
        }
        let newton = time - value / slope;
        if (newton - time).abs() <= f64::EPSILON * TICK {
            return newton.clamp(low, high);
        }
        time = if low < newton && newton < high { newton } else { 0.5 * (low + high) };
        if high - low <= f64::EPSILON * TICK {
            break;
        }
    }
    time
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn an_exact_tangent_is_a_miss() {
        let flight = Flight::straight(DVec2::new(-0.3, 2.0), DVec2::X);
        assert_eq!(flight.meets_circle(2.0, 0.0, 1.0), None);
    }

    #[test]
    fn an_overlapping_pair_meets_now_only_if_it_approaches() {
        let meets =
            |velocity| Flight::straight(DVec2::X * 1.99, velocity).meets_circle(2.0, 0.0, 1.0);
        assert_eq!(meets(DVec2::NEG_X), Some(0.0));
        assert_eq!(meets(DVec2::X), None);
    }

    #[test]
    fn a_parabola_meets_a_circle_where_a_fine_scan_first_finds_it_inside() {
        let mut rng = Pcg32::seed_from_u64(1);
        let mut vector =
            |size: f64| DVec2::new(rng.random_range(-size..size), rng.random_range(-size..size));
        let mut hits = 0;
        for _ in 0..2000 {
            let flight =
                Flight { position: vector(3.0), velocity: vector(8.0), acceleration: vector(25.0) };
            if flight.position.length() <= 1.0 {
                continue;
            }
            let scanned = (0..=10_000)
                .map(|step| f64::from(step) * 1e-4)
                .find(|&time| flight.after(time).position.length() < 1.0);
            match (flight.meets_circle(1.0, 0.0, 1.0), scanned) {
                (Some(time), Some(scanned)) => {
                    assert!((time - scanned).abs() <= 1e-4, "{flight:?}");
                    assert!((flight.after(time).position.length() - 1.0).abs() < 1e-12);
                    hits += 1;
                }
                (solved, scanned) => assert_eq!(solved, scanned, "{flight:?}"),
            }
        }
        assert!(hits > 100);
    }
}
