//! What a cell can make out around it. Each sense gives the way to go, as an offset.

use bevy::math::DVec2;

use super::{Diet, Genes, Mood, embers::Pantry};
use crate::{
    physics::search::{Circle, Grid},
    sim::ids::Id,
};

/// The share of its sight within which a cell flees a hunter.
const ALARM: f64 = 0.62;
/// Grazers see a burning firework from this many times their sight.
const LURE: f64 = 3.5;
/// They stop making for it this near its middle, for each unit of its power.
const LURE_RADIUS: f64 = 3.0;
/// A hunter aims where its quarry will be in this many seconds.
const LEAD: f64 = 0.35;
/// Hunters within this distance of each other are rivals.
const TERRITORY: f64 = 14.0;
/// Cells are filed as circles of this radius, which sets how fine the search is.
const FILED_RADIUS: f64 = 1.0;

/// A free cell, as others see it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub id: Id,
    pub position: DVec2,
    pub velocity: DVec2,
    pub genes: &'a Genes,
    pub mood: Mood,
    pub safe: bool,
}

/// The nearest of several offsets. Ids break ties, so that order never does.
fn nearest<T>(things: impl Iterator<Item = (Id, DVec2, T)>) -> Option<(Id, DVec2, T)> {
    things.min_by_key(|(id, offset, _)| (offset.length_squared().to_bits(), *id))
}

/// Files each cell under its place in `cells`.
pub fn chart(cells: &[Seen], grid: &mut Grid) {
    let circles = cells.iter().map(|cell| Circle { centre: cell.position, radius: FILED_RADIUS });
    grid.refill((0..).zip(circles));
}

/// One cell, and the others that may be in its range.
pub struct Outlook<'a> {
    own: Seen<'a>,
    cells: &'a [Seen<'a>],
    near: &'a [u32],
}

impl<'a> Outlook<'a> {
    /// `grid` is the chart of `cells`, and `near` is room to work in.
    pub fn new(own: Seen<'a>, cells: &'a [Seen], grid: &Grid, near: &'a mut Vec<u32>) -> Self {
        let radius = match own.genes.diet {
            Diet::Hunter => own.genes.sight.max(TERRITORY),
            Diet::Grazer => ALARM * own.genes.sight + FILED_RADIUS,
        };
        near.clear();
        grid.overlapping(Circle { centre: own.position, radius }, near);
        Self { own, cells, near }
    }

    fn others(&self) -> impl Iterator<Item = &Seen<'a>> {
        let all = self.near.iter().map(|&key| &self.cells[key as usize]);
        all.filter(|other| other.id != self.own.id)
    }

    /// The nearest cell that is `wanted`, within a `share` of its sight.
    fn spot(&self, share: f64, wanted: impl Fn(&Seen) -> bool) -> Option<(Id, DVec2, &Seen<'a>)> {
        let offsets =
            self.others().map(|other| (other.id, other.position - self.own.position, other));
        nearest(offsets.filter(|(_, offset, other)| {
            let reach = share * self.own.genes.sight * other.genes.showiness()
                + other.genes.body().min(FILED_RADIUS);
            offset.length_squared() < reach * reach && wanted(other)
        }))
    }

    /// Away from the nearest hunter that is awake and could swallow it.
    pub fn escape(&self) -> Option<DVec2> {
        let body = self.own.genes.body();
        let dangerous = |other: &Seen| other.mood != Mood::Resting && other.genes.can_swallow(body);
        self.spot(ALARM, dangerous).map(|(_, offset, _)| -offset)
    }

    /// The nearest cell that it could swallow, and the way to head it off.
    pub fn quarry(&self) -> Option<(Id, DVec2)> {
        let edible = |other: &Seen| !other.safe && self.own.genes.can_swallow(other.genes.body());
        self.spot(1.0, edible).map(|(id, offset, quarry)| (id, offset + quarry.velocity * LEAD))
    }

    /// To the nearest of the fireworks that will leave embers, each an id, a place and a power.
    pub fn feast(&self, feasts: &[(Id, DVec2, f64)]) -> Option<DVec2> {
        let offsets =
            feasts.iter().map(|&(id, place, power)| (id, place - self.own.position, power));
        let (_, offset, power) = nearest(offsets.filter(|(_, offset, power)| {
            offset.length() < LURE * self.own.genes.sight * power.min(1.0)
        }))?;
        (offset.length() > LURE_RADIUS * power).then_some(offset)
    }

    /// To the nearest ember in sight.
    pub fn ember(&self, pantry: &Pantry, near: &mut Vec<u32>) -> Option<DVec2> {
        let embers = pantry.within(self.own.position, self.own.genes.sight, near);
        nearest(embers.map(|(id, _, offset)| (id, offset, ()))).map(|(_, offset, ())| offset)
    }

    /// The other hunters in a hunter's territory.
    pub fn rivals(&self) -> u8 {
        let rivals = self.others().filter(|other| {
            [self.own.genes.diet, other.genes.diet] == [Diet::Hunter; 2]
                && other.position.distance(self.own.position) < TERRITORY
        });
        rivals.take(u8::MAX.into()).count() as u8
    }
}
