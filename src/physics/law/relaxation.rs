//! The projection by iteration, for groups too large to solve directly and for sustained contact.
//!
//! Projected Gauss–Seidel with conjugate-gradient momentum: Silcowitz-Hansen, Niebe and Erleben,
//! "A nonsmooth nonlinear conjugate gradient method for interactive contact force problems", 2010.

use bevy::math::DVec2;

use super::{Group, WALLS};

/// A large group's contacts are taken in turn from this many stretches of their list. Neighbours in
/// the list share a body, and the processor cannot start on one before the other is done.
const STRETCHES: usize = 16;
/// A group is large with this many contacts.
const LARGE: usize = 64;

/// A contact, with all that a sweep needs of it at hand.
struct Row {
    contact: u32,
    /// Its two places among the velocities, and what a unit of impulse adds to each.
    sides: [u32; 2],
    shoves: [DVec2; 2],
    /// Its normal and its least speed, times the mass that it moves.
    gauge: DVec2,
    bias: f64,
    mobility: f64,
    tolerance: f64,
    impulse: f64,
    change: f64,
    momentum: f64,
}

impl Row {
    /// Adds `change` to the impulse, or as much as leaves it a push. Returns what it added.
    #[inline(always)]
    fn push(&mut self, change: impl Fn(&Self, DVec2) -> f64, velocities: &mut [DVec2]) -> f64 {
        let [a, b] = self.sides.map(|side| side as usize);
        let before = [velocities[a], velocities[b]];
        let wanted = change(self, before[0] - before[1]);
        let change = if wanted > -self.impulse { wanted } else { -self.impulse };
        self.impulse += change;
        velocities[a] = before[0] + self.shoves[0] * change;
        velocities[b] = before[1] + self.shoves[1] * change;
        change
    }
}

impl Group {
    /// Improves on the impulses that the contacts hold, for at most `sweeps` sweeps. Returns
    /// whether every contact ended within its noise.
    pub fn relax(&mut self, sweeps: usize) -> bool {
        let mut velocities = Vec::from_iter(self.members.iter().map(|member| member.velocity));
        let mut rows = self.rows(&mut velocities);
        let converged = sweep(&mut rows, &mut velocities, sweeps);
        for (member, velocity) in self.members.iter_mut().zip(velocities) {
            member.velocity = velocity;
        }
        rows.iter().for_each(|row| self.contacts[row.contact as usize].impulse = row.impulse);
        converged
    }

    /// Each contact with a wall gets a velocity of its own, so that they do not all share one.
    fn rows(&self, velocities: &mut Vec<DVec2>) -> Vec<Row> {
        let count = self.contacts.len();
        let stride = if count < LARGE { count } else { count.div_ceil(STRETCHES) };
        let order = (0..stride).flat_map(|first| (first..count).step_by(stride));
        let mut rows = Vec::with_capacity(count);
        order.for_each(|index| {
            let (contact, mobility) = (self.contacts[index], self.mobility(index));
            let mass = mobility.recip();
            let sides = [contact.a, contact.b].map(|member| {
                if member != WALLS {
                    return member as u32;
                }
                velocities.push(DVec2::ZERO);
                velocities.len() as u32 - 1
            });
            let shove = |member: usize| contact.normal * self.members[member].inverse_mass;
            rows.push(Row {
                contact: index as u32,
                sides,
                shoves: [-shove(contact.a), shove(contact.b)],
                gauge: contact.normal * mass,
                bias: contact.least_speed * mass,
                mobility,
                tolerance: 0.5 * contact.noise * mass,
                impulse: contact.impulse,
                change: 0.0,
                momentum: 0.0,
            });
        });
        rows
    }
}

fn sweep(rows: &mut [Row], velocities: &mut [DVec2], sweeps: usize) -> bool {
    let mut last_size = 0.0;
    for sweep in 1..=sweeps {
        let (mut size, mut converged) = (0.0, true);
        for row in &mut *rows {
            row.change = row.push(|row, closing| row.bias + closing.dot(row.gauge), velocities);
            size += row.change * row.change * row.mobility;
            converged &= row.change.abs() <= row.tolerance;
        }
        if converged {
            return true;
        }
        if size < last_size && sweep < sweeps {
            let carry = size / last_size;
            for row in &mut *rows {
                row.momentum = row.push(|row, _| row.momentum * carry, velocities) + row.change;
            }
        } else {
            rows.iter_mut().for_each(|row| row.momentum = row.change);
        }
        last_size = size;
    }
    false
}
