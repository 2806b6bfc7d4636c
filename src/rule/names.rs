//! Rules that go by a name, and the families that cannot be run.

use crate::diagnostic::{Code, Problem, closest, quoted};

const SUPPORTED: &str = "Life-like, isotropic, MAP and Generations rules work, such as `B3/S23`";

const NAMED: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("ConwaysLife", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Coral", "B3/S45678"),
    ("DayAndNight", "B3678/S34678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("HighLife", "B36/S23"),
    ("HoneyLife", "B38/S238"),
    ("JustFriends", "B2-a/S12"),
    ("LifeWithoutDeath", "B3/S012345678"),
    ("LongLife", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("PedestrianLife", "B38/S23"),
    ("Replicator", "B1357/S1357"),
    ("Seeds", "B2/S"),
    ("Serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
    ("BriansBrain", "/2/3"),
    ("Caterpillars", "124567/378/4"),
    ("Frogs", "12/34/3"),
    ("StarWars", "345/2/4"),
];

/// The counts of a named rule, whatever the name's case, spaces and punctuation.
pub fn look_up(name: &str) -> Option<&'static str> {
    let key = key(name);
    NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(&key)).map(|(_, counts)| *counts)
}

fn key(name: &str) -> String {
    name.replace('&', "and").replace([' ', '\'', '-', '_'], "").to_ascii_lowercase()
}

/// Why this text cannot be run, unless it sets out to be neighbour counts.
pub fn refusal(text: &str) -> Option<Problem> {
    let lower = text.to_ascii_lowercase();
    let family = match lower.as_bytes() {
        [] => return Some(Problem::new(Code::Rule, "the rule is missing").hint(SUPPORTED)),
        [b'r', b'0'..=b'9', ..] => "Larger than Life rules",
        [b'0'..=b'9', ..] if lower.matches(',').count() == 4 => "Larger than Life rules",
        [b'w', b'0'..=b'9', ..] => "Wolfram's one-dimensional rules",
        [b'm', b'0'..=b'9', ..] | [b'm', b's', b',', ..] => "Margolus rules",
        b"jvn29" | b"nobili32" | b"hutton32" => "the rules of von Neumann's constructors",
        [b'0'..=b'9' | b'_', ..] | [b'b' | b's' | b'g', b'0'..=b'9' | b'_', ..] => return None,
        b"b" | b"s" | b"bs" | b"sb" => return None,
        [b'b', b's', b'0'..=b'9', ..] | [b's', b'b', b'0'..=b'9', ..] => return None,
        _ if lower.contains('/') => return None,
        _ => return Some(unknown(text)),
    };
    Some(Problem::new(Code::Rule, format!("{family} are not supported yet")).hint(SUPPORTED))
}

fn unknown(name: &str) -> Problem {
    let message =
        format!("{} is not a built-in rule, and rule tables are not supported yet", quoted(name));
    let names = NAMED.iter().map(|(name, _)| *name).chain(["LifeHistory", "LifeSuper"]);
    Problem::new(Code::Rule, message).hint(match closest(name, names) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => SUPPORTED.into(),
    })
}
