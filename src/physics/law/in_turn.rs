//! The four methods that take a group's hits one pair at a time. They are here for comparison.

use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;

use super::Group;

/// Up to this many contacts, every order is tried. Beyond it, orders are sampled.
const EXHAUSTIVE: usize = 5;
/// How many orders a sample has.
const SAMPLED_ORDERS: usize = 64;
/// The orders share a group's rounds, but each gets at least this many.
const FEWEST_ROUNDS: usize = 2000;
/// Orders agree if no velocity differs by more than this share of the group's top speed.
const AGREEMENT: f64 = 1e-9;

impl Group {
    pub(super) fn shift_time(&mut self, restitution: f64, rounds: usize) -> f64 {
        self.in_order(&Vec::from_iter(0..self.contacts.len()), restitution, rounds)
    }

    /// Gives each contact a slightly different hair of a gap, and plays out the hits as they come.
    /// Only the gaps' ratios matter, so the bodies themselves stay where they are.
    pub(super) fn shift_position(&mut self, restitution: f64, rounds: usize) -> f64 {
        let mut rng = Pcg32::seed_from_u64(0);
        let mut gaps: Vec<f64> =
            self.contacts.iter().map(|_| rng.random_range(1.0..1.01)).collect();
        for _ in 0..rounds + gaps.len() {
            let Some((wait, next)) = (0..gaps.len())
                .filter(|&contact| self.approaches(contact))
                .map(|contact| (gaps[contact] / self.approach(contact), contact))
                .min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return 0.0;
            };
            for (contact, gap) in gaps.iter_mut().enumerate() {
                *gap = (*gap - self.approach(contact) * wait).max(0.0);
            }
            self.bounce(next, restitution);
        }
        self.project()
    }

    pub(super) fn average(&mut self, restitution: f64, rounds: usize) -> f64 {
        let start = self.clone();
        let mut jam_loss = 0.0;
        for (count, (outcome, loss)) in (1..).zip(start.every_order(restitution, rounds)) {
            let share = 1.0 / f64::from(count);
            self.blend(&outcome, share);
            jam_loss += (loss - jam_loss) * share;
        }
        self.project();
        jam_loss
    }

    pub(super) fn orders_agree(&self, restitution: f64, rounds: usize) -> bool {
        let top_speed =
            self.members.iter().map(|member| member.velocity.length()).fold(0.0, f64::max);
        let mut outcomes =
            self.every_order(restitution, rounds).map(|(outcome, _)| outcome.members);
        let first = outcomes.next().unwrap_or_default();
        outcomes.all(|other| {
            let mut pairs = first.iter().zip(&other);
            pairs.all(|(a, b)| a.velocity.distance(b.velocity) <= AGREEMENT * top_speed)
        })
    }

    /// The outcome and the jam loss of each order.
    fn every_order(&self, restitution: f64, rounds: usize) -> impl Iterator<Item = (Self, f64)> {
        let count = self.contacts.len();
        let orders: Vec<Vec<usize>> = if count <= EXHAUSTIVE {
            (0..count).permutations(count).collect()
        } else {
            let mut rng = Pcg32::seed_from_u64(0);
            let mut order = Vec::from_iter(0..count);
            let mut shuffled = || {
                order.shuffle(&mut rng);
                order.clone()
            };
            (0..SAMPLED_ORDERS).map(|_| shuffled()).collect()
        };
        let rounds = (rounds / orders.len()).max(rounds.min(FEWEST_ROUNDS));
        orders.into_iter().map(move |order| {
            let mut outcome = self.clone();
            let jam_loss = outcome.in_order(&order, restitution, rounds);
            (outcome, jam_loss)
        })
    }

    /// Goes round the contacts in `order` until none approaches.
    fn in_order(&mut self, order: &[usize], restitution: f64, rounds: usize) -> f64 {
        for _ in 0..rounds {
            let mut quiet = true;
            for &contact in order {
                if self.approaches(contact) {
                    self.bounce(contact, restitution);
                    quiet = false;
                }
            }
            if quiet {
                return 0.0;
            }
        }
        self.project()
    }
}
