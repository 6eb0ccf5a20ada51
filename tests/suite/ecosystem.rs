//! Life under the ecosystem's rules.

use bevy::prelude::*;
use emberpond::sim::{
    actions::Action,
    cells::Cell,
    ecosystem::{Census, Diet, EMBER, Ember, Genes, Intent, Ledger, Lineage, Mood, Vitality},
    fireworks::{Firework, Particle},
};

use crate::support::*;

fn living(keys: &str, cells: &[String]) -> Pond {
    Pond::new(&format!("[life]\nrules = 'ecosystem'\n{keys}\n{}", cells.concat()))
}

fn grazer(name: &str, position: [f64; 2], speed: f64) -> String {
    body("cell", name, position, [speed, 0.0], 0.45)
}

fn hunter(name: &str, position: [f64; 2], speed: f64) -> String {
    body("cell", name, position, [speed, 0.0], 0.9) + "diet = 'hunter'\n"
}

impl Pond {
    fn set(&mut self, name: &str, fullness: f64, time_left: f64) -> &mut Self {
        let (entity, store) = (self.entity(name), self.get::<Genes>(name).store());
        *self.world().get_mut(entity).unwrap() =
            Vitality { energy: (fullness * store as f64) as u64, time_left };
        self
    }

    fn mood(&self, name: &str) -> Mood {
        self.get::<Intent>(name).mood
    }

    fn census(&mut self) -> Census {
        Census::of(self.world())
    }
}

#[test]
fn what_enters_is_held_spent_or_faded_to_the_last_unit() {
    let mut pond = Pond::built_in("pond");
    for _ in 0..600 {
        let world = pond.run(0.25).world();
        let Ledger { entered, spent, faded } = *world.resource();
        assert_eq!(entered, Ledger::held(world) + spent + faded);
    }
    assert!(pond.world().resource::<Ledger>().faded > 0);
    for happening in ["division", "escape", "death Digested", "death Burst", "launch"] {
        assert!(!pond.times_of(happening).is_empty(), "no {happening}");
    }
}

#[test]
fn the_first_twenty_seconds_of_pond_show_all_of_life() {
    let mut pond = Pond::built_in("pond");
    pond.run(20.0);
    for happening in ["chase", "swallow", "escape", "division", "burst"] {
        assert!(!pond.times_of(happening).is_empty(), "no {happening}");
    }
}

#[test]
fn pond_keeps_both_diets_and_its_cells_never_overlap() {
    let mut pond = Pond::built_in("pond");
    for _ in 0..300 {
        assert!(pond.run(2.0).worst_overlap() < 1e-6);
        assert!(pond.census().flocks.iter().all(|flock| flock.count > 0));
    }
    assert!(pond.census().generation > 10);
    assert!(pond.times_of("escape").len() > 50 && pond.times_of("death Digested").len() > 50);
}

#[test]
fn a_scene_gets_no_food_unless_it_asks() {
    assert_eq!(living("", &[]).run(5.0).count::<Ember>(), 0);
    assert_eq!(living("food = 7", &[]).run(5.0).count::<Ember>(), 35);
    assert_eq!(Pond::new("[[firework]]").run(9.0).count::<Particle>(), 0);
}

#[test]
fn a_grazer_rushes_to_a_burst_and_eats_its_embers() {
    let mut pond = living("", &[grazer("far", [-11.0, 0.0], -2.5)]);
    pond.set("far", 0.2, 99.0).launch("peony", [0.0, 0.0]).run_until("burst");
    assert_eq!(pond.run(0.5).mood("far"), Mood::Rushing);
    let hungry = pond.get::<Vitality>("far").energy;
    assert!(pond.run(2.0).census().embers > 30 && pond.count::<Firework>() == 0);
    assert!(pond.run(6.0).get::<Vitality>("far").energy > hungry + EMBER);
}

#[test]
fn a_grazer_flees_from_a_hunter_that_chases_it() {
    let mut pond =
        living("", &[hunter("hunter", [0.0, 0.0], 2.0), grazer("grazer", [2.4, 0.0], -2.5)]);
    pond.run(0.2);
    assert_eq!((pond.mood("hunter"), pond.mood("grazer")), (Mood::Chasing, Mood::Fleeing));
    assert!(pond.get::<Intent>("grazer").aim.x > 0.9);
}

#[test]
fn lean_prey_is_digested_and_plump_prey_fights_free_and_the_hunter_rests_after_either() {
    for (fullness, fate) in [(0.3, "death Digested grazer"), (0.95, "escape hunter grazer")] {
        let mut pond =
            living("", &[hunter("hunter", [0.0, 0.0], 3.0), grazer("grazer", [1.5, 0.0], 0.0)]);
        pond.set("grazer", fullness, 99.0).set("hunter", 0.5, 99.0);
        let before = pond.get::<Vitality>("hunter").energy;
        pond.run_until(fate);
        assert!(pond.get::<Vitality>("hunter").energy > before + 2 * EMBER);
        assert_eq!(pond.run(2.0).mood("hunter"), Mood::Resting);
        assert_eq!(pond.count::<Cell>(), 1 + usize::from(fullness > 0.5));
    }
}

#[test]
fn grazers_of_any_size_bounce_off_each_other() {
    let mut pond = living(
        "",
        &[body("cell", "big", [-1.5, 0.0], [5.0, 0.0], 0.9), grazer("small", [0.0, 0.0], -5.0)],
    );
    assert_eq!(pond.run(0.1).impacts(), 1);
    assert!(pond.velocity("big").x < 0.0 && pond.times_of("swallow").is_empty());
}

