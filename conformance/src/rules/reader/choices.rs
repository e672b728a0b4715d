//! The readings of a trace. A line may be that of either of two categories of one name, and a
//! call may belong to either of two `dlopen`s.

/// One reading. It takes candidate 0, which is objc4's, wherever it does not say otherwise.
#[derive(Default)]
pub(in crate::rules) struct Choices {
    /// The numbers of some ambiguous lines, each with the candidate to take there.
    departures: Vec<(usize, usize)>,
    /// How many candidates each ambiguous line so far has had.
    met: Vec<usize>,
}

impl Choices {
    pub(super) fn among(&mut self, candidates: usize) -> usize {
        let number = self.met.len();
        self.met.extend((candidates > 1).then_some(candidates));
        let departure = self.departures.iter().find(|it| candidates > 1 && it.0 == number);
        departure.map_or(0, |it| it.1)
    }

    /// The readings that depart from objc4's in one more place, after the last of this one's.
    pub(in crate::rules) fn further(&self) -> impl Iterator<Item = Choices> {
        let lines = self.departures.last().map_or(0, |it| it.0 + 1)..self.met.len();
        let more = lines.flat_map(|line| (1..self.met[line]).map(move |taken| (line, taken)));
        more.map(|it| Choices { departures: [&self.departures[..], &[it]].concat(), met: vec![] })
    }
}
