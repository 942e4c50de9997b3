use std::cmp::Reverse;

use caseless::Caseless;
use model::{AgentList, AgentStatus, GameKind, Problem};
use unicode_normalization::UnicodeNormalization;

use super::Agent;
use crate::paging::Page;
use crate::{Arena, Result};

const PAGE: usize = 20;
const MAX_QUERY: usize = 200;

/// The form in which text is compared: without case, width or runs of white space.
pub(crate) fn fold(text: &str) -> String {
    let folded: String = text.nfkd().default_case_fold().nfkc().collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lower is better: the whole name, its start, anywhere in it, then the description.
fn closeness(agent: &Agent, query: &str) -> u8 {
    let name = &agent.folded_name;
    let ways =
        [name == query, name.starts_with(query), query.split(' ').all(|word| name.contains(word))];
    ways.into_iter().take_while(|matches| !matches).count() as u8
}

impl Arena {
    /// The agents whose name or description holds every word of `query`; with no words, all of
    /// them. Without a `game`, each is shown as it stands in the first game that it entered.
    pub fn search(&self, query: &str, game: Option<GameKind>, page: u32) -> Result<AgentList> {
        if query.chars().nth(MAX_QUERY).is_some() {
            return Err(Problem::in_field(
                "q",
                format!("Search for at most {MAX_QUERY} characters."),
            )
            .into());
        }
        let query = fold(query);
        let found = self.roster.select(|agent| {
            let holds =
                |word| agent.folded_name.contains(word) || agent.folded_description.contains(word);
            query.split(' ').all(holds) && game.is_none_or(|game| agent.status(game).is_some())
        });
        let shown_in = |agent: &Agent| game.unwrap_or(agent.entries[0].0);
        let ladders: Vec<_> = GameKind::ALL.iter().map(|&game| self.ladders.get(game)).collect();
        let mut ranked: Vec<_> = found
            .iter()
            .map(|agent| {
                let game = shown_in(agent);
                let disabled = agent.status(game) == Some(AgentStatus::Disabled);
                let rating = Reverse(ladders[game as usize].rating(&agent.id));
                ((closeness(agent, &query), disabled, rating, &agent.folded_name), agent)
            })
            .collect();
        ranked.sort_unstable_by_key(|entry| entry.0);
        let (agents, paging) = Page::new(page, PAGE).of(ranked);
        let agents = agents.iter().map(|(_, agent)| self.brief(agent, shown_in(agent))).collect();
        Ok(AgentList { agents, paging })
    }
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn folds_case_width_and_spacing_in_any_script() {
        for (typed, stored) in [
            ("ЁЖИК", "ёжик"),
            ("STRASSE", "Straße"),
            ("ΟΔΟΣ", "οδος"),
            ("ＧＰＴ\u{3000}４", "gpt 4"),
            ("  e\u{301}lan \t vital ", "Élan vital"),
        ] {
            assert_eq!(fold(typed), fold(stored), "{typed}");
        }
        assert_eq!(fold("黑白棋"), "黑白棋");
        assert_ne!(fold("мой"), fold("мои"));
    }
}
