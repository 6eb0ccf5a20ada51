//! A world's past: a snapshot now and then, and every action of the player since.
//!
//! Any tick in between is reached by running on from the snapshot before it. After going back, the
//! actions that lie ahead are carried out again as their ticks come, until a new one replaces them.

use std::{collections::VecDeque, ops::RangeInclusive, sync::Arc};

use bevy::prelude::*;

use super::{
    actions::{self, Action},
    clock::{Clock, ticks_in},
    headless,
    ids::Directory,
    impacts::Physics,
    snapshot::Snapshot,
};

/// Seconds of the past that are kept.
const KEPT: f64 = 600.0;
/// The most seconds between snapshots...
const INTERVAL: f64 = 8.0;
/// ...and the most work, in ticks of one entity. That keeps a seek short in a busy world too.
const WORK: u64 = 800_000;
/// The work that one impact counts as, and a snapshot of one entity.
const IMPACT_WORK: u64 = 40;
const SNAPSHOT_WORK: u64 = 120;
/// The most records in all snapshots together: about 200 MB.
const RECORDS: usize = 250_000;
/// Like actions this few seconds apart are one gesture, and are undone together.
const GESTURE_GAP: f64 = 0.4;

/// Present in a world that can be rewound.
#[derive(Resource, Clone, Default)]
pub struct History {
    snapshots: VecDeque<Arc<Snapshot>>,
    /// Each action with its tick, in order.
    log: Vec<(u64, Action)>,
    /// How many of them the world has been through.
    done: usize,
    /// The latest tick that has been reached.
    end: u64,
    undone: Vec<Undone>,
    /// Since the last snapshot.
    work: u64,
}

#[derive(Clone)]
struct Undone {
    actions: Vec<(u64, Action)>,
    /// Where the world was when they were undone.
    tick: u64,
}

impl History {
    /// The ticks that can be gone to.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.snapshots.front().map_or(0, |first| first.counts.ticks)..=self.end
    }

    /// How many actions lie behind the present tick, and so can be undone.
    pub fn actions_done(&self) -> usize {
        self.done
    }

    /// Whether [`redo`] would do anything.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Forgets everything, and starts again from the world as it is. A world without one is left so.
    pub fn restart(world: &mut World) {
        if world.contains_resource::<Self>() {
            let first = Arc::new(Snapshot::of(world));
            world.insert_resource(Self {
                end: first.counts.ticks,
                snapshots: [first].into(),
                ..default()
            });
        }
    }

    /// The next action to carry out again, if it is due at `tick`.
    pub(super) fn due(&mut self, tick: u64) -> Option<Action> {
        let (_, action) = self.log.get(self.done).filter(|(due, _)| *due <= tick)?;
        self.done += 1;
        Some(action.clone())
    }

    /// Notes a new action, which replaces whatever lay ahead.
    pub(super) fn record(&mut self, tick: u64, action: Action) {
        self.cut_at(tick);
        self.undone.clear();
        self.log.push((tick, action));
        self.done += 1;
    }

    fn cut_at(&mut self, tick: u64) {
        self.log.truncate(self.done);
        self.snapshots
            .truncate(self.snapshots.partition_point(|snapshot| snapshot.counts.ticks <= tick));
        self.end = tick;
    }

    fn keep(&mut self, snapshot: Snapshot) {
        let oldest = snapshot.counts.ticks.saturating_sub(ticks_in(KEPT));
        self.snapshots.push_back(Arc::new(snapshot));
        self.work = 0;
        let records = |history: &Self| {
            history.snapshots.iter().map(|snapshot| snapshot.records.len()).sum::<usize>()
        };
        while self.snapshots.len() > 2
            && (self.snapshots[1].counts.ticks <= oldest || records(self) > RECORDS)
        {
            self.snapshots.pop_front();
        }
        let forgotten = self.log.partition_point(|(tick, _)| tick < self.span().start());
        self.log.drain(..forgotten);
        self.done -= forgotten;
        let start = *self.span().start();
        if self.undone.iter().any(|undone| undone.actions[0].0 < start) {
            self.undone.clear();
        }
    }
}

pub(super) fn keep_history(world: &mut World, mut impacts_before: Local<u64>) {
    let (tick, entities) =
        (world.resource::<Clock>().ticks, world.resource::<Directory>().count() as u64);
    let impacts = world.resource::<Physics>().impacts;
    let fresh = impacts.saturating_sub(std::mem::replace(&mut impacts_before, impacts));
    let Some(mut history) =
        world.get_resource_mut::<History>().filter(|history| tick > history.end)
    else {
        return;
    };
    history.end = tick;
    history.work += entities + IMPACT_WORK * fresh;
    let last = history.snapshots.back().map_or(0, |last| last.counts.ticks);
    if tick >= last + ticks_in(INTERVAL) || history.work >= WORK.max(SNAPSHOT_WORK * entities) {
        let snapshot = Snapshot::of(world);
        world.resource_mut::<History>().keep(snapshot);
    }
}

/// Goes to the nearest tick to `tick` that the history covers, with that tick's actions carried out.
pub fn seek(world: &mut World, tick: u64) {
    let span = world.resource::<History>().span();
    rerun_to(world, tick.clamp(*span.start(), *span.end()));
}

fn rerun_to(world: &mut World, tick: u64) {
    let history = world.resource_mut::<History>().into_inner();
    let before = history.snapshots.iter().rfind(|snapshot| snapshot.counts.ticks <= tick);
    let Some(snapshot) = before.cloned() else { return };
    history.done = history.log.partition_point(|(due, _)| *due < snapshot.counts.ticks);
    snapshot.restore(world);
    headless::run(world, tick - snapshot.counts.ticks);
    actions::apply_actions(world);
}

/// Goes back to just before the player's last gesture, and drops it.
pub fn undo(world: &mut World) {
    let now = world.resource::<Clock>().ticks;
    let history = world.resource_mut::<History>().into_inner();
    let done = &history.log[..history.done];
    let joined = done.array_windows().rev().take_while(|[(earlier, first), (later, second)]| {
        later - earlier <= ticks_in(GESTURE_GAP) && first.runs_into(second)
    });
    let Some(start) = done.len().checked_sub(1 + joined.count()) else { return };
    let actions = done[start..].to_vec();
    let tick = actions[0].0;
    history.done = start;
    history.cut_at(tick);
    history.undone.push(Undone { actions, tick: now });
    rerun_to(world, tick);
}

/// Brings back the last gesture undone, and goes to where the world then was.
pub fn redo(world: &mut World) {
    let history = world.resource_mut::<History>().into_inner();
    let Some(Undone { actions, tick }) = history.undone.pop() else { return };
    history.done = history.log.len();
    history.cut_at(actions[0].0);
    history.log.extend(actions);
    rerun_to(world, tick);
}
