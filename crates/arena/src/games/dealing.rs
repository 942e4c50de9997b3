//! Which of the waiting games this node takes. Every node deals them out in the same way and takes
//! its own, so games spread by cores and not by who woke first.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use model::{AgentId, GameId};

use super::lane::Lane;
use super::queue::{FRONT, Held, Queued};
use crate::nodes::{Abilities, Need};
use crate::{Arena, Result};

/// A game that another node has not taken after this long falls to any that can play it.
pub(super) const GRACE: Duration = Duration::from_millis(500);
const KNOWN_NEEDS: usize = 10_000;

/// How long a game waits for a node that has what it needs, before it is void.
fn patience_for(need: &Need) -> Duration {
    match need {
        // Its worker may only be restarting.
        Need::Language(_) => Duration::from_mins(10),
        // A node may have found its models, and not yet have told the others.
        Need::Model(_) | Need::Hub => Duration::from_secs(3),
    }
}

/// A node that plays games.
struct Hand<'a> {
    name: &'a str,
    abilities: &'a Abilities,
    games: u32,
}

/// Who of the `able` gets a game, if any has room.
fn choose<'a, 'b>(
    able: impl Iterator<Item = &'a mut Hand<'b>>,
    game: &Queued,
) -> Option<&'a mut Hand<'b>> {
    able.filter(|hand| hand.games < hand.abilities.games_at_once).min_by_key(|hand| {
        if game.queue_at != FRONT {
            return (u64::from(hand.games + 1) << 20) / u64::from(hand.abilities.cores.max(1));
        }
        // Always the same node, where the program that the person plays has been kept running.
        let mut hasher = DefaultHasher::new();
        (&game.id, hand.name).hash(&mut hasher);
        hasher.finish()
    })
}

#[derive(Default)]
pub(super) struct Dealer {
    needs: HashMap<(AgentId, u32), Option<Need>>,
    /// Games that were left for another node, and since when.
    left: HashMap<GameId, Instant>,
    /// Games that no node can play, and since when.
    stranded: HashMap<GameId, Instant>,
}

pub(super) struct Dealt {
    pub mine: Vec<Queued>,
    /// Whether a game was left for another node for the first time.
    pub news: bool,
}

fn versions(game: &Queued) -> impl Iterator<Item = (AgentId, u32)> {
    let (first, second) = (game.first_agent.clone(), game.second_agent.clone());
    first.zip(game.first_version).into_iter().chain(second.zip(game.second_version))
}

impl Dealer {
    pub fn has_left_some(&self) -> bool {
        !self.left.is_empty()
    }

    pub async fn learn_needs(&mut self, arena: &Arena, waiting: &[Queued]) -> Result<()> {
        if self.needs.len() > KNOWN_NEEDS {
            self.needs.clear();
        }
        for key in waiting.iter().flat_map(versions).collect::<HashSet<_>>() {
            if let Entry::Vacant(unknown) = self.needs.entry(key) {
                let (agent, version) = unknown.key();
                let need = match arena.recipe(agent, *version).await {
                    Ok(recipe) => Need::of(&recipe),
                    Err(error) => error.unless_refused().map(|()| None)?,
                };
                if matches!(need, Some(Need::Language(_))) {
                    arena.try_toolchains_soon();
                }
                unknown.insert(need);
            }
        }
        Ok(())
    }

