//! Rendered samples.

use std::convert::Infallible;

use emberpond::{
    audio::{Cue, Mixer, SAMPLE_RATE, Sound, cue_for},
    sim::headless::run_watching,
};

use crate::support::*;

fn listen(mixer: &mut Mixer, seconds: f32) -> Vec<[f32; 2]> {
    let mut frames = vec![[0.0; 2]; (seconds * SAMPLE_RATE as f32) as usize];
    frames.chunks_mut(256).for_each(|block| mixer.mix(block));
    frames
}

fn playing(sound: Sound, pan: f32) -> Mixer {
    let mut mixer = Mixer::default();
    listen(&mut mixer, 0.1);
    mixer.play(Cue { sound, gain: 1.0, pitch: 1.0, pan });
    mixer
}

fn peak(frames: &[[f32; 2]], side: usize) -> f32 {
    frames.iter().map(|frame| frame[side].abs()).max_by(f32::total_cmp).unwrap()
}

#[test]
fn every_sound_is_heard_on_its_own_side_and_ends() {
    for sound in Sound::ALL {
        let mut mixer = playing(sound, -1.0);
        let start = listen(&mut mixer, 0.3);
        assert!(peak(&start, 0) > 0.03 && peak(&start, 0) > 5.0 * peak(&start, 1), "{sound:?}");
        listen(&mut mixer, 5.0);
        assert!(mixer.voices() == 0 && peak(&listen(&mut mixer, 0.1), 0) < 1e-4, "{sound:?}");
    }
}

#[test]
fn a_finale_is_loud_but_never_clips() {
    let (mut pond, mut mixer, mut frames) =
        (Pond::built_in("festival"), Mixer::default(), Vec::new());
    pond.run(47.0);
    for _ in 0..720 {
        let Ok(()) = run_watching(pond.world(), 1, |world, happening| {
            cue_for(&happening.kind, world.resource(), world.resource())
                .into_iter()
                .for_each(|cue| mixer.play(cue));
            Ok::<_, Infallible>(())
        });
        assert!(mixer.voices() <= 32);
        frames.extend(listen(&mut mixer, 1.0 / 60.0));
    }
    assert!((0.8..=0.901).contains(&peak(&frames, 0).max(peak(&frames, 1))));
    // Clipping would leave many samples at the ceiling.
    assert!(frames.iter().filter(|frame| frame[0].abs() > 0.89).count() < frames.len() / 200);
}

#[test]
fn a_pause_holds_a_sound_and_slow_motion_stretches_it() {
    let mut mixer = playing(Sound::Launch, 0.0);
    mixer.speed = 0.0;
    assert!(peak(&listen(&mut mixer, 3.0)[4800..], 0) < 1e-6);
    mixer.speed = 0.25;
    listen(&mut mixer, 3.9 * Sound::Launch.seconds());
    assert_eq!(mixer.voices(), 1);
    listen(&mut mixer, 0.2 * Sound::Launch.seconds());
    assert_eq!(mixer.voices(), 0);
}
