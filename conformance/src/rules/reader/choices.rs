//! The readings of a trace. A line may be that of either of two categories of one name, and a
//! call may belong to either of two `dlopen`s.

/// For each ambiguous line so far, which of how many candidates this reading takes.
#[derive(Default)]
pub(in crate::rules) struct Choices {
    made: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    /// The first reading takes candidate 0 throughout, which is objc4's.
    pub(super) fn among(&mut self, candidates: usize) -> usize {
        if candidates < 2 {
            return 0;
        }
        self.made.extend((self.next == self.made.len()).then_some((0, candidates)));
        self.next += 1;
        self.made[self.next - 1].0
    }

    /// Goes on to the next reading, as an odometer counts. Returns `false` after the last.
    pub(in crate::rules) fn advance(&mut self) -> bool {
        while let Some((taken, candidates)) = self.made.pop() {
            if taken + 1 < candidates {
                self.made.push((taken + 1, candidates));
                break;
            }
        }
        self.next = 0;
        !self.made.is_empty()
    }
}
