//! What each statement needs of its parts and its place.

use super::checker::Checker;
use super::names::{Kind, Uses};
use super::values::{Notation, Type};
use crate::diagnostic::{Code, Span, quoted};
use crate::syntax::{
    Action, BoardRef, PictureOptions, Random, ReplayStop, Script, Statement, StatementKind,
};

impl<'a> Checker<'a> {
    pub fn script(&mut self, script: &'a Script) {
        let outer = std::mem::replace(&mut self.file, &script.file);
        self.statements(&script.statements);
        self.file = outer;
    }

    pub fn statements(&mut self, statements: &'a [Statement]) {
        let cancel = self.cancel;
        let wanted = statements.iter().take_while(|_| !cancel.is_requested());
        wanted.for_each(|statement| self.statement(statement));
    }

    fn block(&mut self, span: Span, body: &'a [Statement]) {
        self.names.enter(span);
        self.statements(body);
        self.names.leave();
    }

    fn loop_body(&mut self, span: Span, body: &'a [Statement]) {
        self.loops += 1;
        self.block(span, body);
        self.loops -= 1;
    }

    fn statement(&mut self, &Statement { span, ref kind }: &'a Statement) {
        match kind {
            StatementKind::Board(board, action) => {
                let uses = self.action(action);
                self.board(board, uses);
            }
            StatementKind::Step(board, count) | StatementKind::Rewind(board, count) => {
                self.read(board);
                count.iter().for_each(|count| self.count(count, "a step count"));
            }
            StatementKind::Settle(settle) => {
                self.read(&settle.board);
                settle.limit.iter().for_each(|limit| self.count(limit, "a limit"));
                settle.otherwise.iter().for_each(|body| self.block(span, body));
            }
            StatementKind::Echo(_) => {}
            StatementKind::Print(value) => self.value(value, |cells| match value.as_board() {
                Some(_) => format!("{} alone prints the board", quoted(cells)),
                None => "add them to a board, and print that with `board B`".into(),
            }),
            StatementKind::Expect(condition) => self.expect(Type::Condition, condition),
            StatementKind::Identify(board) => self.read(board),
            StatementKind::Census(board, tally) => {
                self.read(board);
                tally.iter().for_each(|tally| self.tally(tally, Uses::GIVEN));
            }
            StatementKind::Tally(tally, text) => {
                self.expect(Type::Any, text);
                self.tally(tally, Uses::GIVEN);
            }
            StatementKind::PrintTally(tally) => self.tally(tally, Uses::READ),
            StatementKind::Animate(recording) | StatementKind::Plot(recording) => {
                self.read(&recording.board);
                self.count(&recording.count, "a count");
                self.destination(&recording.path);
                self.picture_options(&recording.options);
            }
            StatementKind::Include(include) => {
                self.require_top_level(span, "include");
                include.included.iter().for_each(|included| self.script(included));
            }
            StatementKind::Let(name, value) => {
                self.value(value, |_| {
                    format!("cells are kept on a board: write `board {} add …`", name.symbol)
                });
                self.declare(Kind::Variable, name);
            }
            StatementKind::Assign(name, value) => {
                self.expect(Type::Any, value);
                self.assignee(name);
            }
            StatementKind::Local(name) if self.names.is_top_level() => {
                let mistake = self.error(Code::Syntax, span, "this `local` is in no block");
                self.findings.add(mistake.hint(format!("write `board {} clear`", name.symbol)));
                let id = self.names.global_or_new(Kind::Board, &name.symbol);
                self.names[id].uses = Uses::BOTH;
            }
            StatementKind::Local(name) => {
                let id = self.declare(Kind::Board, name);
                self.names[id].uses = Uses::GIVEN;
            }
            StatementKind::Define(procedure) if !self.names.is_top_level() => {
                self.require_top_level(span, "define");
                self.findings.doubt(&procedure.name.symbol);
            }
            StatementKind::Define(_) => {}
            StatementKind::Call(name, arguments) => self.call(name, arguments),
            StatementKind::If(choice) => {
                for (condition, body) in &choice.branches {
                    self.expect(Type::Condition, condition);
                    self.block(span, body);
                }
                choice.otherwise.iter().for_each(|body| self.block(span, body));
            }
            StatementKind::For(range) => {
                self.range(range);
                self.names.enter(span);
                self.declare(Kind::Variable, &range.variable);
                self.loop_body(span, &range.body);
                self.names.leave();
            }
            StatementKind::Repeat(count, body) => {
                self.count(count, "a count");
                self.loop_body(span, body);
            }
            StatementKind::Break | StatementKind::Continue if self.loops == 0 => {
                let message = format!("this `{}` is in no loop", self.file.slice(span));
                let hint = "it belongs in the block of a `for` or `repeat`, in the same procedure";
                self.findings.add(self.error(Code::Syntax, span, message).hint(hint));
            }
            StatementKind::Break | StatementKind::Continue => {}
        }
    }

    /// Says how the action uses its board.
    fn action(&mut self, action: &'a Action) -> Uses {
        match action {
            Action::Show | Action::Edges { .. } | Action::Clear | Action::Turn(_) => {}
            Action::Literal(literal) => self.literal(literal),
            Action::ShowRect(rect) => self.rect(rect),
            Action::Width(side) | Action::Height(side) => self.size(std::slice::from_ref(side)),
            Action::Size(sides) => self.size(&**sides),
            Action::Rule(rule) => self.notation(Notation::Rule, rule),
            Action::Random(random) => self.random(random),
            Action::Load(path) => self.expect(Type::Text, path),
            Action::Clone(original) => self.read(original),
            Action::Save(path, options) => {
                self.destination(path);
                options.iter().for_each(|options| self.picture_options(options));
            }
            Action::Paste(paste) => {
                self.numbers(paste.at.iter().flatten());
                self.source(&paste.source);
            }
            Action::Reversi(size) => self.numbers(size),
            Action::Chess(fen) => fen.iter().for_each(|fen| self.expect(Type::Text, fen)),
            Action::Play(moves) => moves.iter().for_each(|text| self.expect(Type::Text, text)),
            Action::Replay(replay) => {
                self.expect(Type::Text, &replay.path);
                self.numbers(&replay.game);
                if let Some(ReplayStop::Move(number) | ReplayStop::Turn(number, _)) = &replay.stop {
                    self.expect(Type::Number, number);
                }
            }
        }
        match action {
            Action::Show | Action::ShowRect(_) | Action::Save(..) => Uses::READ,
            // Playing checks the moves, which may be all that the script is for.
            Action::Play(_) => Uses::READ,
            Action::Replay(_) => Uses::BOTH,
            _ => Uses::GIVEN,
        }
    }

    pub fn read(&mut self, board: &'a BoardRef) {
        self.board(board, Uses::READ);
    }

    pub fn random(&mut self, random: &'a Random) {
        random.density.iter().for_each(|density| self.density(density));
        self.numbers(&random.seed);
    }

    fn picture_options(&mut self, options: &'a PictureOptions) {
        self.numbers([&options.scale, &options.every, &options.delay].into_iter().flatten());
        options.rect.iter().for_each(|rect| self.rect(rect));
        options.theme.iter().for_each(|theme| self.theme(theme));
    }

    fn require_top_level(&mut self, span: Span, keyword: &str) {
        if !self.names.is_top_level() {
            let word = Span { end: span.start + keyword.len() as u32, ..span };
            let mistake = self.error(Code::Syntax, word, format!("this `{keyword}` is in a block"));
            self.findings.add(mistake.hint("move it to the top level of the file"));
            self.findings.incomplete |= keyword == "include";
        }
    }
}
