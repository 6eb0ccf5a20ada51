//! Touching bodies and their contacts, stripped of everything the law does not need.

use bevy::math::DVec2;
use disjoint::DisjointSet;

/// The member that stands for every wall. It has no inverse mass, so nothing moves it.
pub const WALLS: usize = 0;

/// Parts with more contacts than this are projected by relaxation: the direct method is cubic.
const DIRECT_LIMIT: usize = 160;

/// The most relaxation sweeps in one projection.
const SWEEP_LIMIT: usize = 20_000;

/// A body, as the law sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    /// Its velocity.
    pub velocity: DVec2,
    /// One over its mass.
    pub inverse_mass: f64,
}

impl Member {
    /// A body of this mass.
    #[inline(always)]
    pub fn new(velocity: DVec2, mass: f64) -> Self {
        Self { velocity, inverse_mass: mass.recip() }
    }
}

/// Two members that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The member that `normal` points away from.
    pub a: usize,
    /// The member that `normal` points at.
    pub b: usize,
    /// A unit vector.
    pub normal: DVec2,
    /// The least speed at which the two may part. Negative lets a gap close.
    pub least_speed: f64,
    /// A shortfall in that speed that is too small to matter.
    pub noise: f64,
    /// The total push so far.
    pub impulse: f64,
}

impl Contact {
    /// A closed contact that has not pushed yet.
    pub fn new(a: usize, b: usize, normal: DVec2, noise: f64) -> Self {
        Self { a, b, normal, least_speed: 0.0, noise, impulse: 0.0 }
    }

    /// How much too fast it closes between these two; negative if it opens.
    #[inline(always)]
    fn approach(&self, [a, b]: [Member; 2]) -> f64 {
        self.least_speed + (a.velocity - b.velocity).dot(self.normal)
    }

    /// Pushes the two apart.
    #[inline(always)]
    fn push(&mut self, [a, b]: [Member; 2], impulse: f64) -> [Member; 2] {
        self.impulse += impulse;
        [(a, -impulse), (b, impulse)].map(|(member, impulse)| Member {
            velocity: member.velocity + self.normal * (impulse * member.inverse_mass),
            ..member
        })
    }

    /// The textbook impact of one pair, which is left alone if it is parting.
    #[inline(always)]
    pub fn bounce(&mut self, pair: [Member; 2], restitution: f64) -> [Member; 2] {
        let speed = self.approach(pair).max(0.0);
        self.push(pair, (1.0 + restitution) * speed / (pair[0].inverse_mass + pair[1].inverse_mass))
    }
}

/// Bodies and walls joined by contact.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// [`WALLS`], then the bodies.
    pub members: Vec<Member>,
    /// Who touches whom.
    pub contacts: Vec<Contact>,
}

/// A connected piece of a group, as a group of its own.
#[derive(Default)]
struct Part {
    /// The piece.
    group: Group,
    /// For each of its members after [`WALLS`], the index in the whole.
    members: Vec<usize>,
    /// For each of its contacts, the index in the whole.
    contacts: Vec<usize>,
}

impl Default for Group {
    fn default() -> Self {
        Self { members: vec![Member::default()], contacts: Vec::new() }
    }
}

impl Group {
    /// Empties the group, keeping its memory.
    pub fn clear(&mut self) {
        self.members.truncate(WALLS + 1);
        self.contacts.clear();
    }

    /// Adds a body and returns its index.
    pub fn add(&mut self, velocity: DVec2, mass: f64) -> usize {
        self.members.push(Member::new(velocity, mass));
        self.members.len() - 1
    }

    /// The members that are bodies.
    pub fn bodies(&self) -> &[Member] {
        &self.members[WALLS + 1..]
    }

    /// The bodies' kinetic energy.
    pub fn energy(&self) -> f64 {
        self.bodies()
            .iter()
            .map(|body| 0.5 * body.velocity.length_squared() / body.inverse_mass)
            .sum()
    }

    /// How much too fast a contact closes; negative if it opens.
    #[inline]
    pub fn approach(&self, contact: usize) -> f64 {
        let contact = &self.contacts[contact];
        contact.approach([self.members[contact.a], self.members[contact.b]])
    }

