//! The impact law: what a group of touching bodies does at the instant it is hit.

mod active_set;
mod compose;
mod group;
mod in_turn;
mod relaxation;

use bevy::reflect::Reflect;
pub use group::{Contact, Group, Member, WALLS};
use serde::{Deserialize, Serialize};

/// A way to resolve a group. All five agree on a lone pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Solves all contacts together. Keeps symmetry, momentum and energy.
    #[default]
    Compose,
    /// Takes one pair at a time, in a fixed order.
    ShiftTime,
    /// Sets the bodies a hair apart, so that the hits come in turn.
    ShiftPosition,
    /// Takes the mean over all orders.
    Average,
    /// Accepts a result only if every order gives it.
    Strict,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: [Self; 5] =
        [Self::Compose, Self::ShiftTime, Self::ShiftPosition, Self::Average, Self::Strict];

    /// The name that scene files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compose => "compose",
            Self::ShiftTime => "shift-time",
            Self::ShiftPosition => "shift-position",
            Self::Average => "average",
            Self::Strict => "strict",
        }
    }
}

/// What is worth knowing about a resolved group, besides its new velocities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The energy lost because the group was jammed and would have reflected without end.
    pub jam_loss: f64,
    /// [`Method::Strict`] found orders that disagree. The velocities are then those of `Compose`.
    pub disputed: bool,
}

impl Group {
    /// The most rounds of reflection before a group counts as jammed. Small groups are cheap, and
    /// may need many: a ball pinned to a wall by one 10¹⁰ times heavier takes 314,159.
    pub fn patience(&self) -> usize {
        (1_600_000 / self.contacts.len().pow(2)).max(10_000)
    }

    /// Applies the impact law, leaving new velocities in the members and the impulses in the
    /// contacts. The group counts as jammed after `rounds` rounds.
    ///
    /// ```
    /// use bevy::math::DVec2;
    /// use emberpond::physics::law::{Contact, Group, Method};
    ///
    /// let mut cradle = Group::default();
    /// let balls = [DVec2::X, DVec2::ZERO, DVec2::ZERO].map(|velocity| cradle.add(velocity, 1.0));
    /// for pair in balls.windows(2) {
    ///     cradle.contacts.push(Contact::new(pair[0], pair[1], DVec2::X, 1e-12));
    /// }
    /// cradle.resolve(Method::Compose, 1.0, cradle.patience());
    /// assert_eq!(cradle.members[balls[2]].velocity, DVec2::X);
    /// ```
    pub fn resolve(&mut self, method: Method, restitution: f64, rounds: usize) -> Outcome {
        if self.contacts.len() == 1 {
            self.bounce(0, restitution);
            return Outcome::default();
        }
        let jam_loss = match method {
            Method::Compose => self.compose(restitution, rounds),
            Method::ShiftTime => self.shift_time(restitution, rounds),
            Method::ShiftPosition => self.shift_position(restitution, rounds),
            Method::Average => self.average(restitution, rounds),
            Method::Strict if self.orders_agree(restitution, rounds) => {
                self.shift_time(restitution, rounds)
            }
            Method::Strict => {
                return Outcome { jam_loss: self.compose(restitution, rounds), disputed: true };
            }
        };
        Outcome { jam_loss, disputed: false }
    }
}
