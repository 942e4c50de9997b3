//! What the pages read. Endpoints are named, since the default names hash the build folder.

use leptos::prelude::*;
use leptos::server_fn::codec::GetUrl;
use model::{
    AgentBrief, AgentId, AgentList, Card, Donation, Draft, GameId, GameKind, HostedGame, InPage,
    Leaderboard, Offer, Problem, ProgramLimits, Versus,
};
use serde::{Deserialize, Serialize};

use crate::browser::api::unreachable_arena;

/// The outer error is the connection's, and the inner one the arena's.
type Read<T> = Result<Result<T, Problem>, ServerFnError>;

pub fn flat<T>(read: Read<T>) -> Result<T, Problem> {
    read.unwrap_or_else(|_| Err(unreachable_arena()))
}

#[cfg(feature = "ssr")]
fn arena() -> arena::Arena {
    expect_context()
}

#[cfg(feature = "ssr")]
fn answer<T>(read: arena::Result<T>) -> Read<T> {
    Ok(read.map_err(arena::Error::into_problem))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Front {
    pub ladder: Leaderboard,
    pub featured: Option<HostedGame>,
    pub levels: Vec<AgentBrief>,
    pub styles: Vec<AgentBrief>,
    pub games: Vec<GameKind>,
}

#[server(name = ReadFront, prefix = "/read", endpoint = "front", input = GetUrl)]
pub async fn front(game: Option<GameKind>, page: u32) -> Read<Front> {
    let arena = arena();
    let (game, games) = (game.unwrap_or(arena.games()[0]), arena.games().to_vec());
    let (ladder, levels, styles) =
        (arena.leaderboard(game, page), arena.levels(game), arena.styles(game));
    answer(arena.featured(game).await.map(|featured| Front {
        ladder,
        featured,
        levels,
        styles,
        games,
    }))
}

#[server(name = ReadSearch, prefix = "/read", endpoint = "search", input = GetUrl)]
pub async fn search(#[server(default)] words: String, game: Option<GameKind>) -> Read<AgentList> {
    answer(arena().search(&words, game, 1))
}

#[server(name = ReadCard, prefix = "/read", endpoint = "card", input = GetUrl)]
pub async fn card(id: AgentId, game: Option<GameKind>, page: u32) -> Read<Card> {
    answer(arena().card(&id, game, page).await)
}

#[server(name = ReadGame, prefix = "/read", endpoint = "game", input = GetUrl)]
pub async fn game(id: GameId) -> Read<HostedGame> {
    answer(arena().game(&id).await)
}

/// The history, and the game for its board.
#[server(name = ReadVersus, prefix = "/read", endpoint = "versus", input = GetUrl)]
pub async fn versus(
    game: GameKind,
    a: AgentId,
    b: AgentId,
    before: Option<GameId>,
    show: Option<GameId>,
) -> Read<(Versus, Option<HostedGame>)> {
    let arena = arena();
    let read = async {
        let versus = arena.versus(game, &a, &b, before.as_ref()).await?;
        let shown = arena.shown_with(&versus, show.as_ref()).await?;
        Ok((versus, shown))
    };
    answer(read.await)
}

/// What the form offers, and the draft with which a fork starts.
#[server(name = ReadOffer, prefix = "/read", endpoint = "offer", input = GetUrl)]
pub async fn offer(fork: Option<AgentId>) -> Read<(Offer, Option<Draft>)> {
    let arena = arena();
    let fork = match fork {
        Some(id) => arena.fork(&id).await.map(Some),
        None => Ok(None),
    };
    answer(fork.map(|fork| (arena.offer(), fork)))
}

#[server(name = ReadDonating, prefix = "/read", endpoint = "donating", input = GetUrl)]
pub async fn donating(
    id: AgentId,
    donation: Option<String>,
) -> Read<(Card, Option<InPage>, Option<Donation>)> {
    let arena = arena();
    let read = async {
        let donation = match donation {
            Some(donation) => Some(arena.donation(&donation).await?),
            None => None,
        };
        // The heading must name the agent that the money is for, whatever the address says.
        let card =
            arena.card(donation.as_ref().map_or(&id, |donation| &donation.agent), None, 1).await?;
        Ok((card, arena.in_page(), donation))
    };
    answer(read.await)
}

#[server(name = ReadExam, prefix = "/read", endpoint = "exam", input = GetUrl)]
pub async fn exam(id: String) -> Read<model::Exam> {
    answer(arena().exam(&id).await)
}

#[server(name = ReadVersionTest, prefix = "/read", endpoint = "version-test", input = GetUrl)]
pub async fn version_test(id: String, page: u32) -> Read<model::VersionTest> {
    answer(arena().version_test(&id, page).await)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chapter {
    pub title: String,
    pub html: String,
}

#[cfg(feature = "ssr")]
fn find_chapter(name: &str) -> Result<Chapter, Problem> {
    crate::manual::chapter(name)
        .ok_or_else(|| model::Code::NotFound.because("The manual has no such page."))
}

#[server(name = ReadChapter, prefix = "/read", endpoint = "chapter", input = GetUrl)]
pub async fn chapter(name: String) -> Read<Chapter> {
    Ok(find_chapter(&name))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rules {
    pub chapter: Chapter,
    pub request: String,
    pub answer: String,
    pub ladder: Leaderboard,
    pub limits: ProgramLimits,
}

#[server(name = ReadRules, prefix = "/read", endpoint = "rules", input = GetUrl)]
pub async fn rules(name: String) -> Read<Rules> {
    let arena = arena();
    let read = || {
        let game = arena.games().iter().find(|game| game.to_string() == name);
        let &game = game
            .ok_or_else(|| model::Code::NotFound.because("This arena does not offer that game."))?;
        let ((request, answer), chapter) = (arena.example(game)?, find_chapter(&name)?);
        Ok(Rules {
            chapter,
            request,
            answer,
            ladder: arena.leaderboard(game, 1),
            limits: arena.program_limits(),
        })
    };
    answer(read())
}

/// Each game, with one that was played here.
#[server(name = ReadAllGames, prefix = "/read", endpoint = "games", input = GetUrl)]
pub async fn all_games() -> Read<Vec<(GameKind, Option<HostedGame>)>> {
    let arena = arena();
    let read = async {
        let mut games = Vec::new();
        for &game in arena.games() {
            games.push((game, arena.featured(game).await?));
        }
        Ok(games)
    };
    answer(read.await)
}

/// With the games on offer, and the arena's time.
#[server(name = ReadLobby, prefix = "/read", endpoint = "lobby", input = GetUrl)]
pub async fn lobby() -> Read<(model::Lobby, Vec<GameKind>, model::Millis)> {
    let arena = arena();
    answer(arena.lobby().await.map(|lobby| (lobby, arena.games().to_vec(), arena.time())))
}

#[server(name = ReadRoom, prefix = "/read", endpoint = "room", input = GetUrl)]
pub async fn room(id: model::RoomId) -> Read<(model::Room, HostedGame, model::Millis)> {
    let arena = arena();
    let read = async {
        let room = arena.room(&id).await?;
        let game = arena.game(&room.brief.game_id).await?;
        Ok((room, game, arena.time()))
    };
    answer(read.await)
}

#[server(name = ReadCup, prefix = "/read", endpoint = "cup", input = GetUrl)]
pub async fn cup(id: model::CupId) -> Read<(model::Cup, model::Millis)> {
    let arena = arena();
    answer(arena.cup(&id).await.map(|cup| (cup, arena.time())))
}
