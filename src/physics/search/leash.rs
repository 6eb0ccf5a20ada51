//! Each body is on a leash: a path that it is known to stay close to, until some time. Only bodies
//! whose leashes come together can touch.
//!
//! A leash serves for many ticks, unless its body is hit or steers away. A fast body's runs out
//! sooner, since a long one would pass through half the crowd.

use bevy::math::DVec2;

use super::Circle;
use crate::physics::flight::Flight;

/// The least play, in radii. A body may use half. The rest covers the tolerance of contact.
pub const LEAST_PLAY: f64 = 1e-4;
/// A leash's circle is for a body this many times the size, which covers the tolerance of a jam.
const MARGIN: f64 = 1.02;
/// The room to move that every body may have, in radii, however dense the crowd.
const LEAST_ROOM: f64 = 0.35;
/// More than the round-off that a path gathers, as a share of its numbers.
const ROUND_OFF: f64 = 1e-13;

/// Its times are on a clock that must stay within a few seconds of zero.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Leash {
    /// The path, traced back to time zero.
    position: DVec2,
    velocity: DVec2,
    falls: bool,
    /// The whole body stays within this distance of the path...
    reach: f64,
    /// ...until this time.
    pub until: f64,
    /// Tells it from its body's earlier leashes.
    pub version: u32,
    /// The slot of a body whose present leash it is known never to meet.
    pub parting_from: Option<u32>,
}

/// What is asked of a new leash.
#[derive(Clone, Copy)]
pub struct Terms {
    /// How far the body may stray from the path.
    pub play: f64,
    /// The longest that it need last, in seconds.
    pub span: f64,
    /// The largest radius of the circle round it, unless that leaves the body too little room.
    pub limit: f64,
}

/// One leash as seen from another: a straight path that lasts for `life` seconds.
struct Passing {
    offset: DVec2,
    velocity: DVec2,
    reach: f64,
    life: f64,
}

/// Quicker than `f64::min`, which looks out for values that are not numbers.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

impl Leash {
    /// A leash for a body that is in `flight` from `now` on, and a circle round all of it.
    #[inline(always)]
    pub fn new(flight: Flight, radius: f64, now: f64, terms: Terms) -> (Self, Circle) {
        let (speed, pull) = (flight.velocity.length(), flight.acceleration.abs().element_sum());
        let size = (flight.position.abs() + flight.velocity.abs()).element_sum() + pull;
        let play = terms.play + ROUND_OFF * size;
        let core = MARGIN * radius + play;
        let most = -least(core - terms.limit * (1.0 - 1e-9), -LEAST_ROOM * core);
        // Half the chord and the sag come to at most `speed·t/2 + pull·t²·3/8`.
        let falls = pull != 0.0;
        let final_speed = if falls { (speed * speed + 6.0 * pull * most).sqrt() } else { speed };
        let holds = least(4.0 * most / (speed + final_speed), terms.span);
        let room = (0.5 * speed + 0.375 * pull * holds) * holds;
        let half_chord = (flight.velocity + flight.acceleration * (0.5 * holds)) * (0.5 * holds);

        let Flight { position, velocity, .. } = flight.after(-now);
        let (reach, until) = (radius + play, now + holds);
        let circle = Circle { centre: flight.position + half_chord, radius: core + room };
        (Self { position, velocity, falls, reach, until, version: 0, parting_from: None }, circle)
    }

    /// Sets its clock back by `time`.
    pub fn set_back(&mut self, time: f64, gravity: DVec2) {
        let Flight { position, velocity, .. } = self.path(gravity).after(time);
        (self.position, self.velocity, self.until) = (position, velocity, self.until - time);
    }

    /// Whether it holds a body that is in `flight` from the first of these times to the second.
    #[inline(always)]
    pub fn holds(&self, flight: Flight, radius: f64, [from, to]: [f64; 2], gravity: DVec2) -> bool {
        let (stray, span) = (flight.relative_to(self.path(gravity).after(from)), to - from);
        let drift = (stray.velocity.abs() + stray.acceleration.abs() * (0.5 * span)) * span;
        let farthest = (stray.position.abs() + drift).element_sum();
        (to <= self.until) & (farthest + radius * (1.0 + LEAST_PLAY / 2.0) <= self.reach)
    }

    /// Whether the two bodies may touch, from `now` until either leash runs out. It errs toward yes,
    /// and does not branch on the answer.
    #[inline(always)]
    pub fn may_meet(&self, other: &Self, now: f64, gravity: DVec2) -> bool {
        let Passing { offset, velocity, reach, life } = self.passing(other, now, gravity);
        let (opening, miss) = (offset.dot(velocity), offset.perp_dot(velocity));
        let clearance = offset.length_squared() - reach * reach;
        let in_time = clearance <= (opening.abs() - opening) * life;
        in_time & (miss * miss <= velocity.length_squared() * (reach * reach))
    }

    /// For two that may meet: the first and the last time at which they may touch.
    #[inline(always)]
    pub fn meeting(&self, other: &Self, now: f64, gravity: DVec2) -> [f64; 2] {
        let Passing { offset, velocity, reach, life } = self.passing(other, now, gravity);
        let (squared, miss) = (velocity.length_squared(), offset.perp_dot(velocity));
        if squared < 1e-100 {
            return [now, now + life];
        }
        let half = (squared * (reach * reach) - miss * miss).sqrt();
        let [from, to] = [-half, half].map(|half| (half - offset.dot(velocity)) / squared);
        [now + from, now + least(to, life)]
    }

    #[inline(always)]
    fn passing(&self, other: &Self, now: f64, gravity: DVec2) -> Passing {
        let (reach, life) = (self.reach + other.reach, least(self.until, other.until) - now);
        if self.falls == other.falls {
            let velocity = other.velocity - self.velocity;
            let offset = other.position - self.position + velocity * now;
            return Passing { offset, velocity, reach, life };
        }
        // A parabola strays from its chord by at most a·t²/8.
        let seen = other.path(gravity).relative_to(self.path(gravity)).after(now);
        let reach = reach + gravity.abs().element_sum() * (life * life / 8.0);
        let velocity = seen.velocity + seen.acceleration * (0.5 * life);
        Passing { offset: seen.position, velocity, reach, life }
    }

    #[inline(always)]
    fn path(&self, gravity: DVec2) -> Flight {
        let Self { position, velocity, falls, .. } = *self;
        Flight { position, velocity, acceleration: if falls { gravity } else { DVec2::ZERO } }
    }
}
