//! Runs every pair of calls at the same time, and holds each outcome against those of running one
//! after the other.
//!
//! The second call runs at each host call of the first in turn. Seeded schedules then switch back
//! and forth between the two.

mod calls;
mod scheduler;
mod state;

use crate::support::Fixture;
use calls::{CALLS, Call, Scene};
use scheduler::run_at_once;
use state::state;

const SEEDS: u64 = 6;
/// The answer of a call that was turned away because the session was being closed or deleted.
const REFUSED: &str = "refused";

#[derive(Debug, PartialEq)]
struct Outcome {
    answers: [String; 2],
    state: Vec<String>,
}

struct Pair<'a> {
    scene: &'a Scene,
    fixture: Fixture,
    calls: [Call; 2],
}

impl Pair<'_> {
    fn outcome(&self, run: impl FnOnce([&dyn Fn() -> String; 2]) -> [String; 2]) -> Outcome {
        self.fixture.host.restore(&self.scene.fixture.host);
        let answer = |index: usize| (self.calls[index].1)(&self.fixture, self.scene);
        let answers = run([&|| answer(0), &|| answer(1)]);
        Outcome { answers, state: state(&self.fixture) }
    }

    /// Either order, or one call alone while the other is refused without any effect.
    fn allowed(&self) -> [Outcome; 4] {
        [
            self.outcome(|[first, second]| [first(), second()]),
            self.outcome(|[first, second]| {
                let second = second();
                [first(), second]
            }),
            self.outcome(|[first, _]| [first(), REFUSED.into()]),
            self.outcome(|[_, second]| [REFUSED.into(), second()]),
        ]
    }

    fn check(&self) {
        let (allowed, faults) = (self.allowed(), &self.fixture.host.faults);
        let check = |turns: &[u64]| {
            let outcome = self.outcome(|calls| run_at_once(faults, calls, turns));
            let names = self.calls.map(|(name, _)| name);
            assert!(
                allowed.contains(&outcome),
                "{names:?} in turns of {turns:?}:\n{}",
                differences(&outcome, &allowed)
            );
        };
        let length = |index: usize| {
            let mut count = 0;
            self.outcome(|calls| {
                let start = faults.calls();
                calls[index]();
                count = faults.calls() - start;
                Default::default()
            });
            count.max(1)
        };
        let lengths = [length(0), length(1)];
        (0..lengths[0]).for_each(|before| check(&[before]));
        for mut seed in 0..SEEDS {
            seed += lengths[0] * 1000 + lengths[1] * 10;
            let mut random = |below: u64| {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (seed >> 33) % below
            };
            let mut turns = lengths.map(&mut random).to_vec();
            turns.extend((0..40).map(|_| 1 + random(6)));
            check(&turns);
        }
    }
}

fn differences(outcome: &Outcome, allowed: &[Outcome]) -> String {
    let only = |a: &Outcome, b: &Outcome| {
        a.state.iter().filter(|line| !b.state.contains(line)).cloned().collect::<Vec<_>>()
    };
    let describe = |other: &Outcome| {
        let (more, fewer) = (only(outcome, other), only(other, outcome));
        format!(
            "against {:.200?}\n  it has {more:.200?}\n  and lacks {fewer:.200?}\n",
            other.answers
        )
    };
    format!("{:.200?}\n{}", outcome.answers, allowed.iter().map(describe).collect::<String>())
}

/// The pairs whose first call has this place, of every `SHARES` in the list.
fn check_share(share: usize) {
    const SHARES: usize = 2;
    let scene = Scene::new();
    for first in CALLS.into_iter().skip(share).step_by(SHARES) {
        for second in CALLS {
            Pair { scene: &scene, fixture: Fixture::new(), calls: [first, second] }.check();
        }
    }
}

#[test]
fn one_half_of_all_pairs_of_calls_end_as_if_one_ran_after_the_other() {
    check_share(0);
}

#[test]
fn the_other_half_do_too() {
    check_share(1);
}
