//! Runs two calls as coroutines, which change places only between host calls.

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use satchel_uploads::testing::{Faults, Gap};
use std::cell::Cell;
use std::rc::Rc;

const STACK_BYTES: usize = 1 << 20;
/// A call that waits lets the other make so many host calls before it looks again.
const CALLS_WHILE_WAITING: u64 = 5;

/// The first call makes `turns[0]` host calls, the second `turns[1]`, and so on in turn. Past the
/// list, a call runs until it ends or has to wait.
pub fn run_at_once(faults: &Faults, calls: [&dyn Fn() -> String; 2], turns: &[u64]) -> [String; 2] {
    let current = Rc::new(Cell::new(std::ptr::null::<Yielder<(), Gap>>()));
    let seen = Rc::clone(&current);
    faults.schedule(Some(Rc::new(move |gap| {
        let own = seen.get();
        // SAFETY: only a coroutine makes host calls, and each sets this whenever it goes on.
        unsafe { (*own).suspend(gap) };
        seen.set(own);
    })));
    let mut coroutines = calls.map(|call| {
        let current = Rc::clone(&current);
        let body = move |yielder: &Yielder<(), Gap>, ()| {
            current.set(yielder);
            call()
        };
        // SAFETY: the coroutines are dropped before this function returns.
        unsafe { Coroutine::with_stack_unchecked(DefaultStack::new(STACK_BYTES).unwrap(), body) }
    });
    let (mut answers, mut turns) = ([None, None], turns.iter().copied());
    let (mut index, mut other_waits) = (0, false);
    while answers.contains(&None) {
        let rest = if other_waits { CALLS_WHILE_WAITING } else { u64::MAX };
        let length = turns.next().unwrap_or(rest);
        other_waits = false;
        let mut steps = 0;
        while answers[index].is_none() && steps <= length && !other_waits {
            match coroutines[index].resume(()) {
                CoroutineResult::Return(answer) => answers[index] = Some(answer),
                CoroutineResult::Yield(gap) => other_waits = gap == Gap::Waiting,
            }
            steps += 1;
        }
        index = 1 - index;
    }
    faults.schedule(None);
    answers.map(Option::unwrap)
}
