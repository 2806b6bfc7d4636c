//! Which boards and tallies are given something, and which are read. A typo shows as one that is
//! only ever one or the other.
//!
//! A board that is passed to a procedure is used as that parameter is, so nothing is judged until
//! every procedure has been walked.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::Checker;
use super::names::{Id, Kind, Place, Uses};
use super::values::Type;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::syntax::{BoardKind, BoardRef, Name};

#[derive(Default)]
pub struct Ledger {
    pub parameters: FxHashMap<*const Name, Id>,
    /// One for each different thing that a parameter is passed.
    passes: Vec<Pass>,
    passed: FxHashSet<(*const Name, Argument)>,
    /// The first read of each global that had been given nothing by then.
    early_reads: FxHashMap<Id, Place>,
    /// Globals that are read early by a statement which surely runs before any that follows it.
    surely_early: FxHashSet<Id>,
    /// Globals that a call may have given something at any time.
    given_by_calls: FxHashSet<Id>,
}

struct Pass {
    argument: Argument,
    place: Place,
    parameter: *const Name,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Argument {
    Value,
    /// Its binding, if it has a name.
    Board(Option<Id>),
}

impl<'a> Checker<'a> {
    pub fn board(&mut self, board: &'a BoardRef, uses: Uses) -> Option<Id> {
        let name = match &board.kind {
            BoardKind::Number(_) => return None,
            BoardKind::Computed(number) => {
                self.expect(Type::Number, number);
                return None;
            }
            BoardKind::Named(name) => name,
        };
        let found = self.names.local(name).or_else(|| self.names.global(Kind::Variable, name));
        let id = found.unwrap_or_else(|| self.names.global_or_new(Kind::Board, name));
        if self.names[id].kind == Kind::Variable {
            let message = format!("{} is a variable, not a board", quoted(name));
            let hint =
                format!("write `board ({name})` for the board with that number, or rename one");
            let mistake = self.error(Code::Name, board.span, message).hint(hint);
            self.findings.add(mistake.fix(format!("({name})")));
            return None;
        }
        self.record(id, board.span, uses);
        self.forbid_mixed_use(id, board.span);
        Some(id)
    }

    pub fn tally(&mut self, name: &Name, uses: Uses) {
        let id = self.names.global_or_new(Kind::Tally, &name.symbol);
        self.record(id, name.span, uses);
    }

    fn record(&mut self, id: Id, span: Span, uses: Uses) {
        self.names.mention(self.file, span, id);
        let place = || Place { file: self.file.clone(), span };
        let binding = &mut self.names[id];
        binding.uses.given |= uses.given;
        binding.uses.read |= uses.read;
        if !binding.is_global() {
            return;
        }
        if uses.given {
            binding.place.get_or_insert_with(place);
            if self.in_procedure {
                self.ledger.given_by_calls.insert(id);
            }
        } else if uses.read && !binding.uses.given {
            self.ledger.early_reads.entry(id).or_insert_with(place);
            if self.loops == 0 && !self.in_procedure && binding.kind == Kind::Board {
                self.ledger.surely_early.insert(id);
            }
        }
    }

    pub fn forbid_mixed_use(&mut self, id: Id, span: Span) {
        let binding = &mut self.names[id];
        if binding.kind == Kind::Parameter && binding.uses.value && binding.uses.is_board() {
            binding.uses = Uses::default();
            let name = binding.name.clone();
            let message = format!("{} is used both as a board and as a value", quoted(&name));
            let hint = format!("a board is always `board {name}`; a number is `board ({name})`");
            self.findings.add(self.error(Code::Type, span, message).hint(hint));
        }
    }

    /// Notes that a board, or else a value, is passed for `parameter`.
    pub fn pass(&mut self, board: Option<&'a BoardRef>, span: Span, to: Option<&Name>) {
        let uses = if to.is_some() { Uses::default() } else { Uses::BOTH };
        let argument = board.map_or(Argument::Value, |it| Argument::Board(self.board(it, uses)));
        if let Some(parameter) = to
            && self.ledger.passed.insert((parameter, argument))
        {
            let place = self.place(board.map_or(span, |board| board.span));
            self.ledger.passes.push(Pass { argument, place, parameter });
        }
    }

    pub fn settle_boards(&mut self) {
        self.follow_passes();
        self.check_passes();
        // A library's boards may be given and read by whichever script includes it.
        let name = self.program.script.file.path().and_then(|path| path.file_name());
        if name.is_some_and(|name| name.as_encoded_bytes().starts_with(b"_")) {
            return;
        }
        self.report_early_reads();
        if self.findings.is_empty() && !self.known.interactive {
            self.report_unread();
        }
    }

