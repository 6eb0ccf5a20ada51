//! How finely to draw. Nothing here reaches the simulation.

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};

use super::{ViewSystems, framing::frame};

/// The seconds a frame may take before `auto` steps down.
const SLOW_FRAME: f32 = 1.0 / 45.0;
/// The seconds over which frames are judged.
const SPELL: f32 = 2.0;

/// The player's choice of detail.
#[derive(
    Resource,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    /// The highest level that holds the frame rate.
    #[default]
    Auto,
    /// For software renderers and old laptops.
    Low,
    /// In between.
    Medium,
    /// The field at full resolution.
    High,
    /// Whatever [`Detail`] has been set to.
    #[value(skip)]
    Custom,
}

/// What a level of quality comes to.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// The field's resolution beside the canvas's.
    pub field: f32,
    /// The same for the light.
    pub light: f32,
    /// The share of glitter that is drawn.
    pub glitter: f32,
}

const LEVELS: [Detail; 3] = [
    Detail { field: 0.4, light: 0.125, glitter: 0.3 },
    Detail { field: 0.67, light: 0.2, glitter: 0.6 },
    Detail { field: 1.0, light: 0.25, glitter: 1.0 },
];

/// Picks the level for [`Quality::Auto`].
#[derive(Resource, Default)]
struct Governor {
    level: usize,
    /// The lowest level that has proved too slow. Never going back to it rules out oscillation.
    too_slow: Option<usize>,
    frames: Vec<f32>,
}

impl Governor {
    fn observe(&mut self, frame: f32) {
        self.frames.push(frame);
        if self.frames.iter().sum::<f32>() < SPELL || self.frames.len() < 8 {
            return;
        }
        self.frames.sort_unstable_by(f32::total_cmp);
        let median = self.frames[self.frames.len() / 2];
        self.frames.clear();
        if median > SLOW_FRAME {
            self.too_slow = Some(self.level);
            self.level = self.level.saturating_sub(1);
        } else if median < 0.8 * SLOW_FRAME
            && self.level + 1 < self.too_slow.unwrap_or(LEVELS.len())
        {
            self.level += 1;
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Quality>()
        .init_resource::<Governor>()
        .insert_resource(LEVELS[0])
        .add_systems(
            PostUpdate,
            (
                start_afresh.run_if(
                    resource_changed::<Quality>.or_else(resource_changed::<crate::scene::Scene>),
                ),
                govern,
            )
                .chain()
                .before(frame)
                .in_set(ViewSystems::Frame),
        );
}

fn start_afresh(
    quality: Res<Quality>,
    adapter: Res<RenderAdapterInfo>,
    mut governor: ResMut<Governor>,
    mut detail: ResMut<Detail>,
) {
    let level = match *quality {
        Quality::Custom => return,
        Quality::Low => 0,
        Quality::Auto if adapter.device_type == wgpu::DeviceType::Cpu => 0,
        Quality::Medium => 1,
        Quality::High | Quality::Auto => 2,
    };
    *governor = Governor { level, ..default() };
    *detail = LEVELS[level];
}

fn govern(
    quality: Res<Quality>,
    real: Res<Time<Real>>,
    playback: Res<Time<Virtual>>,
    pacing: Option<Res<bevy::winit::WinitSettings>>,
    mut governor: ResMut<Governor>,
    mut detail: ResMut<Detail>,
) {
    // Frames that wait on purpose say nothing about how fast drawing is.
    let flat_out =
        pacing.is_some_and(|pacing| pacing.focused_mode == bevy::winit::UpdateMode::Continuous);
    if *quality == Quality::Auto && flat_out && !playback.is_paused() {
        governor.observe(real.delta_secs());
        detail.set_if_neq(LEVELS[governor.level]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels taken over two minutes on a machine whose frames cost this much at each.
    fn levels_taken(start: usize, costs: [f32; 3]) -> Vec<usize> {
        let mut governor = Governor { level: start, ..default() };
        let mut levels = vec![start];
        for _ in 0..7200 {
            governor.observe(costs[governor.level]);
            levels.push(governor.level);
        }
        levels.dedup();
        levels
    }

    #[test]
    fn auto_settles_on_the_highest_level_that_is_fast_enough() {
        assert_eq!(levels_taken(0, [0.016, 0.016, 0.016]), [0, 1, 2]);
        assert_eq!(levels_taken(0, [0.016, 0.016, 0.03]), [0, 1, 2, 1]);
        assert_eq!(levels_taken(2, [0.016, 0.03, 0.05]), [2, 1, 0]);
        assert_eq!(levels_taken(0, [0.04, 0.06, 0.09]), [0]);
    }
}