    /// Whether a contact closes by more than its noise.
    #[inline]
    pub fn approaches(&self, contact: usize) -> bool {
        self.approach(contact) > self.contacts[contact].noise
    }

    /// The change in a contact's speed for a unit impulse on it.
    #[inline]
    pub(super) fn mobility(&self, contact: usize) -> f64 {
        let Contact { a, b, .. } = self.contacts[contact];
        self.members[a].inverse_mass + self.members[b].inverse_mass
    }

    /// Pushes the two sides of a contact apart.
    #[inline]
    pub fn push(&mut self, contact: usize, impulse: f64) {
        self.act_on(contact, |contact, pair| contact.push(pair, impulse));
    }

    /// The textbook impact at one contact.
    #[inline]
    pub fn bounce(&mut self, contact: usize, restitution: f64) {
        self.act_on(contact, |contact, pair| contact.bounce(pair, restitution));
    }

    #[inline(always)]
    fn act_on(&mut self, contact: usize, act: impl Fn(&mut Contact, [Member; 2]) -> [Member; 2]) {
        let contact = &mut self.contacts[contact];
        let [a, b] = act(contact, [self.members[contact.a], self.members[contact.b]]);
        (self.members[contact.a].velocity, self.members[contact.b].velocity) =
            (a.velocity, b.velocity);
    }

    /// Moves to the nearest velocities, in kinetic energy, at which no contact approaches.
    /// Returns the energy that this takes.
    pub fn project(&mut self) -> f64 {
        let before = self.energy();
        self.project_past(&Vec::from_iter(0..self.contacts.len()), 0.0);
        before - self.energy()
    }

    /// Projects for the `chosen` contacts only, and goes on by `overshoot` times as far.
    pub(super) fn project_past(&mut self, chosen: &[usize], overshoot: f64) {
        if let [contact] = *chosen {
            return self.bounce(contact, overshoot);
        }
        for mut part in self.parts(chosen) {
            part.group.contacts.iter_mut().for_each(|contact| contact.impulse = 0.0);
            match part.contacts.len() {
                1 => part.group.bounce(0, 0.0),
                ..=DIRECT_LIMIT => part.group.project_directly(),
                _ => _ = part.group.relax(SWEEP_LIMIT),
            }
            for (&index, projected) in part.members.iter().zip(part.group.bodies()) {
                let velocity = &mut self.members[index].velocity;
                *velocity = projected.velocity + (projected.velocity - *velocity) * overshoot;
            }
            for (&index, contact) in part.contacts.iter().zip(&part.group.contacts) {
                self.contacts[index].impulse += contact.impulse * (1.0 + overshoot);
            }
        }
    }

    /// Moves the velocities and impulses `share` of the way to those of `other`.
    pub(super) fn blend(&mut self, other: &Self, share: f64) {
        for (member, other) in self.members.iter_mut().zip(&other.members) {
            member.velocity = member.velocity.lerp(other.velocity, share);
        }
        for (contact, other) in self.contacts.iter_mut().zip(&other.contacts) {
            contact.impulse += (other.impulse - contact.impulse) * share;
        }
    }

    /// Splits the `chosen` contacts into pieces that share no body. Walls join nothing.
    fn parts(&self, chosen: &[usize]) -> Vec<Part> {
        let mut sets = DisjointSet::with_len(self.members.len());
        for &index in chosen {
            let Contact { a, b, .. } = self.contacts[index];
            if a != WALLS && b != WALLS {
                sets.join(a, b);
            }
        }
        let mut parts = Vec::new();
        let mut part_of_set = vec![None; self.members.len()];
        let mut place_in_part = vec![WALLS; self.members.len()];
        for &index in chosen {
            let contact = self.contacts[index];
            let set = sets.root_of(contact.a.max(contact.b));
            let part = *part_of_set[set].get_or_insert_with(|| {
                parts.push(Part::default());
                parts.len() - 1
            });
            let part = &mut parts[part];
            let [a, b] = [contact.a, contact.b].map(|member| {
                if member != WALLS && place_in_part[member] == WALLS {
                    place_in_part[member] = part.group.members.len();
                    part.group.members.push(self.members[member]);
                    part.members.push(member);
                }
                place_in_part[member]
            });
            part.group.contacts.push(Contact { a, b, ..contact });
            part.contacts.push(index);
        }
        parts
    }
}