    /// Lets each board take on the uses of the parameters that it is passed for.
    fn follow_passes(&mut self) {
        let mut passed_for = FxHashMap::<Option<Id>, Vec<(Id, &Place)>>::default();
        for Pass { argument, place, parameter } in &self.ledger.passes {
            if let &Argument::Board(Some(board)) = argument {
                let parameter = self.ledger.parameters.get(parameter).copied();
                passed_for.entry(parameter).or_default().push((board, place));
            }
        }
        let mut changed: Vec<_> = passed_for.keys().copied().collect();
        while let Some(parameter) = changed.pop() {
            // A procedure from earlier input has not been walked, so it may do anything.
            let uses = parameter.map_or(Uses::BOTH, |id| self.names[id].uses);
            for &(id, place) in passed_for.get(&parameter).into_iter().flatten() {
                let board = &mut self.names[id];
                let before = board.uses;
                board.uses.given |= uses.given;
                board.uses.read |= uses.read;
                if board.uses != before {
                    changed.push(Some(id));
                }
                if uses.given {
                    board.place.get_or_insert_with(|| place.clone());
                    self.ledger.given_by_calls.insert(id);
                } else if uses.read && board.is_global() {
                    self.ledger.early_reads.entry(id).or_insert_with(|| place.clone());
                }
            }
        }
    }

    fn check_passes(&mut self) {
        for Pass { argument, place, parameter } in &self.ledger.passes {
            let Some(&id) = self.ledger.parameters.get(parameter) else { continue };
            let parameter = &self.names[id];
            let (wanted, hint) = match argument {
                Argument::Value if parameter.uses.is_board() => ("board", "pass `board B`"),
                Argument::Board(_) if parameter.uses.value => {
                    ("value", "pass a number or text, such as `board B population`")
                }
                _ => continue,
            };
            let message =
                format!("the argument for {} must be a {wanted}", quoted(&parameter.name));
            let mut mistake = Diagnostic::error(Code::Type, message).at(&place.file, place.span);
            if let Some(Place { file, span }) = &parameter.place {
                mistake = mistake.label(file, *span, format!("this is used as a {wanted}"));
            }
            self.findings.add(mistake.hint(hint));
        }
    }

    fn report_early_reads(&mut self) {
        let mut reads: Vec<_> = self.ledger.early_reads.iter().collect();
        reads.sort_by_key(|(_, place)| place.span);
        for (id, Place { file, span }) in reads {
            let binding = &self.names[*id];
            let too_early =
                self.ledger.surely_early.contains(id) && !self.ledger.given_by_calls.contains(id);
            if binding.uses.given && !too_early || self.findings.doubts(&binding.name) {
                continue;
            }
            let (name, word) = (&binding.name, quoted(&binding.name));
            let error = |message| Diagnostic::error(Code::Name, message).at(file, *span);
            let mut mistake = match (&binding.place, binding.kind) {
                (Some(given), _) => {
                    error(format!("board {word} is read before it is given anything"))
                        .label(&given.file, given.span, "it is first given something here")
                        .hint("move this line further down")
                }
                (None, Kind::Tally) => error(format!("nothing is ever added to tally {word}"))
                    .hint(format!("add to it with `tally {name} \"TEXT\"`")),
                (None, _) => error(format!("there is no board {word}")).hint(format!(
                    "give it a size, cells or a file first, or `board {name} clear`"
                )),
            };
            if binding.place.is_none() && self.findings.wants_suggestions() {
                let others = self.names.all().filter(|it| it.kind == binding.kind && it.uses.given);
                mistake = mistake.suggest(name, others.map(|other| &*other.name));
            }
            self.findings.add(mistake);
        }
    }

    /// Included files are left alone: a script need not use all that they offer.
    fn report_unread(&mut self) {
        let boards = || self.names.all().filter(|binding| binding.kind == Kind::Board);
        for board in boards().filter(|board| !board.uses.read) {
            let Some(Place { file, span }) = &board.place else { continue };
            if !Arc::ptr_eq(file, &self.program.script.file) {
                continue;
            }
            let message = format!("board {} is never read", quoted(&board.name));
            let mut warning = Diagnostic::warning(Code::Name, message)
                .at(file, *span)
                .hint(format!("print it with `board {}`, or remove it", board.name));
            if self.findings.wants_suggestions() {
                let read = boards().filter(|other| other.uses.read);
                warning = warning.suggest(&board.name, read.map(|other| &*other.name));
            }
            self.findings.add(warning);
        }
    }
}
