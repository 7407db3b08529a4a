//! The latest steps of an open attempt with their pages, in little memory. Most of a page is what
//! the next step sees too, so only the rest is held.

use decision_broker_proto::v1::TraceStep;
use prost::Message;
use std::collections::VecDeque;

/// Beside the last step.
const MAX_BYTES: usize = 256 << 10;

struct HeldStep {
    /// Encoded, and without its page.
    outline: Box<[u8]>,
    /// How many bytes its page shares with the next, at the start and at the end.
    shared: (usize, usize),
    /// What stands between those.
    own: Box<[u8]>,
}

#[derive(Default)]
pub struct HeldSteps(VecDeque<HeldStep>);

fn count_equal<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> usize {
    pairs.take_while(|(one, other)| one == other).count()
}

impl HeldSteps {
    /// The earliest steps are given up where there is no room.
    pub fn push(&mut self, outline: &TraceStep, page: String) {
        let page = page.into_bytes();
        if let Some(last) = self.0.back_mut() {
            let start = count_equal(last.own.iter().zip(&page));
            let rest = &last.own[start..];
            let end = count_equal(rest.iter().rev().zip(page[start..].iter().rev()));
            last.shared = (start, end);
            last.own = rest[..rest.len() - end].into();
        }
        let size = |step: &HeldStep| step.outline.len() + step.own.len();
        while self.0.iter().map(size).sum::<usize>() > MAX_BYTES {
            self.0.pop_front();
        }
        self.0.push_back(HeldStep {
            outline: outline.encode_to_vec().into(),
            shared: (0, 0),
            own: page[..].into(),
        });
    }

    /// The latest first.
    pub fn into_steps(self) -> impl Iterator<Item = TraceStep> {
        let mut page = Vec::new();
        self.0.into_iter().rev().filter_map(move |step| {
            let (start, end) = step.shared;
            page.splice(start..page.len() - end, step.own);
            Some(TraceStep {
                page: String::from_utf8_lossy(&page).into(),
                ..TraceStep::decode(&*step.outline).ok()?
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn held(pages: &[String]) -> Vec<(u32, String)> {
        let mut held = HeldSteps::default();
        for (number, page) in (1..).zip(pages) {
            let outline = TraceStep {
                number,
                ..TraceStep::default()
            };
            held.push(&outline, page.clone());
        }
        let mut steps = Vec::from_iter(held.into_steps().map(|step| (step.number, step.page)));
        steps.reverse();
        steps
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn each_step_comes_back_with_its_page(pages in prop::collection::vec("[aéè😀😁]{0,6}", 0..8)) {
            prop_assert_eq!(held(&pages), Vec::from_iter((1..).zip(pages.clone())));
        }
    }

    #[test]
    fn the_earliest_are_given_up_and_the_rest_stay_whole() {
        let pages = ["a", "b", "c", "d"].map(|letter| letter.repeat(MAX_BYTES / 3));
        assert_eq!(held(&pages), Vec::from_iter((1..).zip(pages).skip(1)));
    }
}
