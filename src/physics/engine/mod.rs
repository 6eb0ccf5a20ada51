//! Carries bodies through a tick, from one exact instant of contact to the next.
//!
//! A tick goes: [`Engine::begin`], [`Engine::put`] for each body, [`Engine::predict`], then
//! [`Engine::resolve`] until it is done. The only state that outlives a tick is its
//! [`Memory`] of sustained contacts; everything else is a cache. Ties are broken by id and never by slot, so the
//! order in which bodies are put changes no bit of the result.

mod gather;
mod impact;
mod mover;
mod predict;
mod report;
mod sustain;

use std::collections::BinaryHeap;

use bevy::math::DVec2;
use gather::Gathering;
pub use mover::Body;
use mover::{Mover, Party};
use predict::Event;
pub use report::{Impact, Knock, Meal, Participant, Report, Touch};
pub use sustain::Memory;
use sustain::Sustained;

use super::{
    TICK,
    flight::Flight,
    law::Method,
    search::{Circle, Grid, Leash},
    walls::Walls,
};

/// The physical laws of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Laws {
    /// The acceleration of every free body.
    pub gravity: DVec2,
    /// The share of its approach speed with which a pair parts, from 0 to 1.
    pub restitution: f64,
    /// How a group is resolved.
    pub method: Method,
}

/// Decides which of the hungry bodies that touch at one instant eat which. Each answer is the
/// slots of a predator and its prey.
pub type Referee<'a> = &'a dyn Fn(&[Touch]) -> Vec<[u32; 2]>;

/// The bodies of one world, in flight.
#[derive(Default)]
pub struct Engine {
    /// Impacts so far, one for each group.
    pub impacts: u64,
    /// Whether to report every impact and rest. Meals and disputes are always reported.
    pub reports_everything: bool,
    /// What has happened, in order, since the owner last emptied this.
    pub reports: Vec<Report>,

    hardest_knock: Option<Knock>,
    laws: Laws,
    walls: Walls,
    movers: Vec<Mover>,
    vacant: Vec<u32>,
    /// How many bodies were put this tick, and the mark that they carry.
    roll_call: (usize, bool),
    /// Each body's leash, by slot.
    leashes: Grid,
    sustained: Sustained,
    step: Step,
    events: BinaryHeap<Event>,
    /// Kept for its buffers, and lent out for each impact.
    gathering: Option<Box<Gathering>>,
    /// Nothing moved in the last tick and nothing has changed since, so this one can be skipped.
    dormant: bool,
    /// The bodies that start a step near a wall or on a short leash, and those near each other.
    busy: Vec<(u32, Leash)>,
    pairs: Vec<[u32; 2]>,
    near_bodies: Vec<u32>,
    near_walls: Vec<u32>,
}

/// A stretch of a tick, in seconds from the tick's start. It is the whole tick unless some
/// contact is sustained and awake.
#[derive(Clone, Copy, Default)]
struct Step {
    open: bool,
    now: f64,
    /// Can be brought forward, by an impact that disturbs a sustained contact.
    end: f64,
    /// How far predictions look: the end as first planned.
    horizon: f64,
}

impl Engine {
    /// The walls as last set.
    pub fn walls(&self) -> &Walls {
        &self.walls
    }

    /// Replaces the walls. Call it between ticks.
    pub fn set_walls(&mut self, walls: Walls) {
        if walls != self.walls {
            self.walls = walls;
            self.wake();
        }
    }

    /// Starts a tick.
    pub fn begin(&mut self, laws: Laws) {
        if laws != self.laws {
            self.laws = laws;
            self.wake();
        }
        self.roll_call = (0, !self.roll_call.1);
        self.step = Step::default();
        self.hardest_knock = None;
    }

    /// Enters a body for this tick and returns its slot. Pass the slot it had last tick, or any
    /// number for a new body. A body that is not put is gone.
    #[inline]
    pub fn put(&mut self, slot: u32, body: Body) -> u32 {
        let known = self.movers.get(slot as usize).is_some_and(|mover| mover.is(body.id));
        let slot = if known { slot } else { self.vacant_slot() };
        let mover = &mut self.movers[slot as usize];
        self.dormant = self.dormant && mover.body == body;
        mover.enter(body, self.roll_call.1);
        self.roll_call.0 += 1;
        slot
    }

