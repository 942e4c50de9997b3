//! Asks a text agent until it gives a legal move, or runs out of tries or time.

use model::{Exchange, Numbering, Verdict};
use rand::Rng;
use rand::seq::IndexedRandom;
use rules::Side;

use super::reading;
use super::request::{Request, Scene, has_two_numberings, mirror};
use crate::net::Meter;
use crate::{Answer, Asking, Endpoint, Fault, Table};

/// The settings of every agent that answers in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextSettings {
    pub numbering: Numbering,
    /// How often it is asked again for one move after a missing or illegal answer.
    pub second_tries: u8,
}

impl TextSettings {
    /// With the usual number of second tries.
    pub const fn new(numbering: Numbering) -> Self {
        TextSettings { numbering, second_tries: 2 }
    }
}

impl Default for TextSettings {
    fn default() -> Self {
        TextSettings::new(Numbering::Standard)
    }
}

/// One way of carrying a request to an agent.
pub(crate) trait Adapter {
    fn settings(&self) -> TextSettings;
    fn endpoint(&self) -> &Endpoint;

    /// The text that the agent is given.
    fn wording(&self, request: &Request) -> String {
        request.json()
    }

    fn send(
        &self,
        wording: &str,
        request: &Request,
        meter: &mut Meter,
    ) -> impl Future<Output = Result<Reply, Fault>> + Send;
}

#[derive(Default)]
pub(crate) struct Reply {
    /// Each choice or message.
    pub answers: Vec<String>,
    /// Shown with the answers, but never read for a move.
    pub refusal: Option<String>,
    pub reasoning: Option<String>,
    pub cut_off: bool,
    pub tokens: Option<u32>,
}

/// Why a reply gave no legal move.
struct Miss {
    verdict: Verdict,
    /// For the agent, in its own numbering.
    error: String,
    /// For people.
    message: String,
}

pub(crate) async fn converse(
    agent: &impl Adapter,
    table: &dyn Table,
    side: Side,
    asking: &Asking<'_>,
) -> Answer {
    let TextSettings { numbering, second_tries } = agent.settings();
    let scrub = |text| agent.endpoint().scrub(text);
    let mut request = Request::new(table, side, numbering, asking.game_id, asking.time_limit);
    let (mut meter, mut rng) = (Meter::new(asking.time_limit), asking.rng(table));
    let mut exchanges = Vec::with_capacity(1);
    let action = loop {
        let (wording, before) = (agent.wording(&request), meter.spent);
        let sent = agent.send(&wording, &request, &mut meter).await;
        let ms = (meter.spent - before).as_millis() as u32;
        let exchange = Exchange { request: scrub(wording), ms, ..Exchange::default() };
        let mut reply = match sent {
            Ok(reply) => reply,
            Err(fault) => {
                exchanges.push(Exchange { error: Some(fault.message().into()), ..exchange });
                break Err(fault);
            }
        };
        let read = draw(&reply, &request, table, &mut rng);
        let judged = judge(read.clone(), &reply, &request, table, side);
        meter.tokens += u64::from(reply.tokens.unwrap_or(0));
        reply.answers.extend(reply.refusal);
        exchanges.push(Exchange {
            reply: Some(scrub(reply.answers.join("\n\n"))),
            reasoning: reply.reasoning.map(scrub),
            read,
            error: judged.as_ref().err().map(|miss| miss.message.clone()),
            tokens: reply.tokens,
            ..exchange
        });
        match judged {
            Ok(action) => break Ok(action),
            Err(Miss { verdict, message, .. }) if exchanges.len() > second_tries.into() => {
                break Err(Fault::Agent { verdict, message, detail: None });
            }
            Err(Miss { error, .. }) => {
                request.error =
                    Some(format!("{error} Answer with one of: {}.", request.turns_list.join(", ")));
                request.time_limit_ms = meter.left().as_millis() as u64;
            }
        }
    };
    Answer {
        exchanges,
        calls: meter.calls,
        tokens: meter.tokens,
        ..Answer::new(action, meter.spent)
    }
}

/// One of the reply's moves, legal or not, in standard notation.
fn draw(reply: &Reply, request: &Request, table: &dyn Table, rng: &mut impl Rng) -> Option<String> {
    let on_board = matches!(request.scene, Scene::Board { .. });
    let moves = reading::moves(&reply.answers, on_board, |text| table.notation(text));
    moves.choose(rng).map(|action| if request.mirrored { mirror(action) } else { action.clone() })
}

fn judge(
    read: Option<String>,
    reply: &Reply,
    request: &Request,
    table: &dyn Table,
    side: Side,
) -> Result<String, Miss> {
    let Some(action) = read else {
        let error = if reply.cut_off {
            "The reply was cut off by the token limit before it named a move."
        } else if reply.refusal.is_some() {
            "The model refused to answer."
        } else if reply.answers.iter().all(|answer| answer.trim().is_empty()) {
            "The reply was empty."
        } else if reply.answers.iter().any(|answer| answer.contains(char::REPLACEMENT_CHARACTER)) {
            "The reply is not UTF-8 text, and names no move."
        } else {
            // The agent itself is sent the legal moves, which show the form.
            let error = "The reply names no move.";
            let message = format!("{error} A move is written like {}.", request.turns_list[0]);
            return Err(Miss { verdict: Verdict::NoMove, error: error.into(), message });
        };
        return Err(Miss { verdict: Verdict::NoMove, error: error.into(), message: error.into() });
    };
    let Some(why) = table.objection(side, &action) else { return Ok(action) };

    let other = mirror(&action);
    let (said, gloss) = match request.mirrored {
        true => (&other, format!(" ({action} in standard numbering)")),
        false => (&action, String::new()),
    };
    let cut = if reply.cut_off { " The reply was cut off by the token limit." } else { "" };
    let mut message = format!("{said}{gloss} is not legal: {why}.{cut}");
    if has_two_numberings(table.kind()) && table.objection(side, &other).is_none() {
        let (name, top) =
            if request.mirrored { (Numbering::Standard, 1) } else { (Numbering::AiWars, 8) };
        message += &format!(
            " It would be legal in the {name} numbering, whose top row is {top}: check the agent's numbering."
        );
    }
    Err(Miss {
        verdict: Verdict::IllegalMove,
        error: format!("{said} is not legal: {why}.{cut}"),
        message,
    })
}
