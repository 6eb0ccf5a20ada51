//! The arena's four sides and the segments inside it.

use bevy::math::DVec2;

use super::{
    flight::{Flight, speed_noise},
    search::{Circle, Grid},
};

/// The sides' names. A side's place in this list is both its index and its id.
pub const SIDE_NAMES: [&str; SIDES] = ["left wall", "right wall", "floor", "ceiling"];

/// How many ids the sides take up. Everything else is numbered from here.
pub const SIDES: usize = 4;

/// What is drawn round a segment is this much wider, to cover round-off.
const SLACK: f64 = 1e-4;

const INWARD: [DVec2; SIDES] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

/// A straight wall with no thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Unique among walls and bodies.
    pub id: u64,
    /// One end.
    pub from: DVec2,
    /// The other end.
    pub to: DVec2,
}

/// Every wall, by index: the sides first, then the segments.
#[derive(Default)]
pub struct Walls {
    half_size: DVec2,
    segments: Vec<Segment>,
    /// The lowest and the highest corner of a box round the segments.
    bounds: [DVec2; 2],
    grid: Grid,
}

impl PartialEq for Walls {
    fn eq(&self, other: &Self) -> bool {
        self.half_size == other.half_size && self.segments == other.segments
    }
}

impl Walls {
    /// An arena of `size`, centred on the origin.
    pub fn new(size: DVec2, segments: impl IntoIterator<Item = Segment>) -> Self {
        let mut segments: Vec<_> = segments.into_iter().collect();
        segments.sort_by_key(|segment| segment.id);
        let around = |&Segment { from, to, .. }| Circle {
            centre: from.midpoint(to),
            radius: SLACK + from.distance(to) / 2.0,
        };
        let mut grid = Grid::default();
        grid.refill((SIDES as u32..).zip(segments.iter().map(around)));
        let ends = || segments.iter().flat_map(|segment| [segment.from, segment.to]);
        let bounds = [
            ends().fold(DVec2::INFINITY, DVec2::min) - SLACK,
            ends().fold(DVec2::NEG_INFINITY, DVec2::max) + SLACK,
        ];
        Self { half_size: size / 2.0, segments, bounds, grid }
    }

    /// The id of the wall at `index`.
    pub fn id(&self, index: u32) -> u64 {
        self.segment(index).map_or(u64::from(index), |segment| segment.id)
    }

    /// The index of the wall with this id, if it still stands.
    pub fn index_of(&self, id: u64) -> Option<u32> {
        if id < SIDES as u64 {
            return Some(id as u32);
        }
        let place = self.segments.binary_search_by_key(&id, |segment| segment.id).ok()?;
        Some((SIDES + place) as u32)
    }

    fn segment(&self, index: u32) -> Option<&Segment> {
        self.segments.get((index as usize).checked_sub(SIDES)?)
    }

    /// A quick test: `false` means that no wall reaches into `circle`.
    #[inline]
    pub fn may_reach(&self, circle: Circle) -> bool {
        (circle.centre.abs() + circle.radius).cmpge(self.half_size).any()
            || self.is_among_segments(circle)
    }

    #[inline]
    fn is_among_segments(&self, Circle { centre, radius }: Circle) -> bool {
        let [low, high] = self.bounds;
        ((centre + radius).cmpge(low) & (centre - radius).cmple(high)).all()
    }

    /// Replaces `found` with the walls that may reach into `circle`.
    #[inline]
    pub fn near(&self, circle: Circle, found: &mut Vec<u32>) {
        found.clear();
        if self.may_reach(circle) {
            if self.is_among_segments(circle) {
                self.grid.overlapping(circle, found);
            }
            let reaches = |&wall: &u32| self.distance(wall, circle.centre).0 <= circle.radius;
            found.retain(reaches);
            found.extend((0..SIDES as u32).filter(reaches));
        }
    }

    /// The first wall that cuts into `circle` by more than `share` of its radius.
    pub fn cutting(&self, circle: Circle, share: f64) -> Option<u32> {
        let mut found = Vec::new();
        self.near(Circle { radius: circle.radius * (1.0 - share), ..circle }, &mut found);
        found.into_iter().min()
    }

    /// How far `point` is from a wall, and the direction from the wall to it. Beyond a side the
    /// distance is negative.
    #[inline]
    pub fn distance(&self, index: u32, point: DVec2) -> (f64, DVec2) {
        let Some(&Segment { from, to, .. }) = self.segment(index) else {
            let (normal, level) = self.side(index);
            return (point.dot(normal) - level, normal);
        };
        let (along, length) = (to - from).normalize_and_length();
        let reached = (point - from).dot(along);
        if (0.0..=length).contains(&reached) {
            let height = (point - from).dot(along.perp());
            return (height.abs(), along.perp() * height.signum());
        }
        let (normal, distance) =
            (point - if reached < 0.0 { from } else { to }).normalize_and_length();
        (distance, normal)
    }

    fn side(&self, index: u32) -> (DVec2, f64) {
        let normal = INWARD[index as usize];
        (normal, -self.half_size.dot(normal.abs()))
    }

    /// When, up to `horizon`, a disc in flight first hits or presses on a wall.
    pub fn meeting(&self, index: u32, flight: Flight, radius: f64, horizon: f64) -> Option<f64> {
        let noise = speed_noise(radius, flight.velocity, DVec2::ZERO);
        let Some(&Segment { from, to, .. }) = self.segment(index) else {
            let (normal, level) = self.side(index);
            return flight.meets_line(normal, level + radius, noise, horizon);
        };
        let (along, length) = (to - from).normalize_and_length();
        let seen_from = |end| flight.relative_to(Flight::straight(end, DVec2::ZERO));
        // The faces and the ends share a sliver, so that round-off leaves no crack between them.
        let sliver = 1e-12 * (radius + length + from.abs().max_element());

        let faces = [along.perp(), -along.perp()].map(|normal| {
            let flight = seen_from(from);
            flight.meets_line(normal, radius, noise, horizon).filter(|&time| {
                let at = flight.after(time).position;
                at.dot(normal) > 0.0 && (-sliver..=length + sliver).contains(&at.dot(along))
            })
        });
        let ends = [(from, along), (to, -along)].map(|(end, inward)| {
            let flight = seen_from(end);
            let time = flight.meets_circle(radius, noise, horizon);
            time.filter(|&time| flight.after(time).position.dot(inward) <= sliver)
        });
        faces.into_iter().chain(ends).flatten().min_by(f64::total_cmp)
    }

    /// The first wall that a disc meets on its way from `start` by `step`: the share of the way
    /// it gets, and the wall's normal there.
    #[inline]
    pub fn cast(&self, start: DVec2, step: DVec2, radius: f64) -> Option<(f64, DVec2)> {
        let swept = Circle { centre: start, radius: radius + step.abs().element_sum() };
        self.may_reach(swept)
            .then(|| self.cast_within(swept, Flight::straight(start, step), radius))?
    }

    fn cast_within(&self, swept: Circle, flight: Flight, radius: f64) -> Option<(f64, DVec2)> {
        let mut near = Vec::new();
        self.near(swept, &mut near);
        let (share, wall) = near
            .into_iter()
            .filter_map(|wall| Some((self.meeting(wall, flight, radius, 1.0)?, wall)))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Some((share, self.distance(wall, flight.after(share).position).1))
    }
}
