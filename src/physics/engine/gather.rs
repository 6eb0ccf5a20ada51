//! Finds the group at an instant of contact: everything joined by touch to the pair that met.

use bevy::math::DVec2;

use super::{Engine, Mover, Party};
use crate::physics::{
    flight::{Flight, speed_noise},
    law::{Contact, Group, WALLS},
    search::Circle,
};

/// Things touch when their gap is within this share of their radii.
pub(super) const CONTACT: f64 = 1e-9;

/// Neighbours are looked for within this many radii, which covers every tolerance of contact.
pub(super) const AROUND: f64 = 1.02;

/// A bond whose gap is over this share of the radii is about to be dropped, and joins nothing.
const PARTED: f64 = 0.005;

/// How two things lie and move at one instant.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    pub gap: f64,
    /// Points from the other party to the body.
    pub normal: DVec2,
    /// The smaller of the radii.
    pub radius: f64,
    /// The distance at which they touch.
    distance: f64,
    body: Flight,
    other: Flight,
}

impl Separation {
    /// Far from the origin, or very fast, round-off outgrows the tolerance and is added to it.
    #[inline]
    pub fn touches(&self, tolerance: f64) -> bool {
        let speeds = (self.body.velocity.abs() + self.other.velocity.abs()).element_sum();
        let round_off = 8.0
            * f64::EPSILON
            * (self.body.position.abs().max(self.other.position.abs()).max_element()
                + speeds / 30.0);
        self.gap <= tolerance * self.distance + round_off
    }

    pub fn approach(&self) -> f64 {
        (self.other.velocity - self.body.velocity).dot(self.normal)
    }

    /// How fast one passes the other.
    pub fn speed(&self) -> f64 {
        self.other.velocity.distance(self.body.velocity)
    }

    /// The acceleration with which free fall closes the gap.
    pub fn pressing(&self) -> f64 {
        (self.other.acceleration - self.body.acceleration).dot(self.normal)
    }

    /// Half of what prediction ignores, so that what the law leaves alone is not met again.
    pub fn noise(&self) -> f64 {
        0.5 * speed_noise(self.distance, self.body.velocity, self.other.velocity)
    }
}

/// How far a gathering may spread.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// The most bodies it may take from piles, or from among those that are rattling.
    pub costly_bodies: usize,
    pub tolerance: f64,
}

/// The group at the present instant. Its buffers are kept from one impact to the next.
#[derive(Default)]
pub(super) struct Gathering {
    pub group: Group,
    /// The slot of each of the group's bodies.
    pub slots: Vec<u32>,
    /// The two sides of each of the group's contacts.
    pub links: Vec<(u32, Party)>,
    /// How many of the bodies count against [`Spread::costly_bodies`].
    pub costly_bodies: usize,
    /// What one body touches: its id, itself, and the normal and noise of the contact.
    touching: Vec<(u64, Party, DVec2, f64)>,
}

impl Engine {
    #[inline(always)]
    pub(super) fn separation(&self, slot: u32, party: Party) -> Separation {
        self.separation_at(slot, party, self.step.now)
    }

    #[inline(always)]
    pub(super) fn separation_at(&self, slot: u32, party: Party, time: f64) -> Separation {
        let flight = |slot| self.mover(slot).flight_at(time, self.laws.gravity);
        let (body, radius) = (flight(slot), self.mover(slot).radius);
        match party {
            Party::Wall(wall) => {
                let (away, normal) = self.walls.distance(wall, body.position);
                let other = Flight::default();
                Separation { gap: away - radius, normal, radius, distance: radius, body, other }
            }
            Party::Body(other) => {
                let other_radius = self.mover(other).radius;
                let (other, distance) = (flight(other), radius + other_radius);
                let (normal, away) = (body.position - other.position).normalize_and_length();
                let radius = radius.min(other_radius);
                Separation { gap: away - distance, normal, radius, distance, body, other }
            }
        }
    }

    /// Gathers breadth first from the pair that met, taking each body's contacts in order of id.
    pub(super) fn gather(&mut self, slot: u32, party: Party, spread: Spread, into: &mut Gathering) {
        into.group.clear();
        into.slots.clear();
        into.links.clear();
        into.costly_bodies = 0;
        let (first, met) = match party {
            Party::Body(other) if self.id(party) < self.tag(slot).id => (other, Party::Body(slot)),
            _ => (slot, party),
        };
        for slot in met.slots_with(first) {
            self.seat(slot, into);
        }

        let mut place = 0;
        while let Some(&slot) = into.slots.get(place) {
            place += 1;
            self.find_touching(slot, (slot == first).then_some(met), spread, into);
            for index in 0..into.touching.len() {
                let (_, party, normal, noise) = into.touching[index];
                let other = match party.slot() {
                    None => WALLS,
                    Some(other) if self.tag(other).seat != 0 => self.tag(other).seat as usize,
                    Some(other) if self.is_left_out(other, spread, into.costly_bodies) => continue,
                    Some(other) => self.seat(other, into),
                };
                into.group.contacts.push(Contact::new(other, place, normal, noise));
                into.links.push((slot, party));
            }
        }
        for &slot in &into.slots {
            self.tags[slot as usize].seat = 0;
        }
    }

    fn is_costly(&self, slot: u32) -> bool {
        self.mover(slot).piled || self.is_rattling(slot)
    }

    fn is_left_out(&self, slot: u32, spread: Spread, costly_bodies: usize) -> bool {
        costly_bodies >= spread.costly_bodies && self.is_costly(slot) && self.tag(slot).seat == 0
    }

    fn seat(&mut self, slot: u32, into: &mut Gathering) -> usize {
        let seat = into.group.add(self.flight(slot).velocity, self.tag(slot).mass);
        into.slots.push(slot);
        into.costly_bodies += usize::from(self.is_costly(slot));
        self.tags[slot as usize].seat = seat as u32;
        seat
    }

    /// Lists what a seated body touches, but for the bodies seated before it. `met` counts as
    /// touching whatever round-off says.
    fn find_touching(
        &mut self,
        slot: u32,
        met: Option<Party>,
        spread: Spread,
        into: &mut Gathering,
    ) {
        let Mover { radius, by_wall, .. } = *self.mover(slot);
        let around = Circle { centre: self.flight(slot).position, radius: AROUND * radius };
        let seated = 1..=self.tag(slot).seat;
        self.near_bodies.clear();
        self.leashes.grid.overlapping(around, &mut self.near_bodies);
        self.near_walls.clear();
        if by_wall {
            self.walls.near(around, &mut self.near_walls);
        }

        into.touching.clear();
        let mut consider = |party: Party| {
            let separation = self.separation(slot, party);
            if Some(party) == met
                || separation.touches(spread.tolerance)
                || (separation.touches(PARTED) && self.is_bonded(slot, party))
            {
                into.touching.push((self.id(party), party, separation.normal, separation.noise()));
            }
        };
        for &other in &self.near_bodies {
            let party = Party::Body(other);
            if !self.is_left_out(other, spread, into.costly_bodies)
                && Some(party) != met
                && !seated.contains(&self.tag(other).seat)
            {
                consider(party);
            }
        }
        self.near_walls
            .iter()
            .map(|&wall| Party::Wall(wall))
            .filter(|&wall| Some(wall) != met)
            .for_each(&mut consider);
        met.into_iter().for_each(consider);
        into.touching.sort_unstable_by_key(|&(id, ..)| id);
    }
}
