//! The workloads, and how each program is asked to do them.

use std::io::Read;
use std::path::Path;
use std::{env, fs};

use crate::race::Entrant;
use crate::soup::Soup;
use crate::{LIFE, Result};

pub struct Row {
    pub name: String,
    /// How many times faster than the faster peer we aim to be.
    pub target: &'static str,
    input: Input,
    work: Work,
    /// bgolly's algorithms and lifelib's engines that stand a chance. The best of each counts.
    algorithms: &'static [&'static str],
    engines: &'static [&'static str],
}

enum Input {
    Soup(Soup),
    Rle(&'static str),
    /// A file of Golly's pattern collection.
    Collection(&'static str),
    None,
}

enum Work {
    Step(u64),
    Convert,
    Census(u64),
}

const QUICK: &[&str] = &["QuickLife"];
const TILES: &[&str] = &["tallest"];

pub fn standard() -> Vec<Row> {
    let mut rows = soups((1024, 1024), (4096, 4096), 1);
    let row = |name: &str, target, input, work, algorithms, engines| Row {
        name: name.into(),
        target,
        input,
        work,
        algorithms,
        engines,
    };
    let lidka = Input::Rle("x = 9, y = 15, rule = B3/S23\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!\n");
    let glider = Input::Rle("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    let large = Input::Soup(Soup { width: 3630, height: 3630, seed: 1, rule: "B3/S23", grid: "" });
    rows.extend([
        row(
            "Lidka, 30,000",
            "1×",
            lidka,
            Work::Step(30_000),
            &["QuickLife", "HashLife"],
            &["tallest", "hash"],
        ),
        row("Load and save 10 MB of RLE", "8×", large, Work::Convert, QUICK, &[]),
        row(
            "Census of 20,000 soups, one thread",
            "1×",
            Input::None,
            Work::Census(20_000),
            &[],
            &["census"],
        ),
        row("Start, and a glider for 4", "within 1 ms", glider, Work::Step(4), QUICK, &[]),
    ]);
    let far_futures = [
        ("Turing machine", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30),
        ("metapixel-galaxy", "HashLife/metapixel-galaxy.mc.gz", 30),
        ("gotts-dots", "HashLife/gotts-dots.mc", 34),
        ("metacatacryst", "HashLife/metacatacryst.mc", 30),
        ("unlimited-novelty", "HashLife/unlimited-novelty.mc", 19),
    ];
    rows.extend(far_futures.map(|(name, path, exponent)| {
        let work = Work::Step(1 << exponent);
        row(
            &format!("{name}, 2^{exponent}"),
            "1.5× (mean)",
            Input::Collection(path),
            work,
            &["HashLife"],
            &["hash"],
        )
    }));
    rows
}

/// Other sizes and another seed, to show that nothing depends on powers of two; and a short step
/// of a large regular pattern, which is the hardest case for the choice of engine.
pub fn nearby() -> Vec<Row> {
    let mut rows = soups((1000, 1000), (4001, 3999), 2);
    rows.push(Row {
        name: "metapixel-galaxy, 500".into(),
        target: "-",
        input: Input::Collection("HashLife/metapixel-galaxy.mc.gz"),
        work: Work::Step(500),
        algorithms: &["HashLife"],
        engines: &["hash"],
    });
    rows
}

fn soups(small: (u64, u64), large: (u64, u64), seed: u64) -> Vec<Row> {
    let row = |kind: &str,
               (width, height): (u64, u64),
               rule,
               grid,
               thousands: u64,
               target,
               algorithms,
               engines| {
        // The target is set against lifelib, whose tori must have sides that are powers of two.
        let lacks_peer = grid == ":T" && !width.is_power_of_two();
        let (engines, target): (&[&str], _) =
            if lacks_peer { (&[], "-") } else { (engines, target) };
        let name = format!("{kind} {width}×{height}, {thousands},000");
        let input = Input::Soup(Soup { width, height, seed, rule, grid });
        Row { name, target, input, work: Work::Step(thousands * 1000), algorithms, engines }
    };
    vec![
        row("Torus", small, "B3/S23", ":T", 10, "3×", QUICK, &["u1"]),
        row("Torus", large, "B3/S23", ":T", 1, "12×", QUICK, &["u1"]),
        row("Dead edges", large, "B3/S23", ":P", 1, "150×", QUICK, &[]),
        row("Soup", small, "B3/S23", "", 10, "1.5×", QUICK, TILES),
        row("Soup", large, "B3/S23", "", 10, "2×", QUICK, TILES),
        row("B36/S23 soup", small, "B36/S23", "", 1, "3×", QUICK, &["v28"]),
        row("B3/S2-i34q soup", small, "B3/S2-i34q", "", 1, "1.5×", QUICK, &["u1"]),
        row("/2/3 soup", small, "/2/3", "", 1, "8×", &["Generations"], &["u2"]),
    ]
}

impl Row {
    pub fn is_stepping(&self) -> bool {
        matches!(self.work, Work::Step(_))
    }

    pub fn is_sized(&self) -> bool {
        matches!(self.input, Input::Soup(soup) if !soup.grid.is_empty())
    }

    fn file(&self) -> &'static str {
        if matches!(self.input, Input::Collection(path) if path.contains(".mc")) {
            "in.mc"
        } else {
            "in.rle"
        }
    }

    /// Writes the pattern and the script into the working directory.
    pub fn prepare(&self) -> Result<()> {
        let pattern = match self.input {
            Input::Soup(soup) => soup.rle(),
            Input::Rle(text) => text.into(),
            Input::Collection(path) => from_collection(path)?,
            Input::None => String::new(),
        };
        fs::write(self.file(), pattern)?;
        let load = format!("board b load \"{}\"", self.file());
        let script = match self.work {
            Work::Step(generations) => {
                format!("{load}\nstep board b {generations}\nboard b population\n")
            }
            Work::Convert => format!("{load}\nboard b save \"life.rle\"\n"),
            Work::Census(soups) => format!(
                "for seed in 0..{soups} {{
                    board soup clear
                    board soup add random 16 16 seed seed
                    step board soup until stable else {{ continue }}
                    census board soup into objects
                }}
                print tally objects\n"
            ),
        };
        Ok(fs::write("work.life", script)?)
    }

