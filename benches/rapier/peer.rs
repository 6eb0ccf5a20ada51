//! Runs one job on Rapier: `peer SOLVER_ITERATIONS < job.json`.

#[path = "../impacts/job.rs"]
mod job;

use std::{error::Error, io, time::Instant};

use job::{Disc, Job, Outcome};
use rapier2d::prelude::*;

/// Thick enough that the fastest ball of any job cannot cross a wall in one step.
const WALL: f32 = 200.0;

fn main() -> Result<(), Box<dyn Error>> {
    let job: Job = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let vector = |[x, y]: [f64; 2]| Vector::new(x as f32, y as f32);
    let surface = |shape: ColliderBuilder| shape.friction(0.0).restitution(job.restitution as f32);

    let mut world = PhysicsWorld::new();
    world.gravity = vector(job.gravity);
    let settings = &mut world.integration_parameters;
    settings.num_solver_iterations =
        std::env::args().nth(1).ok_or("how many iterations?")?.parse()?;
    settings.normalized_max_linear_velocity = f32::MAX;
    settings.max_ccd_substeps = 0;

    let half = vector(job.size) / 2.0;
    for outward in [Vector::X, -Vector::X, Vector::Y, -Vector::Y] {
        let extent = outward.abs() * WALL + outward.perp().abs() * (half + 2.0 * WALL);
        let wall = ColliderBuilder::cuboid(extent.x, extent.y).translation(outward * (half + WALL));
        world.insert_collider(surface(wall), None);
    }
    let mut insert = |disc: &Disc| {
        let body = RigidBodyBuilder::dynamic()
            .translation(vector(disc.position))
            .linvel(vector(disc.velocity))
            .lock_rotations()
            // A pile may sleep. A gas must not, and is spared the bookkeeping.
            .can_sleep(job.restitution < 1.0);
        world
            .insert(body, surface(ColliderBuilder::ball(disc.radius as f32)).mass(disc.mass as f32))
            .0
    };
    let handles: Vec<_> = job.discs.iter().map(&mut insert).collect();

    (0..job.warm_up_ticks).for_each(|_| world.step());
    let start = Instant::now();
    (0..job.timed_ticks).for_each(|_| world.step());
    let ms_per_tick = start.elapsed().as_secs_f64() * 1e3 / job.timed_ticks as f64;

    let pair = |vector: Vector| [vector.x, vector.y].map(f64::from);
    let discs = handles.iter().zip(&job.discs).map(|(&handle, &disc)| {
        let body = &world.bodies[handle];
        Disc { position: pair(body.translation()), velocity: pair(body.linvel()), ..disc }
    });
    println!("{}", serde_json::to_string(&Outcome { ms_per_tick, discs: discs.collect() })?);
    Ok(())
}
