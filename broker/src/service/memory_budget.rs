//! A cap on the memory that large requests hold together. Small ones never ask for any, so a flood
//! cannot shut them out.

use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const FREE_BYTES: usize = 64 << 10;

#[derive(Debug, thiserror::Error)]
#[error(
    "the broker has no room for another large request; try again, or raise server.request_bytes"
)]
pub struct MemoryBudgetFull;

#[derive(Clone)]
pub struct MemoryBudget(Arc<Semaphore>);

impl MemoryBudget {
    pub fn new(bytes: usize) -> Self {
        MemoryBudget(Arc::new(Semaphore::new(bytes.min(Semaphore::MAX_PERMITS))))
    }

    pub fn claim(&self) -> MemoryClaim {
        MemoryClaim {
            memory: self.clone(),
            permit: None,
            bytes: 0,
        }
    }
}

/// Holds the most that it has ever needed, until it is dropped.
pub struct MemoryClaim {
    memory: MemoryBudget,
    permit: Option<OwnedSemaphorePermit>,
    bytes: usize,
}

impl MemoryClaim {
    pub fn grow(&mut self, bytes: usize) -> Result<(), MemoryBudgetFull> {
        self.bytes = self.bytes.saturating_add(bytes);
        let held = FREE_BYTES
            + self
                .permit
                .as_ref()
                .map_or(0, OwnedSemaphorePermit::num_permits);
        let Some(lacking @ 1..) = self.bytes.checked_sub(held) else {
            return Ok(());
        };
        let lacking = u32::try_from(lacking).map_err(|_| MemoryBudgetFull)?;
        let more = self
            .memory
            .0
            .clone()
            .try_acquire_many_owned(lacking)
            .map_err(|_| MemoryBudgetFull)?;
        match &mut self.permit {
            Some(permit) => permit.merge(more),
            None => self.permit = Some(more),
        }
        Ok(())
    }

    /// Counts from nothing again, within what it holds.
    pub fn rewind(&mut self) {
        self.bytes = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn claims_never_hold_more_than_the_budget_and_give_it_all_back(
            sizes in prop::collection::vec(0..400_000usize, 0..40),
        ) {
            let memory = MemoryBudget::new(1 << 20);
            let granted = |&bytes: &usize| {
                let mut claim = memory.claim();
                claim.grow(bytes / 2).ok()?;
                claim.grow(bytes - bytes / 2).ok()?;
                Some(claim)
            };
            let claims: Vec<MemoryClaim> = sizes.iter().filter_map(granted).collect();
            let held = claims.iter().map(|claim| claim.bytes.saturating_sub(FREE_BYTES));
            prop_assert!(held.sum::<usize>() <= 1 << 20);
            prop_assert!(memory.claim().grow(FREE_BYTES).is_ok());
            drop(claims);
            prop_assert!(memory.claim().grow(FREE_BYTES + (1 << 20)).is_ok());
        }
    }
}
