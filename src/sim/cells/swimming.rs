//! Under the classic rules cells swim straight on, and find their own pace again after a push.

use bevy::prelude::*;

use super::{Cell, Inside, Prey};
use crate::{
    physics::TICK,
    sim::{
        bodies::Velocity,
        settings::{Life, Rules},
    },
};

pub fn steer(
    life: Res<Life>,
    mut cells: Query<(&mut Cell, &mut Velocity, Option<&Prey>), Without<Inside>>,
) {
    let regained = -libm::expm1(-life.recovery * TICK);
    cells.iter_mut().for_each(|(mut cell, mut velocity, prey)| {
        if cell.safe_for > 0.0 {
            cell.safe_for = (cell.safe_for - TICK).max(0.0);
        }
        let (speed, pace) = (velocity.0.length(), cell.laden_pace(prey, &life));
        if life.rules == Rules::Classic && speed > 0.0 && pace > 0.0 {
            velocity.0 *= 1.0 + (pace / speed - 1.0) * regained;
        }
    });
}