    fn vacant_slot(&mut self) -> u32 {
        self.dormant = false;
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.movers.push(Mover::default());
            self.sustained.grow_to(self.movers.len());
            self.movers.len() as u32 - 1
        });
        self.movers[slot as usize] = Mover::default();
        slot
    }

    fn vacate(&mut self, slot: u32) {
        self.dormant = false;
        self.movers[slot as usize].leave();
        self.leashes.remove(slot);
        self.vacant.push(slot);
    }

    /// Finds the first contacts of the tick, once every body is put.
    pub fn predict(&mut self) {
        if self.roll_call.0 + self.vacant.len() != self.movers.len() {
            for slot in 0..self.movers.len() {
                if self.movers[slot].missed(self.roll_call.1) {
                    self.vacate(slot as u32);
                }
            }
        }
        if !self.dormant {
            self.open_step();
        }
    }

    /// Works through about `effort` events, and returns whether the tick is done. How a tick is
    /// cut up makes no difference to its result.
    pub fn resolve(&mut self, mut effort: usize, referee: Referee) -> bool {
        while self.step.open {
            if effort == 0 {
                return false;
            }
            let spent = match self.events.pop().filter(|event| event.time <= self.step.end) {
                Some(event) => self.handle(event, referee),
                None => {
                    self.close_step();
                    self.movers.len() / 16
                }
            };
            effort = effort.saturating_sub(spent.max(1));
        }
        true
    }

    fn open_step(&mut self) {
        self.step = Step { open: true, end: TICK, ..self.step };
        self.support_bodies();
        self.step.horizon = self.step.end;
        self.predict_all();
    }

    fn close_step(&mut self) {
        let (end, gravity) = (self.step.end, self.laws.gravity);
        self.events.clear();
        self.step.now = end;
        // Free bodies need not be moved to the end of a tick until somebody asks for them.
        if end < TICK || !self.sustained.is_empty() {
            self.movers.iter_mut().for_each(|mover| mover.advance(end, gravity));
        }
        let asleep = self.settle_bodies();
        if end < TICK {
            self.open_step();
        } else {
            self.step.open = false;
            self.dormant = asleep && self.movers.iter().all(|mover| mover.lies_still(gravity));
        }
    }

    /// The hardest knock of the last tick.
    pub fn hardest_knock(&self) -> Option<Knock> {
        self.hardest_knock
    }

    /// Whether the last tick was skipped, or the next will be, because all is at rest.
    pub fn is_dormant(&self) -> bool {
        self.dormant
    }

    /// Where the tick left a body, and how fast.
    #[inline]
    pub fn flight(&self, slot: u32) -> Flight {
        self.mover(slot).flight_at(self.step.now, self.laws.gravity)
    }

    /// Adds a body after a tick, so that [`Self::clearance`] sees it, and returns its slot.
    pub fn admit(&mut self, body: Body) -> u32 {
        let slot = self.put(u32::MAX, body);
        self.movers[slot as usize].since = self.step.now;
        self.leashes.insert(slot, Circle { centre: body.position, radius: body.radius });
        slot
    }

    /// After a tick: the gap between `circle` and the nearest wall or body other than the one in
    /// `except`, or `most` if that is less.
    pub fn clearance(&self, circle: Circle, most: f64, except: Option<u32>) -> f64 {
        let around = Circle { radius: circle.radius + most, ..circle };
        let (mut bodies, mut walls) = (Vec::new(), Vec::new());
        self.leashes.overlapping(around, &mut bodies);
        self.walls.near(around, &mut walls);
        let to_bodies = bodies.into_iter().filter(|&slot| Some(slot) != except).map(|slot| {
            circle
                .gap(Circle { centre: self.flight(slot).position, radius: self.body(slot).radius })
        });
        let to_walls = walls
            .into_iter()
            .map(|wall| self.walls.distance(wall, circle.centre).0 - circle.radius);
        to_bodies.chain(to_walls).fold(most, f64::min)
    }

    #[inline]
    fn mover(&self, slot: u32) -> &Mover {
        &self.movers[slot as usize]
    }

    #[inline]
    fn body(&self, slot: u32) -> &Body {
        &self.mover(slot).body
    }

    #[inline]
    fn id(&self, party: Party) -> u64 {
        match party {
            Party::Body(slot) => self.body(slot).id,
            Party::Wall(index) => self.walls.id(index),
        }
    }
}
