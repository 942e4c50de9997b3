//! Checks one game as a reader feeds it, whatever the format.

use super::tokens::Token;
use super::{Claim, Ending, Fault, Forfeit, Record};
use crate::othello::{Move, Othello};
use crate::{BySide, Game, Illegal, Side, Unreadable};

/// A game in which passes are played unasked, and so may be written or not.
#[derive(Clone, Copy, Default)]
pub struct Board {
    game: Othello,
    /// The last move was a pass that the record has not mentioned yet.
    passed: bool,
}

impl Board {
    fn pass_if_forced(&mut self) {
        let forced = self.game.to_move().zip(self.game.forced());
        self.passed = forced.is_some_and(|(side, pass)| self.game.apply(side, pass).is_ok());
    }

    /// `side` is who the record says moved, if it does.
    pub fn play(&mut self, side: Option<Side>, action: Move) -> Result<(), Illegal> {
        // Some programs close a game with the passes of both sides.
        if action == Move::Pass && (std::mem::take(&mut self.passed) || self.is_over()) {
            return Ok(());
        }
        self.game.apply(side.or(self.game.to_move()).ok_or(Illegal::GameOver)?, action)?;
        self.pass_if_forced();
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.game.to_move().is_none()
    }
}

#[derive(Default)]
pub struct Replay {
    pub players: BySide<Option<String>>,
    pub forfeit: Option<(Side, Forfeit)>,
    start: Othello,
    board: Board,
    moves: Vec<Move>,
    /// The first result stated and the last: PGN has one in a tag and one after the moves.
    claims: Option<[Claim; 2]>,
    /// The first fault, and its place in the file. No move is played after it.
    fault: Option<(usize, Fault)>,
}

impl Replay {
    pub fn new() -> Replay {
        Replay { moves: Vec::with_capacity(64), ..Replay::default() }
    }

    /// The position so far, unless a fault has made it unknown.
    pub fn board(&self) -> Option<Board> {
        self.fault.is_none().then_some(self.board)
    }

    pub fn set_up(&mut self, place: usize, start: Othello) {
        if !self.moves.is_empty() {
            return self.refuse(place, "the board is set up after a move");
        }
        self.start = start;
        self.board.game = start;
        self.board.pass_if_forced();
        self.moves.extend(self.board.passed.then_some(Move::Pass));
    }

    pub fn name(&mut self, side: Side, name: &str) {
        let name = name.replace(char::is_control, " ");
        self.players[side] = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    }

    pub fn claim(&mut self, claim: Claim) {
        self.claims.get_or_insert([claim; 2])[1] = claim;
    }

    pub fn play(&mut self, place: usize, side: Option<Side>, action: Move) {
        if self.fault.is_some() {
            return;
        }
        match self.board.play(side, action) {
            Ok(()) if action == Move::Pass => {}
            Ok(()) => {
                self.moves.push(action);
                self.moves.extend(self.board.passed.then_some(Move::Pass));
            }
            Err(why) => {
                let side = side.or(self.board.game.to_move());
                self.fail(place, |number| Fault::Illegal { number, side, action, why });
            }
        }
    }

    pub fn take(&mut self, place: usize, token: Token) {
        match token {
            Token::Move(action) => self.play(place, None, action),
            Token::Result(claim) => self.claim(claim),
            Token::Number(_) => {}
            Token::Unreadable(text) => self.unreadable(place, text),
            Token::Unclosed => self.refuse(place, "a comment or variation is never closed"),
        }
    }

    pub fn unreadable(&mut self, place: usize, text: &str) {
        self.fail(place, |number| {
            let text = text.replace(char::is_control, " ");
            let why = Unreadable::new(&text, "a square from a1 to h8, or pass");
            Fault::Unreadable { number, why }
        });
    }

    pub fn refuse(&mut self, place: usize, why: &'static str) {
        self.fail(place, |_| Fault::Form(why));
    }

    #[cold]
    fn fail(&mut self, place: usize, fault: impl FnOnce(usize) -> Fault) {
        self.fault.get_or_insert_with(|| {
            let played = self.moves.iter().filter(|&&action| action != Move::Pass).count();
            (place, fault(played + 1))
        });
    }

    pub fn finish(self, number: usize) -> Result<Record, (usize, Fault)> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let end = self.board.game;
        let mut claims = self.claims.into_iter().flatten();
        let (ending, unconfirmed) = match self.forfeit {
            Some((winner, by)) => (Ending::Forfeit { winner, by }, None),
            None if self.board.is_over() => (
                Ending::PlayedOut { winner: end.winner() },
                claims.find(|claim| !claim.agrees_with(end.scores())),
            ),
            None => (Ending::Unfinished, claims.next()),
        };
        let Replay { players, start, moves, .. } = self;
        Ok(Record { number, players, start, moves, end, ending, unconfirmed })
    }
}
