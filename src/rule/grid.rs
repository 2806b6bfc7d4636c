//! The space that cells live in: its size and how its edges join.

/// A grid whose top-left cell is (0,0). A side of `None` is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub edges: Edges,
}

/// How the finite sides of a grid join. Shifts, twists and spheres need both sides finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// `:P`. Cells outside are dead.
    #[default]
    Dead,
    /// `:T`. At most one shift is not zero: `:T6+2,6` has `shift_x` 2.
    Torus { shift_x: i32, shift_y: i32 },
    /// `:K`. One pair of edges joins mirrored, and on an even side perhaps one cell further on.
    Klein { twist: Twist, shifted: bool },
    /// `:C`. Both pairs join mirrored.
    Cross,
    /// `:S`. On a square, the top joins the left and the bottom joins the right.
    Sphere,
}

/// The pair of edges that a Klein bottle mirrors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Twist {
    /// `:K10*,20`
    TopAndBottom,
    /// `:K10,20*`
    LeftAndRight,
}

impl Edges {
    /// A torus with no shift.
    pub const WRAP: Self = Self::Torus { shift_x: 0, shift_y: 0 };
}

impl Grid {
    /// The open plane.
    pub const UNBOUNDED: Self = Self { width: None, height: None, edges: Edges::Dead };

    pub fn sized(width: u32, height: u32, edges: Edges) -> Self {
        Self { width: Some(width), height: Some(height), edges }
    }

    /// Width and height, if both are finite.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.width.zip(self.height)
    }

    pub fn is_unbounded(&self) -> bool {
        self.width.is_none() && self.height.is_none()
    }

    /// The cell that shows at (x, y), which is at most one cell outside; `None` if it is dead space.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let crossings =
            |at: i64, side: Option<u32>| side.map_or(0, |side| at.div_euclid(side.into()));
        let (across, down) = (crossings(x, self.width), crossings(y, self.height));
        if across == 0 && down == 0 {
            return Some((x, y));
        }
        let wrap = |at: i64, side: Option<u32>| side.map_or(at, |side| at.rem_euclid(side.into()));
        // A Klein bottle shifts the way that Golly runs it; its manual draws the other way.
        let mirror = |at: i64, crossed: i64, shifted: bool| {
            if crossed == 0 { at } else { -1 - at - i64::from(shifted) }
        };
        let (x, y) = match self.edges {
            Edges::Dead => return None,
            Edges::Torus { shift_x, shift_y } => {
                (x + down * i64::from(shift_x), y + across * i64::from(shift_y))
            }
            Edges::Klein { twist: Twist::TopAndBottom, shifted } => (mirror(x, down, shifted), y),
            Edges::Klein { twist: Twist::LeftAndRight, shifted } => (x, mirror(y, across, shifted)),
            Edges::Cross => (mirror(x, down, false), mirror(y, across, false)),
            Edges::Sphere if across != 0 && down != 0 => (x - across, y - down),
            Edges::Sphere => (y - down, x - across),
        };
        Some((wrap(x, self.width), wrap(y, self.height)))
    }
}

#[cfg(test)]
mod tests {
    use crate::rule::RuleSpec;

    /// Each picture is a grid of lettered cells with what bgolly shows round it.
    #[test]
    fn edges_join_as_in_golly() {
        for (suffix, picture) in [
            (":P2,2", ".... .AB. .CD. ...."),
            (":T4+1,2", "GHEFGH DABCDA HEFGHE ABCDAB"),
            (":K4*,2", "EHGFEH DABCDA HEFGHE ADCBAD"),
            (":K4*+1,2", "HGFEHG DABCDA HEFGHE DCBADC"),
            (":K2,4*+1", "HGHG FABE DCDC BEFA HGHG FABE"),
            (":C3,2", "AFEDC FABCD CDEFA DCBAF"),
            (":S2", "AACB AABC BCDD CBDD"),
        ] {
            let grid = RuleSpec::parse(&format!("Life{suffix}")).unwrap().grid.unwrap();
            let [width, height] = [grid.width, grid.height].map(|side| i64::from(side.unwrap()));
            let letter = |(x, y)| char::from(b'A' + (y * width + x) as u8);
            let row = |y| (-1..=width).map(|x| grid.resolve(x, y).map_or('.', letter)).collect();
            assert_eq!((-1..=height).map(row).collect::<Vec<String>>().join(" "), picture);
        }
    }
}