#[test]
fn a_full_cell_divides_and_its_daughter_takes_after_it() {
    let mut pond = living("upkeep = 0", &[grazer("Mira", [0.0, 0.0], 2.0)]);
    let genes = pond.set("Mira", 1.0, 99.0).get::<Genes>("Mira");
    pond.run_until("division Mira");
    assert_eq!(pond.all::<Lineage>()[1], Lineage { mother: Some("Mira".into()), generation: 1 });
    assert!(pond.all::<Vitality>().iter().all(|cell| cell.energy.abs_diff(genes.store() / 2) <= 1));
    let daughter = &pond.all::<Genes>()[1];
    for (own, mothers) in
        [(daughter.size, genes.size), (daughter.speed, genes.speed), (daughter.sight, genes.sight)]
    {
        assert!(own != mothers && (own / mothers).ln().abs() <= 0.1);
    }
    for _ in 0..120 {
        assert!(pond.tick().worst_overlap() < 1e-9);
    }
    assert!(pond.radius("Mira") > 0.35);
}

#[test]
fn an_old_cell_bursts_as_its_shell_if_it_is_well_fed_and_otherwise_fades() {
    let mut pond = living(
        "",
        &[
            grazer("fed", [-9.0, 0.0], 0.0),
            grazer("lean", [9.0, 0.0], 0.0),
            grazer("starved", [9.0, 6.0], 0.0),
        ],
    );
    pond.set("fed", 0.9, 0.5).set("lean", 0.3, 0.5).set("starved", 0.005, 99.0);
    let (shell, energy) = (pond.get::<Genes>("fed").shell, pond.get::<Vitality>("fed").energy);
    pond.run(7.0);
    for line in
        ["death Burst fed", "death Aged lean", "death Starved starved", &format!("burst {shell}")]
    {
        assert_eq!(pond.times_of(line).len(), 1, "{line}");
    }
    assert_eq!(pond.count::<Cell>(), 0);
    assert!(
        (energy / 2..energy).contains(&pond.all::<Ember>().iter().map(|ember| ember.energy).sum())
    );
}

#[test]
fn size_speed_and_sight_each_cost_energy_and_deep_colour_saves_some() {
    let mut pond = living("", &[grazer("a", [0.0, 0.0], 2.0)]);
    let genes = Genes { colour: 0.5, shell: "palm".into(), ..pond.get("a") };
    let shells = pond.world().resource();
    let cost = |genes: Genes| genes.upkeep(0.5, shells);
    for dearer in [
        Genes { size: 0.6, ..genes.clone() },
        Genes { speed: 3.0, ..genes.clone() },
        Genes { sight: 6.0, ..genes.clone() },
        Genes { colour: 0.0, ..genes.clone() },
        Genes { shell: "crackle".into(), ..genes.clone() },
    ] {
        assert!(cost(dearer) > cost(genes.clone()));
    }
}

#[test]
fn needlessly_fast_grazers_evolve_to_be_slower_but_only_with_inheritance() {
    let mean_speed = |inheritance: bool| {
        let crowd =
            "[[crowd]]\ndiet = 'grazer'\ncount = 20\nradius = 0.45\nspeed = 5.5\n".to_owned();
        let mut pond = living(&format!("food = 30\ninheritance = {inheritance}"), &[crowd]);
        pond.run(600.0).census().flocks[Diet::Grazer as usize].means.unwrap()[1]
    };
    assert!(mean_speed(true) < 4.8);
    assert_close(mean_speed(false), 5.5, 0.25);
}

#[test]
fn a_dead_pond_stays_dead_until_it_is_restocked() {
    let mut pond = living("upkeep = 50", &["[[crowd]]\ncount = 16\nradius = 0.5".to_owned()]);
    assert_eq!(pond.run(60.0).count::<Cell>(), 0);
    pond.act(Action::Restock);
    assert_eq!(pond.tick().census().flocks.map(|flock| flock.count), [14, 2]);
    assert!(pond.worst_overlap() <= 0.0);
}

#[test]
fn sim_writes_a_census_row_for_each_second() {
    let folder = Folder::new();
    let state: serde_json::Value =
        serde_json::from_str(&folder.succeeds("sim pond --seconds 20 --census a.csv")).unwrap();
    let mut census = csv::Reader::from_path(folder.path("a.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, f64>> =
        census.deserialize().map(Result::unwrap).collect();
    assert_eq!((rows.len(), rows[0]["hunters"], rows[20]["time"]), (21, 4.0, 20.0));
    assert_eq!(state["embers"], rows[20]["embers"] as u64);
    assert!(
        state["cells"]
            .as_array()
            .unwrap()
            .iter()
            .any(|cell| cell["generation"] == 1 && cell["diet"] == "grazer")
    );
    assert!(rows.iter().all(|row| row["energy_entered"]
        == row["energy_held"] + row["energy_spent"] + row["energy_faded"]));
}

#[test]
fn sixty_clicks_a_second_neither_fill_the_sky_nor_choke_the_pond() {
    let mut pond = Pond::built_in("pond");
    for tick in 0..2400 {
        pond.launch("peony", [f64::from(tick % 29 - 14), f64::from(tick % 13 - 6)]).tick();
        assert!(pond.count::<emberpond::sim::fireworks::SparkOf>() < 15_000);
    }
    assert!(pond.times_of("burst peony").len() > 2300);
    assert!(pond.count::<emberpond::sim::cells::Cell>() < 300);
}
