//! Sustained contact: the regime for bodies that rest or slide on one another.
//!
//! This file decides when a contact enters and leaves it; `substep` moves the bodies in it.

mod bonds;
mod islands;
mod memory;
mod substep;

use bevy::math::DVec2;

use bonds::{Bond, Bonds};
pub use memory::Memory;

use super::{Engine, Party, Report};
use crate::physics::{TICK, search::make_room};

/// A falling body rests when its next hop would be lower than this share of its radius.
const LAST_HOP: f64 = 1e-9;
/// The same for a touch in a pile, in any direction.
const PILE_HOP: f64 = 0.01;
/// How far a sustained contact may close or open in a substep, as a share of the radius.
const GIVE: f64 = 0.004;
/// The share of that which is left to a contact that is already pressed in.
const LEAST_GIVE: f64 = 0.1;
/// A body rattles once its hits in one tick have taken its speed down by about e to this power.
const RATTLE: f64 = 4.0;
/// The loss per hit that even perfectly elastic bodies are charged with toward rattling.
const LEAST_LOSS: f64 = 1e-3;
/// Hits on piles that get a whole group in each substep. Further ones are passed on pair by pair.
const PILE_HITS: u32 = 1;

/// What the engine notes about a body in sustained contact.
#[derive(Clone, Copy, Default)]
struct Hold {
    /// The time up to which it has had its gravity.
    kicked_until: f64,
    /// Its acceleration under gravity and its bonds together.
    drive: DVec2,
    /// It lost a bond that bore a load, so its island must wake.
    stirred: bool,
}

#[derive(Default)]
pub(super) struct Sustained {
    bonds: Bonds,
    holds: Vec<Hold>,
    /// Its buffers are kept through a tick, and given back after it.
    island: islands::Island,
    /// Substeps in this tick, once that is needed.
    substeps: Option<f64>,
    pub pile_hits_left: u32,
}

impl Sustained {
    pub fn make_room(&mut self, count: usize) {
        make_room(&mut self.holds, count);
    }

    pub fn add_slot(&mut self) {
        self.holds.push(Hold::default());
    }

    pub fn is_empty(&self) -> bool {
        self.bonds.is_empty()
    }
}

impl Engine {
    /// Wakes every resting body. Call it after changing the world from outside.
    pub fn wake(&mut self) {
        self.dormant = false;
        self.sustained.bonds.stir();
    }

    /// Short enough that gravity moves the smallest body by only half of its give.
    fn substep(&mut self) -> f64 {
        TICK / *self.sustained.substeps.get_or_insert_with(|| {
            let present = self.movers.iter().zip(&self.tags).filter(|(_, tag)| tag.present);
            let radius = present.map(|(mover, _)| mover.radius).fold(f64::INFINITY, f64::min);
            (TICK * (self.laws.gravity.length() / (0.5 * GIVE * radius)).sqrt())
                .ceil()
                .clamp(4.0, 64.0)
        })
    }

    /// Ends this step at the next substep's boundary.
    fn cut_step_short(&mut self) {
        let substep = self.substep();
        let boundary = ((self.step.now / substep + 1e-6).floor() + 1.0) * substep;
        if boundary < self.step.end - 1e-6 * substep {
            self.step.end = boundary;
        }
    }

    /// The fastest approach that a sustained contact takes without an impact.
    fn soft_speed(&mut self, radius: f64) -> f64 {
        GIVE * radius / self.substep()
    }

    fn key(&self, slot: u32, party: Party) -> [u64; 2] {
        let (a, b) = (self.tag(slot).id, self.id(party));
        [a.min(b), a.max(b)]
    }

    #[inline]
    pub(super) fn is_bonded(&self, slot: u32, party: Party) -> bool {
        self.mover(slot).is_held()
            && party.slot().is_none_or(|other| self.mover(other).is_held())
            && self.sustained.bonds.contains(self.key(slot, party))
    }

