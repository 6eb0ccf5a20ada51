//! Places a crowd from the seed, clear of the walls and of everybody placed before it.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use rand::{Rng, RngExt, seq::SliceRandom};

use super::{Body, file::Crowd};
use crate::{
    physics::{
        direction,
        search::{Circle, Grid},
        walls::Walls,
    },
    sim::{
        ecosystem::Diet,
        limits::{MASS, Spread},
    },
};

const DEFAULT_RADIUS: Spread = Spread::exactly(0.2);
const DEFAULT_SPEED: Spread = Spread::exactly(2.0);

/// A crowd with no diet has one hunter in this many.
const HUNTER_IN: usize = 8;

/// Random throws for each body, on average, before a crowd is put on a lattice instead. Throwing
/// cannot get past 55% cover, and is slow well before that.
const THROWS: usize = 40;

/// The most sites that a lattice may have.
const SITES: f64 = 4e6;

/// The arena, and the room taken in it so far.
pub struct Floor {
    pub walls: Walls,
    size: DVec2,
    circles: Vec<Circle>,
    grid: Grid,
    near: Vec<u32>,
}

impl Floor {
    pub fn new(walls: Walls, size: DVec2) -> Self {
        Self { walls, size, circles: Vec::new(), grid: Grid::default(), near: Vec::new() }
    }

    /// The first body that `circle` overlaps by more than `share` of the smaller radius.
    pub fn overlapped(&mut self, circle: Circle, share: f64) -> Option<usize> {
        self.near.clear();
        self.grid.overlapping(circle, &mut self.near);
        self.near
            .iter()
            .map(|&key| key as usize)
            .filter(|&key| self.circles[key].overlaps(circle, share))
            .min()
    }

    pub fn occupy(&mut self, circle: Circle) {
        self.grid.insert(self.circles.len() as u32, circle);
        self.circles.push(circle);
    }

    fn is_free(&mut self, circle: Circle) -> bool {
        self.overlapped(circle, 0.0).is_none() && self.walls.cutting(circle, 1e-9).is_none()
    }

    fn keep_first(&mut self, count: usize) {
        (count..self.circles.len()).for_each(|key| self.grid.remove(key as u32));
        self.circles.truncate(count);
    }
}

pub fn place_crowd(
    crowd: &Crowd,
    floor: &mut Floor,
    rng: &mut impl Rng,
) -> Result<Vec<Body>, String> {
    let half = floor.size / 2.0;
    let (from, to) = (crowd.from.unwrap_or(-half), crowd.to.unwrap_or(half));
    let area = [from.min(to).clamp(-half, half), from.max(to).clamp(-half, half)];
    let sizes = crowd.radius.unwrap_or(DEFAULT_RADIUS);
    let mut radii: Vec<_> = (0..crowd.count).map(|_| sizes.pick(rng)).collect();
    radii.sort_by(|a, b| b.total_cmp(a));

    let cover = PI * radii.iter().map(|radius| radius * radius).sum::<f64>()
        / (area[1] - area[0]).element_product();
    let first = floor.circles.len();
    if !radii.is_empty()
        && (cover > 1.0 || !(scatter(&radii, area, floor, rng) || stack(&radii, area, floor, rng)))
    {
        return Err(format!(
            "this crowd does not fit: it would cover {:.0}% of its area",
            cover * 100.0
        ));
    }

    let typical = sizes.least.midpoint(sizes.most);
    let mut circles = floor.circles[first..].to_vec();
    // Neighbours in space become neighbours in memory, which large crowds run faster for.
    circles.sort_by(|a, b| a.centre.y.total_cmp(&b.centre.y));
    let bodies = circles.into_iter().enumerate().map(|(place, circle)| {
        let heading = direction(rng.random_range(0.0..TAU));
        let bulk = circle.radius / typical;
        Body {
            kind: crowd.kind,
            listed: None,
            name: None,
            circle,
            velocity: heading * crowd.speed.unwrap_or(DEFAULT_SPEED).pick(rng),
            mass: MASS.nearest(crowd.mass.unwrap_or(1.0) * bulk * bulk),
            diet: crowd.diet.unwrap_or(if place % HUNTER_IN == HUNTER_IN - 1 {
                Diet::Hunter
            } else {
                Diet::Grazer
            }),
            sight: crowd.sight.map(|sights| sights.pick(rng)),
            hue: crowd.hue.map(|hues| hues.pick(rng)),
        }
    });
    Ok(bodies.collect())
}

/// Throws each body at random until it lands on a free spot.
fn scatter(radii: &[f64], [low, high]: [DVec2; 2], floor: &mut Floor, rng: &mut impl Rng) -> bool {
    let first = floor.circles.len();
    let mut throws = 0..THROWS * radii.len() + 10_000;
    for &radius in radii {
        let room = high - low - 2.0 * radius;
        let spot = throws.by_ref().take_while(|_| room.min_element() >= 0.0).find_map(|_| {
            let circle = Circle {
                centre: low + radius + room * DVec2::new(rng.random(), rng.random()),
                radius,
            };
            floor.is_free(circle).then_some(circle)
        });
        let Some(circle) = spot else {
            floor.keep_first(first);
            return false;
        };
        floor.occupy(circle);
    }
    true
}

/// Puts the bodies on random sites of the widest hexagonal lattice that has enough free ones.
fn stack(radii: &[f64], [low, high]: [DVec2; 2], floor: &mut Floor, rng: &mut impl Rng) -> bool {
    let row_height = 3f64.sqrt() / 2.0;
    let (size, tightest) = (high - low, 2.0 * radii[0] * (1.0 + 1e-6));
    let widest = (size.element_product() / (row_height * radii.len() as f64)).sqrt().max(tightest);
    let mut spacing = widest;
    loop {
        let room = size - tightest;
        let (columns, rows) = (room.x / spacing, room.y / (spacing * row_height));
        if room.min_element() < 0.0 || (columns + 1.0) * (rows + 1.0) > SITES {
            return false;
        }
        let mut sites: Vec<_> = itertools::iproduct!(0..=rows as u32, 0..=columns as u32)
            .map(|(row, column)| {
                DVec2::new(
                    f64::from(column) + f64::from(row % 2) / 2.0,
                    f64::from(row) * row_height,
                )
            })
            .filter(|site| site.x <= columns)
            .map(|site| low + tightest / 2.0 + site * spacing)
            .filter(|&centre| floor.is_free(Circle { centre, radius: radii[0] }))
            .collect();
        if sites.len() >= radii.len() {
            sites.shuffle(rng);
            radii
                .iter()
                .zip(sites)
                .for_each(|(&radius, centre)| floor.occupy(Circle { centre, radius }));
            return true;
        }
        if spacing == tightest {
            return false;
        }
        let shortfall = (sites.len() as f64 / radii.len() as f64).sqrt();
        spacing = (spacing * shortfall.clamp(0.5, 0.99)).max(tightest);
    }
}
