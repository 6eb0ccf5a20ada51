//! Reads the parts of a file that only a save has, and checks that they hold together.

use std::ops::Range;

use bevy::platform::collections::HashMap;
use toml::Spanned;

use super::{
    Body,
    error::Fault,
    file::{self, File, Kind},
};
use crate::{
    physics::walls::SIDES,
    sim::{
        bodies::{Hue, Metaball},
        clock::ticks_in,
        ecosystem::Founders,
        fireworks::Stars,
        ids::Id,
        limits,
        records::Record,
        settings::Rules,
        snapshot::Snapshot,
    },
};

/// No count in a save is larger than this, which leaves each room to go on counting.
const LARGEST_COUNT: u64 = 1 << 62;

/// `bodies` are the file's listed bodies, each as written and as placed.
pub fn read_into<'a>(
    snapshot: &mut Snapshot,
    file: &File,
    bodies: impl Iterator<Item = (&'a Spanned<file::Body>, &'a Body)>,
) -> Result<(), Fault> {
    let mut records =
        Vec::from_iter(file.flying.iter().map(|record| (record.span(), record.get_ref().clone())));
    records.extend(file.wall.iter().filter_map(|written| {
        let wall = written.get_ref();
        Some((written.span(), Record { wall: Some(wall.wall()), ..*wall.state.clone()? }))
    }));
    for (written, body) in bodies {
        let Some(state) = written.get_ref().state.clone() else { continue };
        if state.cell.is_some() != (body.kind == Kind::Cell) {
            return Err(Fault::new(
                written.span(),
                format!("this is not the state of a {}", body.kind.name()),
            ));
        }
        let record = Record {
            name: Some(body.name.clone().unwrap_or_default()),
            position: Some(body.circle.centre),
            velocity: Some(body.velocity),
            metaball: Some(Metaball { radius: body.circle.radius, mass: body.mass }),
            hue: Some(Hue(body.hue.unwrap_or_default())),
            listed: body.listed,
            ..*state
        };
        records.push((written.span(), record));
    }

    let Some((span, state)) = file.state.as_ref().map(|state| (state.span(), state.get_ref()))
    else {
        return match records.first() {
            _ if file.saved => {
                Err(Fault::at_end("this save is cut off: its last table, [state], is missing"))
            }
            Some((span, _)) => {
                Err(Fault::new(span.clone(), "this has a saved state, but the file has no [state]"))
            }
            None => Ok(()),
        };
    };
    let (counts, energy) = (state.counts, state.energy);
    let totals = [
        state.names,
        counts.ids,
        counts.impacts,
        counts.picks,
        energy.entered,
        energy.spent,
        energy.faded,
    ];
    if totals.iter().any(|&total| total > LARGEST_COUNT)
        || counts.ticks > 4 * ticks_in(limits::SECONDS.most)
    {
        return Err(Fault::new(span, "these counts are larger than any run reaches"));
    } else if !(state.end.whole && file.resting.is_sound()) {
        return Err(Fault::new(span, "this save's end or its resting contacts are damaged"));
    }
    (snapshot.counts, snapshot.ledger, snapshot.memory) = (counts, energy, file.resting.clone());
    snapshot.founders = Founders { genes: file.founder.clone(), named: state.names };

    records.sort_by_key(|(_, record)| record.id);
    check(&records, snapshot)?;
    snapshot.records = records.into_iter().map(|(_, record)| record).collect();
    Ok(())
}

fn check(records: &[(Range<usize>, Record)], snapshot: &Snapshot) -> Result<(), Fault> {
    let mut known = HashMap::new();
    for (span, record) in records {
        let issued = (SIDES as u64..SIDES as u64 + snapshot.counts.ids).contains(&record.id);
        if !issued || known.insert(Id(record.id), record).is_some() {
            return Err(Fault::new(
                span.clone(),
                format!("the id {} is taken, or was never handed out", record.id),
            ));
        }
    }
    // Each chain of predators is followed only as far as a cell that is known to lead out.
    let mut walked_by = HashMap::new();
    for (span, record) in records {
        let fault = |cause: String| Fault::new(span.clone(), cause);
        check_one(record, &known, snapshot).map_err(fault)?;
        let chain = std::iter::successors(record.inside, |predator| known.get(predator)?.inside);
        let met = chain.into_iter().find_map(|predator| {
            walked_by.try_insert(predator, record.id).err().map(|taken| *taken.entry.get())
        });
        if met == Some(record.id) {
            return Err(fault("this cell is inside itself".into()));
        }
    }
    Ok(())
}

fn check_one(
    record: &Record,
    known: &HashMap<Id, &Record>,
    snapshot: &Snapshot,
) -> Result<(), String> {
    let linked = |id: Option<Id>, fits: fn(&Record) -> bool| {
        id.is_none_or(|id| known.get(&id).is_some_and(|other| fits(other)))
    };
    let kinds = [
        record.metaball.is_some(),
        record.wall.is_some(),
        record.firework.is_some(),
        record.particle.is_some(),
    ];
    let living = [
        record.genes.is_some(),
        record.vitality.is_some(),
        record.intent.is_some(),
        record.lineage.is_some(),
    ];
    let alive = record.cell.is_some() && snapshot.life.rules == Rules::Ecosystem;
    let cause = match () {
        () if kinds.iter().filter(|&&kind| kind).count() != 1
            || (record.cell.is_some() && record.metaball.is_none()) =>
        {
            "this is not one of a body, a wall, a firework and a particle"
        }
        () if record.wall.is_none() && record.position.zip(record.velocity).is_none() => {
            "this has no position or no velocity"
        }
        () if living != [alive; 4] => {
            "this cell was saved under the other `rules`, which a save cannot change"
        }
        () if record.inside.is_some() != record.struggle.is_some()
            || (record.inside.is_some() && record.cell.is_none()) =>
        {
            "only a cell can be inside another, and it must then struggle"
        }
        () if !linked(record.inside, |other| other.cell.is_some()) => {
            "the cell that this is inside does not exist"
        }
        () if !linked(record.spark_of, |other| {
            other.firework.is_some() && other.fuse.is_none()
        }) || (record.spark_of.is_some() && record.particle.is_none()) =>
        {
            "this is not a spark of a firework that has burst"
        }
        () if record
            .split
            .as_ref()
            .is_some_and(|split| Stars::total(&split.stars) > limits::SHELL_SPARKS) =>
        {
            "this spark splits into too many"
        }
        () => {
            return record
                .firework
                .iter()
                .try_for_each(|firework| snapshot.shells.find(&firework.shell).map(drop));
        }
    };
    Err(cause.into())
}
