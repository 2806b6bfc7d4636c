//! Any function of nine cells, as a circuit of multiplexers.
//!
//! The circuit is the rule's binary decision diagram, read from the bottom up: a layer for each
//! cell, in which every gate picks one of two earlier results by that cell. Each gate is applied
//! to several rows at once, so that interpreting it costs little beside the vector work.

use super::{Buffer, Lanes, Rows};
use crate::rule::Rule;

/// Rows that pass through the circuit together.
const BATCH: usize = 8;

/// Neighbourhood bits from the first layer to the last: the centre, then once round the ring.
/// Cells that touch decide most of a rule together, so keeping them close keeps the diagram small.
const ORDER: [usize; 9] = [4, 8, 7, 6, 3, 0, 1, 2, 5];

#[derive(Clone)]
pub struct Circuit {
    /// Each gate's inputs, for a dead cell and a live one. Wire 0 is off, wire 1 is on, and the
    /// gates' outputs follow in order.
    layers: [Vec<[u8; 2]>; 9],
    output: u8,
}

impl Circuit {
    pub fn new(rule: &Rule) -> Self {
        let cells = |index: u16| (0..9).map(|layer| (index >> layer & 1) << ORDER[layer]).sum();
        let mut wires: Vec<u8> = (0..512).map(|index| rule.lives(cells(index)).into()).collect();
        // No function of nine inputs needs more than 141 gates, so a byte can name every wire.
        let mut first_wire = 2;
        let layers = [(); 9].map(|()| {
            let mut gates = Vec::new();
            let mut wire_for = |&inputs @ [dead, alive]: &[u8; 2]| {
                if dead == alive {
                    return dead;
                }
                let known = gates.iter().position(|gate| *gate == inputs);
                let gate = known.unwrap_or_else(|| {
                    gates.push(inputs);
                    gates.len() - 1
                });
                first_wire + gate as u8
            };
            wires = wires.as_chunks().0.iter().map(&mut wire_for).collect();
            first_wire += gates.len() as u8;
            gates
        });
        Self { layers, output: wires[0] }
    }

    pub fn gate_count(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    #[inline(always)]
    pub fn sweep<V: Lanes>(&self, rows: impl Rows<V>, next: &mut [V], scratch: &mut Buffer) {
        let wires =
            scratch.scratch::<V>((2 + self.gate_count()) * BATCH).as_chunks_mut::<BATCH>().0;
        wires[0] = [V::zeroed(); BATCH];
        wires[1] = [!V::zeroed(); BATCH];
        let mut cells = [[V::zeroed(); 3]; BATCH + 2];
        for (batch, next) in next.chunks_mut(BATCH).enumerate() {
            for (row, cells) in cells[..next.len() + 2].iter_mut().enumerate() {
                *cells = rows.get(batch * BATCH + row);
            }
            let mut wire = 2;
            for (gates, bit) in self.layers.iter().zip(ORDER) {
                let selectors: [V; BATCH] =
                    std::array::from_fn(|row| cells[row + 2 - bit / 3][2 - bit % 3]);
                for &[dead, alive] in gates {
                    let (earlier, later) = wires.split_at_mut(wire);
                    let (dead, alive) = (&earlier[usize::from(dead)], &earlier[usize::from(alive)]);
                    for row in 0..BATCH {
                        later[0][row] = selectors[row].select(alive[row], dead[row]);
                    }
                    wire += 1;
                }
            }
            next.copy_from_slice(&wires[usize::from(self.output)][..next.len()]);
        }
    }
}
