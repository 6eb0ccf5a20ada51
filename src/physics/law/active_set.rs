//! The projection to round-off, by the dual active-set method of Goldfarb and Idnani (1983).
//!
//! Velocities are scaled by √mass, which makes each contact a unit vector and the projection
//! Euclidean. Working on those vectors, and not on their Gram matrix, is what lets it cope with
//! redundant contacts and with mass ratios of 10¹⁸.

use super::{Contact, Group, WALLS};

/// A contact whose unit vector is within this of the active ones' span adds nothing new.
const REDUNDANT: f64 = 1e-11;

/// The contacts that push, with a QR factorisation of their vectors.
#[derive(Default)]
struct Active {
    contacts: Vec<usize>,
    pushes: Vec<f64>,
    orthonormal: Vec<Vec<f64>>,
    /// The columns of the triangular factor.
    triangle: Vec<Vec<f64>>,
}

impl Group {
    /// Projects in time cubic in the contacts. Every `least_speed` must be zero or less.
    pub fn project_directly(&mut self) {
        let count = self.contacts.len();
        let scales: Vec<_> = (0..count).map(|contact| self.mobility(contact).sqrt()).collect();
        let mut active = Active::default();
        let mut settled = vec![false; count];

        // Exact arithmetic ends far sooner; the bound is for round-off that cycles.
        for _ in 0..10 * count {
            let Some(entering) = (0..count)
                .filter(|&contact| !settled[contact] && self.approaches(contact))
                .max_by(|&a, &b| {
                    (self.approach(a) / scales[a]).total_cmp(&(self.approach(b) / scales[b]))
                })
            else {
                break;
            };
            settled[entering] = true;
            let mut push = 0.0;
            loop {
                let (within, beyond) = active.split(self.vector(entering));
                let freedom = dot(&beyond, &beyond);
                let to_stop = (freedom > REDUNDANT * REDUNDANT)
                    .then(|| self.approach(entering).max(0.0) / scales[entering] / freedom);
                let relief = active.solve(&within);
                let leaving = (0..relief.len())
                    .filter(|&place| relief[place] > REDUNDANT)
                    .map(|place| (active.pushes[place] / relief[place], place))
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                    .filter(|&(step, _)| to_stop.is_none_or(|to_stop| step < to_stop));
                let Some(step) = leaving.map(|(step, _)| step).or(to_stop) else {
                    self.contacts[entering].impulse += push / scales[entering];
                    break;
                };

                if to_stop.is_some() {
                    self.shift(&beyond, step);
                }
                push += step;
                for (push, relief) in active.pushes.iter_mut().zip(&relief) {
                    *push = (*push - step * relief).max(0.0);
                }
                let Some((_, place)) = leaving else {
                    active.contacts.push(entering);
                    active.pushes.push(push);
                    active.extend_factors(within, beyond);
                    break;
                };
                settled[active.contacts[place]] = false;
                active.remove(place, self);
            }
        }
        for (&contact, push) in active.contacts.iter().zip(active.pushes) {
            self.contacts[contact].impulse += push / scales[contact];
        }
    }

    /// A contact's unit vector: two numbers for each member.
    fn vector(&self, contact: usize) -> Vec<f64> {
        let Contact { a, b, normal, .. } = self.contacts[contact];
        let mut vector = vec![0.0; 2 * self.members.len()];
        for (member, normal) in [(a, -normal), (b, normal)] {
            let share = (self.members[member].inverse_mass / self.mobility(contact)).sqrt();
            (normal * share).write_to_slice(&mut vector[2 * member..]);
        }
        vector
    }

    fn shift(&mut self, direction: &[f64], step: f64) {
        for (member, pair) in self.members.iter_mut().zip(direction.chunks(2)).skip(WALLS + 1) {
            member.velocity +=
                bevy::math::DVec2::from_slice(pair) * (step * member.inverse_mass.sqrt());
        }
    }
}

impl Active {
    /// A vector's coordinates in the orthonormal basis, and what is left of it. The second pass
    /// of Gram–Schmidt recovers what cancellation lost in the first.
    fn split(&self, mut vector: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        let mut within = vec![0.0; self.orthonormal.len()];
        for _ in 0..2 {
            for (coordinate, axis) in within.iter_mut().zip(&self.orthonormal) {
                let along = dot(axis, &vector);
                if along != 0.0 {
                    *coordinate += along;
                    vector.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
                }
            }
        }
        (within, vector)
    }

    /// The mix of the active contacts' vectors that has these coordinates.
    fn solve(&self, coordinates: &[f64]) -> Vec<f64> {
        let mut mix = coordinates.to_vec();
        for (place, column) in self.triangle.iter().enumerate().rev() {
            mix[place] /= column[place];
            for row in 0..place {
                mix[row] -= column[row] * mix[place];
            }
        }
        mix
    }

    fn extend_factors(&mut self, mut within: Vec<f64>, mut beyond: Vec<f64>) {
        let length = dot(&beyond, &beyond).sqrt();
        beyond.iter_mut().for_each(|value| *value /= length);
        within.push(length);
        self.orthonormal.push(beyond);
        self.triangle.push(within);
    }

    fn remove(&mut self, place: usize, group: &Group) {
        self.contacts.remove(place);
        self.pushes.remove(place);
        self.orthonormal.truncate(place);
        self.triangle.truncate(place);
        for later in place..self.contacts.len() {
            let (within, beyond) = self.split(group.vector(self.contacts[later]));
            self.extend_factors(within, beyond);
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