    /// Whether a meeting at `time` is one that an existing bond takes up.
    #[inline]
    pub(super) fn is_cushioned(&mut self, slot: u32, party: Party, time: f64) -> bool {
        self.is_bonded(slot, party) && {
            let separation = self.separation_at(slot, party, time);
            // Otherwise a stream of hits from above would drive the pair ever deeper.
            let give_left =
                (1.0 + separation.gap / (1.5 * GIVE * separation.radius)).clamp(LEAST_GIVE, 1.0);
            separation.approach() <= give_left * self.soft_speed(separation.radius)
        }
    }

    /// Whether a body is being hit so often that it is on its way to inelastic collapse.
    #[inline]
    pub(super) fn is_rattling(&self, slot: u32) -> bool {
        f64::from(self.mover(slot).tally.body_hits) * (1.0 - self.laws.restitution + LEAST_LOSS)
            >= RATTLE
    }

    /// Whether the bounce of a pair that meets now would be too small to matter.
    pub(super) fn is_negligible(&mut self, slot: u32, party: Party) -> bool {
        let separation = self.separation(slot, party);
        let (speed, radius) = (separation.approach(), separation.radius);
        if speed <= separation.noise()
            || speed * speed <= 2.0 * separation.pressing() * LAST_HOP * radius
        {
            return true;
        }
        let slots = || party.slots_with(slot);
        let rattling = slots().any(|slot| self.is_rattling(slot));
        let piled = slots().any(|slot| self.mover(slot).piled);
        let held = slots().all(|slot| self.mover(slot).is_held());
        if !(rattling || piled || held) || speed > self.soft_speed(radius) {
            return false;
        }
        // Held bodies speed up in kicks, so for them a bounce of one kick is as small as they come.
        let drive = |slot: u32| self.sustained.holds[slot as usize].drive;
        let driven = (party.slot().map_or(DVec2::ZERO, drive) - drive(slot)).dot(separation.normal);
        rattling
            || (piled && speed * speed <= 2.0 * self.laws.gravity.length() * PILE_HOP * radius)
            || (held && speed <= driven * self.substep())
    }

    /// Stops a pair's approach and makes its contact sustained.
    pub(super) fn come_to_rest(&mut self, slot: u32, party: Party) {
        let (slot, party) = match party {
            Party::Body(other) if self.id(party) > self.tag(slot).id => (other, Party::Body(slot)),
            _ => (slot, party),
        };
        let (now, key) = (self.step.now, self.key(slot, party));
        let separation = self.separation(slot, party);
        let sides = [Some((slot, 1.0)), party.slot().map(|other| (other, -1.0))];
        let mobility: f64 =
            sides.iter().flatten().map(|&(slot, _)| self.tag(slot).mass.recip()).sum();
        let push = separation.normal * (separation.approach().max(0.0) / mobility);

        let fresh = self.sustained.bonds.insert(Bond::new(key, slot, party));
        if fresh && self.reports_everything {
            self.reports.push(Report::Rest(now, [self.tag(slot).id, self.id(party)]));
        }
        for (slot, side) in sides.into_iter().flatten() {
            let mover = &mut self.movers[slot as usize];
            if !mover.is_held() {
                self.sustained.holds[slot as usize] = Hold { kicked_until: now, ..Hold::default() };
            }
            mover.advance(now, self.laws.gravity);
            mover.velocity += push * (side / self.tags[slot as usize].mass);
            mover.bonds += u16::from(fresh);
        }
        self.cut_step_short();
    }

    /// After an impact, breaks the bonds among `links` that it has knocked apart.
    pub(super) fn loosen(&mut self, links: &[(u32, Party)]) {
        self.cut_step_short();
        for &(slot, party) in links {
            if !self.is_bonded(slot, party) {
                continue;
            }
            let separation = self.separation(slot, party);
            let hop = 2.0 * self.laws.gravity.length() * LAST_HOP * separation.radius;
            let piled = self.mover(slot).piled;
            let kept = if piled {
                self.soft_speed(separation.radius)
            } else {
                hop.sqrt() + separation.noise()
            };
            if -separation.approach() > kept {
                self.sustained.bonds.remove(self.key(slot, party));
                for slot in party.slots_with(slot) {
                    let mover = &mut self.movers[slot as usize];
                    mover.bonds -= 1;
                    mover.piled &= mover.is_held();
                    self.sustained.holds[slot as usize].stirred = true;
                }
            }
        }
    }
}
