//! The first cells of a pond, and the same again for one that has died out.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, seq::IteratorRandom};
use serde::Serialize;

use super::{Diet, Genes, Ledger, Lineage, Vitality, name_for};
use crate::{
    physics::search::{Circle, Grid},
    sim::{
        bodies::{Hue, Metaball, Position},
        cells::Cell,
        fireworks::Shells,
        ids::{Directory, Id},
        impacts::Physics,
        settings::{Arena, Seed, Stream},
    },
};

/// Seconds that a grazer may live, and a hunter.
const LIFESPANS: [[f64; 2]; 2] = [[70.0, 130.0], [300.0, 480.0]];
/// How full the first cells are.
const FULLNESS: std::ops::Range<f64> = 0.4..0.98;
/// The share of their lives that they have left.
const LIFE_LEFT: std::ops::Range<f64> = 0.12..1.0;
/// A first cell's top speed is at least this many radii a second, even if it starts at rest.
const SLOWEST: f64 = 2.0;
/// The speed and sight of an added cell whose diet no founder had.
const STOCK: (f64, f64) = (2.8, 4.0);
/// Random throws at a free spot for each cell of a restocking.
const THROWS: usize = 200;

/// What a pond started with.
#[derive(Resource, Clone, Debug, Default, Serialize)]
pub struct Founders {
    /// The genes of its first cells.
    pub genes: Vec<Genes>,
    /// How many cells have been given a name.
    pub named: u64,
}

impl Founders {
    /// A name that no earlier cell was given.
    pub fn next_name(&mut self, seed: Seed) -> Name {
        self.named += 1;
        Name::new(name_for(self.named - 1, seed.0))
    }
}

type Living = (Hue, Cell, Vitality, Genes);

/// The living parts of a cell. `luck`, from 0 to 1, sets its lifespan.
pub(super) fn newborn(genes: Genes, energy: u64, luck: f64, safe_for: f64) -> Living {
    let [shortest, longest] = LIFESPANS[genes.diet as usize];
    let vitality = Vitality { energy, time_left: shortest.lerp(longest, luck) };
    (
        Hue(genes.hue()),
        Cell { size: vitality.size(&genes), pace: genes.speed, safe_for },
        vitality,
        genes,
    )
}

/// The living parts of one of a scene's cells, with genes to suit how the scene has it.
pub fn found(
    world: &mut World,
    id: Id,
    cell: Cell,
    diet: Diet,
    sight: f64,
    hue: Option<f64>,
) -> (Living, Lineage) {
    let mut rng = world.resource::<Seed>().stream(Stream::Founding, id.0);
    let genes = Genes {
        diet,
        size: cell.size / diet.build(),
        speed: cell.pace.max(SLOWEST * cell.size),
        sight,
        colour: hue.map_or_else(|| rng.random(), |hue| Genes::colour_for(diet, hue)),
        shell: world.resource::<Shells>().varied().choose(&mut rng).cloned().unwrap_or_default(),
    };
    world.resource_mut::<Founders>().genes.push(genes.clone());
    first_cell(world, id, genes)
}

fn first_cell(world: &mut World, id: Id, genes: Genes) -> (Living, Lineage) {
    let mut rng = world.resource::<Seed>().stream(Stream::Birth, id.0);
    let energy = (genes.store() as f64 * rng.random_range(FULLNESS)).ceil() as u64;
    world.resource_mut::<Ledger>().entered += energy;
    let mut parts = newborn(genes, energy, rng.random(), 0.0);
    parts.2.time_left *= rng.random_range(LIFE_LEFT);
    (parts, Lineage::default())
}

/// Puts cells with the founders' genes on free spots.
pub fn restock(world: &mut World) {
    let (seed, arena) = (*world.resource::<Seed>(), *world.resource::<Arena>());
    let (mut taken, mut count, mut near) = (Grid::default(), 0, Vec::new());
    for (position, ball) in world.query::<(&Position, &Metaball)>().iter(world) {
        taken.insert(count, ball.circle(position));
        count += 1;
    }
    for genes in world.resource::<Founders>().genes.clone() {
        let id = world.resource_mut::<Directory>().issue();
        let (mut rng, radius) = (seed.stream(Stream::Founding, id.0), genes.body());
        let mut throws = (0..THROWS).map(|_| Circle {
            centre: (DVec2::new(rng.random(), rng.random()) - 0.5) * arena.size,
            radius,
        });
        let Some(spot) = throws.find(|&spot| {
            near.clear();
            taken.overlapping(spot, &mut near);
            near.iter().all(|&other| taken.circle(other).gap(spot) > 0.0)
                && world.resource::<Physics>().walls().cutting(spot, 0.0).is_none()
        }) else {
            continue;
        };
        taken.insert(count, spot);
        count += 1;
        spawn(world, id, genes, spot);
    }
}

/// Adds a cell of this diet on a free spot, like one of the founders but for its size.
pub fn stock(world: &mut World, diet: Diet, spot: Circle) {
    let id = world.resource_mut::<Directory>().issue();
    let mut rng = world.resource::<Seed>().stream(Stream::Founding, id.0);
    let model = world
        .resource::<Founders>()
        .genes
        .iter()
        .filter(|genes| genes.diet == diet)
        .choose(&mut rng)
        .cloned();
    let (speed, sight) = model.map_or(STOCK, |model| (model.speed, model.sight));
    let shell = world.resource::<Shells>().varied().choose(&mut rng).cloned().unwrap_or_default();
    spawn(
        world,
        id,
        Genes { diet, size: spot.radius / diet.build(), speed, sight, colour: rng.random(), shell },
        spot,
    );
}

fn spawn(world: &mut World, id: Id, genes: Genes, spot: Circle) {
    let seed = *world.resource::<Seed>();
    let name = world.resource_mut::<Founders>().next_name(seed);
    let living = first_cell(world, id, genes);
    world.spawn((
        id,
        name,
        Metaball::weighing_its_area(spot.radius),
        Position(spot.centre),
        living,
    ));
}