    /// `held` are the lane's games that have a node, and empty on SQLite.
    pub fn deal(
        &mut self,
        arena: &Arena,
        lane: &Lane,
        waiting: Vec<Queued>,
        held: &[Held],
    ) -> Dealt {
        let (me, nodes) = (arena.queue.node.as_str(), arena.nodes.all());
        let elsewhere = held.iter().filter(|game| game.lease_owner != me);
        let mut busy = lane.count_with(
            elsewhere.flat_map(|game| [&game.first_agent, &game.second_agent]).flatten(),
        );
        let mut hands: Vec<Hand> = (nodes.iter())
            .filter(|node| node.abilities.0.games_at_once > 0 && !node.is_silent())
            .map(|node| Hand {
                name: &node.name,
                abilities: &node.abilities.0,
                games: held.iter().filter(|game| game.lease_owner == node.name).count() as u32,
            })
            .collect();
        let taken: HashSet<&GameId> = held.iter().map(|game| &game.id).collect();
        let room = arena.settings.games_at_once.saturating_sub(lane.games()) as usize;
        let (left, stranded) = (std::mem::take(&mut self.left), std::mem::take(&mut self.stranded));
        let mut dealt = Dealt { mine: Vec::new(), news: false };

        for game in waiting {
            let agents = || [&game.first_agent, &game.second_agent].into_iter().flatten();
            let is_full =
                |agent| busy.get(agent).copied().unwrap_or(0) >= arena.places(agent, game.queue_at);
            if dealt.mine.len() == room {
                break;
            }
            if taken.contains(&game.id) || agents().any(is_full) {
                continue;
            }
            let needs: Vec<&Need> =
                versions(&game).filter_map(|key| self.needs.get(&key)?.as_ref()).collect();
            let is_able = |hand: &Hand| needs.iter().all(|need| need.is_met_by(hand.abilities));
            let is_mine = if hands.iter().any(is_able) {
                let since = left.get(&game.id).copied();
                let is_overdue = since.is_some_and(|since| since.elapsed() >= GRACE)
                    && hands.iter().any(|hand| hand.name == me && is_able(hand));
                let able = hands
                    .iter_mut()
                    .filter(|hand| is_able(hand) && (!is_overdue || hand.name == me));
                let Some(hand) = choose(able, &game) else { continue };
                hand.games += 1;
                if hand.name != me {
                    dealt.news |= since.is_none();
                    self.left.insert(game.id.clone(), since.unwrap_or_else(Instant::now));
                }
                hand.name == me
            } else if let Some(patience) = needs.iter().map(|need| patience_for(need)).max() {
                let since = stranded.get(&game.id).copied().unwrap_or_else(Instant::now);
                self.stranded.insert(game.id.clone(), since);
                if since.elapsed() < patience {
                    continue;
                }
                true
            } else {
                // This arena is alone.
                true
            };
            agents().for_each(|agent| *busy.entry(agent.clone()).or_default() += 1);
            if is_mine {
                dealt.mine.push(game);
            }
        }
        dealt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(cores: u32, games_at_once: u32) -> Abilities {
        Abilities { cores, games_at_once, languages: Vec::new(), models: Vec::new(), hub: false }
    }

    fn deal(nodes: &[Abilities; 3], ids: impl Iterator<Item = u32>, queue_at: i64) -> [u32; 3] {
        let mut hands =
            [0, 1, 2].map(|n| Hand { name: ["a", "b", "c"][n], abilities: &nodes[n], games: 0 });
        for id in ids {
            let game = Queued {
                id: GameId(id.to_string()),
                first_agent: None,
                first_version: None,
                second_agent: None,
                second_version: None,
                queue_at,
            };
            choose(hands.iter_mut(), &game).into_iter().for_each(|hand| hand.games += 1);
        }
        hands.map(|hand| hand.games)
    }

    #[test]
    fn games_spread_by_cores_as_far_as_there_is_room() {
        assert_eq!(deal(&[node(2, 99), node(6, 99), node(8, 99)], 0..32, 5), [4, 12, 16]);
        assert_eq!(deal(&[node(2, 99), node(6, 99), node(8, 4)], 0..36, 5), [8, 24, 4]);
        assert_eq!(deal(&[node(2, 1), node(6, 2), node(8, 3)], 0..32, 5), [1, 2, 3]);
    }

    #[test]
    fn a_persons_game_keeps_returning_to_one_node() {
        let nodes = [node(2, 999), node(2, 999), node(2, 999)];
        assert!(deal(&nodes, [7; 30].into_iter(), FRONT).contains(&30));
        assert!(deal(&nodes, 0..300, FRONT).iter().all(|&games| games > 50));
    }
}