    pub fn life(&self, flags: &[&str]) -> Entrant {
        let flags = if matches!(self.work, Work::Census(_)) { &["--threads", "1"] } else { flags };
        let extra = env::var("LIFE_FLAGS").unwrap_or_default();
        Entrant::new(
            LIFE,
            &[
                &["run", "--quiet", "work.life"],
                flags,
                &extra.split_whitespace().collect::<Vec<_>>(),
            ]
            .concat(),
        )
    }

    pub fn bgolly(&self) -> Vec<Entrant> {
        let steps =
            if let Work::Step(generations) = self.work { generations } else { 0 }.to_string();
        let entrant = |algorithm: &&str| {
            let bgolly = |flags: &[&str]| {
                Entrant::new(
                    "bgolly",
                    &[&["-a", algorithm, "-M", "4000", "-m", &steps], flags, &[self.file()]]
                        .concat(),
                )
            };
            if self.is_stepping() && !self.is_sized() {
                return bgolly(&["-i", &steps]);
            }
            // On a bounded grid it would count the population at every generation.
            let witness =
                Entrant::new(LIFE, &["run", "-q", "-e", "(file \"bgolly.rle\") population"]);
            Entrant { witness: Some(witness.command), ..bgolly(&["-q", "-q", "-o", "bgolly.rle"]) }
        };
        self.algorithms.iter().map(entrant).collect()
    }

    pub fn lifelib(&self) -> Vec<Entrant> {
        let rule = match self.input {
            Input::Soup(Soup { rule: "/2/3", .. }) => "g3b2s".into(),
            Input::Soup(soup) => soup.rule.to_lowercase().replace('/', ""),
            _ => "b3s23".into(),
        };
        let driver = if rule == "b3s23" { "lifelib/lifelib" } else { "lifelib/lifelib-rules" };
        let entrant = |engine: &&str| match self.work {
            Work::Step(generations) => {
                Entrant::new(driver, &[engine, self.file(), &generations.to_string(), &rule])
            }
            Work::Census(soups) => Entrant::new(driver, &[engine, &soups.to_string()]),
            Work::Convert => unreachable!("lifelib's driver cannot save"),
        };
        self.engines.iter().map(entrant).collect()
    }
}

fn from_collection(path: &str) -> Result<String> {
    let folder = env::var("GOLLY_PATTERNS").unwrap_or_else(|_| "/usr/share/golly/Patterns".into());
    let bytes = fs::read(Path::new(&folder).join(path))
        .map_err(|error| format!("{path} in {folder}: {error}; set GOLLY_PATTERNS"))?;
    let mut text = String::new();
    if path.ends_with(".gz") {
        flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text)?;
    } else {
        text = String::from_utf8(bytes)?;
    }
    Ok(text)
}
