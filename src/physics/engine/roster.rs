//! How bodies enter and leave the engine between ticks, and what can be asked of them there.

use bevy::math::DVec2;

use super::{Body, Engine, Mover, Tag};
use crate::physics::search::{Circle, make_room};

impl Engine {
    /// The body in a slot, as of the last tick or its last impact.
    #[inline]
    pub fn body(&self, slot: u32) -> Body {
        let (Mover { position, velocity, radius, .. }, Tag { id, mass, hungry, .. }) =
            (*self.mover(slot), *self.tag(slot));
        Body { id, position, velocity, radius, mass, hungry }
    }

    /// How many bodies there are.
    pub fn count(&self) -> usize {
        self.movers.len() - self.vacant.len()
    }

    /// Makes room for this many bodies in all, which is quicker than growing as they are put.
    pub fn make_room(&mut self, count: usize) {
        make_room(&mut self.movers, count);
        make_room(&mut self.tags, count);
        self.sustained.make_room(count);
        self.leashes.make_room(count);
    }

    /// Between ticks, adds a body or takes in a change to one, and returns its slot. Pass the slot
    /// that it has, or any number for a new body.
    #[inline]
    pub fn put(&mut self, slot: u32, body: Body) -> u32 {
        let known = self.tags.get(slot as usize).is_some_and(|tag| tag.is(body.id));
        let slot = if known { slot } else { self.vacant_slot() };
        self.dormant = self.dormant && self.body(slot) == body;
        let (mover, tag) = (&mut self.movers[slot as usize], &mut self.tags[slot as usize]);
        // A hungry body is expected to steer, and is checked against its leash in every step.
        if !(tag.hungry && body.hungry) {
            self.leashes.cut(slot);
        }
        (mover.position, mover.velocity, mover.radius) =
            (body.position, body.velocity, body.radius);
        (tag.id, tag.mass, tag.hungry) = (body.id, body.mass, body.hungry);
        slot
    }

    /// Between ticks, takes out every body but those in `slots`.
    pub fn keep_only(&mut self, slots: impl Iterator<Item = u32>) {
        let mut gone = Vec::from_iter(self.tags.iter().map(|tag| tag.present));
        slots.for_each(|slot| gone[slot as usize] = false);
        (0..).zip(gone).filter(|&(_, gone)| gone).for_each(|(slot, _)| self.vacate(slot));
    }

    fn vacant_slot(&mut self) -> u32 {
        self.dormant = false;
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.make_room(self.movers.len() + 1);
            self.movers.push(Mover::default());
            self.tags.push(Tag::default());
            self.sustained.add_slot();
            self.leashes.add_slot();
            self.movers.len() as u32 - 1
        });
        let mover = &mut self.movers[slot as usize];
        *mover = Mover { version: mover.version, ..Mover::default() };
        self.tags[slot as usize] = Tag { present: true, ..Tag::default() };
        slot
    }

    pub(super) fn vacate(&mut self, slot: u32) {
        self.dormant = false;
        let mover = &mut self.movers[slot as usize];
        mover.version = mover.version.wrapping_add(1);
        self.tags[slot as usize].present = false;
        self.leashes.remove(slot);
        self.vacant.push(slot);
    }

    /// Brings a body to the end of the tick, and returns its position and velocity. Call it once
    /// for each body after every tick that was not skipped.
    #[inline]
    pub fn land(&mut self, slot: u32) -> [DVec2; 2] {
        let mover = &mut self.movers[slot as usize];
        mover.land(self.laws.gravity);
        [mover.position, mover.velocity]
    }

    /// Adds a body after a tick, so that [`Self::clearance`] sees it, and returns its slot.
    pub fn admit(&mut self, body: Body) -> u32 {
        let slot = self.put(u32::MAX, body);
        self.leashes.grid.insert(slot, body.circle());
        slot
    }

    /// After a tick: the gap between `circle` and the nearest wall or body other than the one in
    /// `except`, or `most` if that is less.
    pub fn clearance(&self, circle: Circle, most: f64, except: Option<u32>) -> f64 {
        let around = Circle { radius: circle.radius + most, ..circle };
        let (mut bodies, mut walls) = (Vec::new(), Vec::new());
        self.leashes.grid.overlapping(around, &mut bodies);
        self.walls.near(around, &mut walls);
        let to_bodies = bodies
            .into_iter()
            .filter(|&slot| Some(slot) != except)
            .map(|slot| circle.gap(self.body(slot).circle()));
        let to_walls = walls
            .into_iter()
            .map(|wall| self.walls.distance(wall, circle.centre).0 - circle.radius);
        to_bodies.chain(to_walls).fold(most, f64::min)
    }
}
