//! Carries bodies through a tick, from one exact instant of contact to the next.
//!
//! Between ticks the owner [puts](Engine::put) each body that is new or changed, and
//! [takes out](Engine::keep_only) those that are gone. A tick then goes: [`Engine::begin`],
//! [`Engine::resolve`] until it is done, and [`Engine::land`] for each body unless it was skipped.
//!
//! Besides the bodies, the only state that outlives a tick is its [`Memory`] of sustained contacts.
//! Everything else is a cache. Ties are broken by id and never by slot, so the order in which bodies
//! are put changes no bit of the result.

mod agenda;
mod gather;
mod impact;
mod leashes;
mod mover;
mod pairs;
mod predict;
mod report;
mod roster;
mod sustain;
mod volley;

use agenda::{Agenda, Event, Kind};
use bevy::math::DVec2;
use gather::Gathering;
use leashes::Leashes;
pub use mover::Body;
use mover::{Mover, Party, Tag};
use pairs::Pairs;
pub use report::{Impact, Knock, Meal, Participant, Report, Touch};
pub use sustain::Memory;
use sustain::Sustained;
use volley::Volley;

use super::{TICK, flight::Flight, law::Method, walls::Walls};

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
    /// By slot.
    movers: Vec<Mover>,
    tags: Vec<Tag>,
    vacant: Vec<u32>,
    leashes: Leashes,
    pairs: Pairs,
    volley: Volley,
    sustained: Sustained,
    step: Step,
    agenda: Agenda,
    /// Kept for its buffers, and lent out for each impact.
    gathering: Option<Box<Gathering>>,
    /// Nothing moved in the last tick and nothing has changed since, so this one can be skipped.
    dormant: bool,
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
            self.leashes.cut_all();
            self.wake();
        }
    }

    /// Replaces the laws. Call it between ticks.
    pub fn set_laws(&mut self, laws: Laws) {
        if laws != self.laws {
            self.laws = laws;
            self.leashes.cut_all();
            self.wake();
        }
    }

    /// Starts a tick, and finds its first contacts.
    pub fn begin(&mut self) {
        (self.step, self.hardest_knock) = (Step::default(), None);
        if !self.dormant {
            self.wind_leashes();
            self.open_step();
        }
    }

    /// Works through about `effort` events, and returns whether the tick is done. How a tick is
    /// cut up makes no difference to its result.
    pub fn resolve(&mut self, mut effort: usize, referee: Referee) -> bool {
        let mut volley = std::mem::take(&mut self.volley);
        while self.step.open && effort > 0 {
            let spent = if let Some(event) = self.next_event() {
                self.volley(&mut volley, event, referee)
                    .unwrap_or_else(|| self.handle(event, referee))
            } else {
                self.close_step();
                self.movers.len() / 16
            };
            effort = effort.saturating_sub(spent.max(1));
        }
        self.volley = volley;
        !self.step.open
    }

    /// Returns roughly how much work the event was.
    fn handle(&mut self, event: Event, referee: Referee) -> usize {
        let Event { time, slot, kind, .. } = event;
        self.step.now = time;
        match kind {
            Kind::Leash => self.predict_for(&[slot]),
            Kind::Touch(other) => return self.touch(slot, other, referee),
            Kind::Meeting(party) => return self.meet(slot, party, referee),
        }
        1
    }

    fn open_step(&mut self) {
        self.step = Step { open: true, end: TICK, ..self.step };
        self.support_bodies();
        self.step.horizon = self.step.end;
        self.predict_all();
    }

    fn close_step(&mut self) {
        let (end, gravity) = (self.step.end, self.laws.gravity);
        self.step.now = end;
        // Otherwise `land` does it, and a pass over every body is saved.
        if end < TICK || !self.sustained.is_empty() {
            self.movers.iter_mut().for_each(|mover| mover.advance(end, gravity));
        }
        let asleep = self.settle_bodies();
        if end < TICK {
            self.open_step();
        } else {
            self.step.open = false;
            let mut present = self.movers.iter().zip(&self.tags).filter(|(_, tag)| tag.present);
            self.dormant =
                asleep && present.all(|(mover, tag)| mover.lies_still(gravity) && !tag.hungry);
        }
    }

    /// The hardest knock of the last tick.
    pub fn hardest_knock(&self) -> Option<Knock> {
        self.hardest_knock
    }

    /// Whether the last tick was skipped, because all was at rest.
    pub fn skipped_tick(&self) -> bool {
        self.step.now == 0.0
    }

    #[inline]
    fn mover(&self, slot: u32) -> &Mover {
        &self.movers[slot as usize]
    }

    #[inline]
    fn tag(&self, slot: u32) -> &Tag {
        &self.tags[slot as usize]
    }

    #[inline]
    fn flight(&self, slot: u32) -> Flight {
        self.mover(slot).flight_at(self.step.now, self.laws.gravity)
    }

    #[inline]
    fn id(&self, party: Party) -> u64 {
        match party {
            Party::Body(slot) => self.tag(slot).id,
            Party::Wall(index) => self.walls.id(index),
        }
    }
}
