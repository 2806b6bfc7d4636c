//! The built-in patterns, which `library.tsv` lists.

use std::fmt;
use std::sync::LazyLock;

use crate::budget::Budget;
use crate::formats;
use crate::pattern::Cells;

/// A classic pattern of Conway's Life.
#[derive(Debug)]
pub struct Entry {
    /// What follows `pattern` in a script.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    pub behaviour: Behaviour,
    /// For a pattern that is a single object.
    pub apgcode: Option<&'static str>,
    /// One sentence.
    pub description: &'static str,
    rle: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    StillLife,
    Oscillator { period: u64 },
    Spaceship { period: u64 },
    Gun { period: u64 },
    Methuselah { lifespan: u64 },
}

/// Every entry, grouped by behaviour.
pub fn all() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> =
        LazyLock::new(|| include_str!("library.tsv").lines().filter_map(Entry::parse).collect());
    &ENTRIES
}

/// The entry of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Entry> {
    all().iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
}

pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    all().iter().map(|entry| entry.name)
}

/// What people call the object with this apgcode.
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    all().iter().find(|entry| entry.apgcode == Some(apgcode)).map(|entry| entry.title)
}

/// Text that reads as itself, followed by its common name if it is an apgcode that has one.
pub struct Labelled<'a>(pub &'a str);

impl fmt::Display for Labelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        common_name(self.0).iter().try_for_each(|name| write!(f, " {name}"))
    }
}

impl Entry {
    fn parse(line: &'static str) -> Option<Self> {
        let fields: Vec<_> = line.split('\t').collect();
        let [name, title, kind, generations, apgcode, description, rle] = fields[..] else {
            return None;
        };
        let generations = generations.parse().ok()?;
        let behaviour = match kind {
            "still" => Behaviour::StillLife,
            "oscillator" => Behaviour::Oscillator { period: generations },
            "spaceship" => Behaviour::Spaceship { period: generations },
            "gun" => Behaviour::Gun { period: generations },
            "methuselah" => Behaviour::Methuselah { lifespan: generations },
            _ => return None,
        };
        let apgcode = Some(apgcode).filter(|code| *code != "-");
        Some(Self { name, title, behaviour, apgcode, description, rle })
    }

    /// The cells, with their bounding box at (0,0).
    pub fn cells(&self) -> Cells {
        let read = formats::read_rle(self.rle, 2, &Budget::default());
        read.expect("the tests read every entry").0.cells
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StillLife => write!(f, "still life"),
            Self::Oscillator { period } => write!(f, "oscillator, period {period}"),
            Self::Spaceship { period } => write!(f, "spaceship, period {period}"),
            Self::Gun { period } => write!(f, "gun, period {period}"),
            Self::Methuselah { lifespan } => write!(f, "methuselah, lifespan {lifespan}"),
        }
    }
}
