//! Union-find.

/// Disjoint sets of numbers, each led by its least.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The number of each member's set, and how many sets there are.
    pub fn numbered(mut self) -> (Vec<usize>, usize) {
        let (mut numbers, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for member in 0..self.0.len() {
            let leader = self.leader(member);
            numbers.push(if leader == member { count } else { numbers[leader] });
            count += usize::from(leader == member);
        }
        (numbers, count)
    }
}
