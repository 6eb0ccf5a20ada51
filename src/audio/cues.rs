//! Which sound goes with what happens.

use bevy::{math::DVec2, prelude::*};

use super::{Cue, Desk, Sound};
use crate::sim::{
    fireworks::Shells,
    happenings::{Happening, Kind},
    impacts::Physics,
    settings::Arena,
};

/// The most sounds of one kind that start in a frame.
const PER_FRAME: usize = 3;
/// The knock, in default lengths a second, at which a click is half as loud as it can be.
const FIRM_KNOCK: f64 = 5.0;
/// With this many impacts in a frame, each click is half as loud.
const BUSY: f32 = 4.0;

fn cue(sound: Sound, gain: f32, pitch: f32, position: DVec2, arena: &Arena) -> Cue {
    Cue { sound, gain, pitch, pan: (2.0 * position.x / arena.size.x) as f32 }
}

/// The sounds of a happening.
pub fn cue_for(kind: &Kind, shells: &Shells, arena: &Arena) -> Vec<Cue> {
    let at = |position, sound, gain, pitch| cue(sound, gain, pitch, position, arena);
    let shell = |name: &str| {
        shells.find(name).map_or((0.0, 0.0), |shell| (shell.wobble as f32, shell.flash as f32))
    };
    match *kind {
        Kind::Launch { shell: ref name, position, .. } => {
            let wobble = shell(name).0;
            let whistle = (wobble > 0.0).then(|| at(position, Sound::Whistle, wobble, 1.0));
            whistle.into_iter().chain([at(position, Sound::Launch, 1.0, 1.0)]).collect()
        }
        Kind::Burst(ref burst) => {
            let power = burst.power as f32;
            let gain = (0.25 + 0.75 * shell(&burst.shell).1) * power.min(1.4);
            vec![at(burst.position, Sound::Boom, gain, power.powf(-0.4))]
        }
        Kind::Split { position, .. } => vec![at(position, Sound::Crackle, 0.7, 1.0)],
        Kind::Swallow { position, .. } => vec![at(position, Sound::Gulp, 1.0, 1.0)],
        Kind::Escape { position, .. } => vec![at(position, Sound::Gulp, 0.6, 2.1)],
        _ => Vec::new(),
    }
}

pub fn sound_happenings(
    desk: Res<Desk>,
    mut happenings: MessageReader<Happening>,
    (shells, arena): (Res<Shells>, Res<Arena>),
) {
    let mut counts = [0; Sound::ALL.len()];
    let mut mixer = desk.mixer();
    for cue in happenings.read().flat_map(|happening| cue_for(&happening.kind, &shells, &arena)) {
        counts[cue.sound as usize] += 1;
        if counts[cue.sound as usize] <= PER_FRAME {
            mixer.play(cue);
        }
    }
}

/// One click a frame, for the hardest knock. A crowd's clicks blend into a soft patter.
pub fn sound_impacts(
    desk: Res<Desk>,
    physics: Res<Physics>,
    arena: Res<Arena>,
    mut heard: Local<u64>,
) {
    let fresh = physics.impacts.saturating_sub(std::mem::replace(&mut heard, physics.impacts));
    if let Some(knock) = physics.hardest_knock().filter(|_| fresh > 0) {
        let firmness = knock.speed / (knock.speed + FIRM_KNOCK * arena.scale());
        let (gain, pitch) = if knock.soft { (0.2, 0.25) } else { (1.0, 1.0) };
        let gain = gain * firmness as f32 / (1.0 + fresh as f32 / BUSY);
        desk.mixer().play(cue(Sound::Click, gain, pitch, knock.position, &arena));
    }
}
