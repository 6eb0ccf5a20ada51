//! The projection by iteration, for groups too large to solve directly and for sustained contact.
//!
//! Projected Gauss–Seidel with conjugate-gradient momentum: Silcowitz-Hansen, Niebe and Erleben,
//! "A nonsmooth nonlinear conjugate gradient method for interactive contact force problems", 2010.

use super::Group;

impl Group {
    /// Improves on the impulses that the contacts hold, for at most `sweeps` sweeps. Returns
    /// whether every contact ended within its noise.
    pub fn relax(&mut self, sweeps: usize) -> bool {
        let count = self.contacts.len();
        let masses: Vec<_> = (0..count).map(|contact| self.mobility(contact).recip()).collect();
        let mut changes = vec![0.0; count];
        let mut momentum = vec![0.0; count];
        let mut last_size = 0.0;

        for sweep in 1..=sweeps {
            let mut size = 0.0;
            let mut converged = true;
            for (contact, (change, mass)) in changes.iter_mut().zip(&masses).enumerate() {
                *change = (self.approach(contact) * mass).max(-self.contacts[contact].impulse);
                self.push(contact, *change);
                size += *change * *change / mass;
                converged &= change.abs() <= 0.5 * self.contacts[contact].noise * mass;
            }
            if converged {
                return true;
            }
            if size < last_size && sweep < sweeps {
                let carry = size / last_size;
                for (contact, (momentum, change)) in momentum.iter_mut().zip(&changes).enumerate() {
                    let extra = (*momentum * carry).max(-self.contacts[contact].impulse);
                    self.push(contact, extra);
                    *momentum = extra + change;
                }
            } else {
                momentum.copy_from_slice(&changes);
            }
            last_size = size;
        }
        false
    }
}
