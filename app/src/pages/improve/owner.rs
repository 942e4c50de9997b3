//! Where an owner starts exams and version tests, and finds the earlier ones.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{
    AgentBrief, AgentId, Card, Code, Draft, Evidence, Exam, GameKind, Millis, NewVersionTest,
    Problem, VersionTest,
};
use serde::de::DeserializeOwned;

use super::{signed, state_tag};
use crate::boards::look;
use crate::browser::{Logins, api, ticking_now};
use crate::parts::{AgentSearch, Errand, Form, FormTrouble, Sheet, Trouble, bound_line, field};
use crate::words::{ago, count, discs};

/// The latest versions are the ones that anyone compares.
const VERSIONS_OFFERED: usize = 50;

#[derive(Clone, Copy)]
struct Owner {
    id: StoredValue<AgentId>,
    token: StoredValue<String>,
    newest: u32,
}

impl Owner {
    fn path(self, to: &str) -> String {
        format!("/agents/{}/{to}", self.id.read_value().0)
    }

    /// A list of the agent's, which arrives once the page is live.
    fn list<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        name: &str,
        trouble: RwSignal<Option<Problem>>,
    ) -> RwSignal<Vec<T>> {
        let (list, logins, path) =
            (RwSignal::default(), expect_context::<Logins>(), self.path(name));
        let (id, token) = (self.id.get_value(), self.token.get_value());
        spawn_local(async move {
            match api::get(&path, Some(&token)).await {
                Ok(read) => _ = list.try_set(read),
                Err(problem) if problem.error == Code::Unauthorized => logins.forget(&id),
                Err(problem) => _ = trouble.try_set(Some(problem)),
            }
        });
        list
    }

    fn versions(self) -> Vec<(String, String)> {
        let versions = (1..=self.newest).rev().take(VERSIONS_OFFERED);
        versions.map(|version| (version.to_string(), format!("Version {version}"))).collect()
    }
}

pub fn panels(card: &Card, token: String) -> AnyView {
    let owner = Owner {
        id: StoredValue::new(card.agent.id.clone()),
        token: StoredValue::new(token),
        newest: card.newest_version,
    };
    let next = match owner.newest {
        1 => " and save, and its second version can be tested against the first.",
        _ => " and save to make another version.",
    };
    view! {
        <p class="lead">
            <a href=owner.path("edit")>"Edit the agent"</a>
            {next}
        </p>
        <div class="editor">
            {version_tests(owner, card)}
            {card.games.contains(&GameKind::Othello).then(|| exams(owner))}
        </div>
    }
    .into_any()
}

/// `options` are values and their labels.
fn choice(
    name: &'static str,
    options: Signal<Vec<(String, String)>>,
    chosen: RwSignal<String>,
) -> AnyView {
    let option = move |(value, label): (String, String)| {
        let own = value.clone();
        view! {
            <option value=value prop:selected=move || chosen.read() == own>
                {label}
            </option>
        }
    };
    view! {
        <select id=name on:change=move |event| chosen.set(event_target_value(&event))>
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

fn entry(address: String, title: String, state: AnyView, figure: String, at: Millis) -> AnyView {
    let now = ticking_now();
    view! {
        <li>
            <a href=address dir="auto">
                {title}
            </a>
            {state}
            <b>{figure}</b>
            <small>{move || ago(at, now.get())}</small>
        </li>
    }
    .into_any()
}

fn number(name: &str, text: RwSignal<String>) -> Result<Option<u32>, Problem> {
    let read = text.read_untracked().trim().parse();
    read.map(Some).map_err(|_| Problem::in_field(name, "Give a whole number."))
}

fn version_tests(owner: Owner, card: &Card) -> AnyView {
    let (errand, picking) = (Errand::new(), RwSignal::new(false));
    let (trouble, tests) =
        (errand.trouble, owner.list::<VersionTest>("version-tests", errand.trouble));
    let text = |value: &dyn ToString| RwSignal::new(value.to_string());
    let (game, version) = (text(&card.game), text(&owner.newest));
    let (max_pairs, margin) = (text(&NewVersionTest::USUAL_PAIRS), text(&Evidence::USUAL_MARGIN));
    // One of its own versions, or an agent's id behind an at sign.
    let opponent = if owner.newest > 1 { text(&(owner.newest - 1)) } else { text(&"@random") };
    let opponents = RwSignal::new(owner.versions());
    opponents.update(|all| all.push(("@random".into(), "Random agent".into())));
    let on_pick = Callback::new(move |agent: AgentBrief| {
        let value = format!("@{}", agent.id);
        opponents.update(|all| {
            all.retain(|option| option.0 != value);
            all.push((value.clone(), agent.name));
        });
        opponent.set(value);
        picking.set(false);
    });
    let chosen_game = move || game.read_untracked().parse().unwrap_or_default();
    let start = move || {
        errand.go(async move {
            let against = opponent.get_untracked();
            let new = NewVersionTest {
                game: Some(chosen_game()),
                version: number("version", version)?,
                opponent: against.strip_prefix('@').map(Into::into),
                opponent_version: against.parse().ok(),
                max_pairs: number("max_pairs", max_pairs)?,
                margin: number("margin", margin)?,
            };
            let (path, token) = (owner.path("version-tests"), owner.token.get_value());
            let test: VersionTest = api::post(&path, Some(&token), &new).await?;
            Ok(format!("/tests/{}", test.id))
        });
    };
    let games: Vec<_> = (card.games.iter())
        .filter_map(|&game| Some((game.to_string(), look(game)?.title.to_owned())))
        .collect();
    let games = (games.len() > 1)
        .then(|| field(trouble, "game", "Game", "", choice("game", games.into(), game)));
    let against = view! {
        <div class="with-button">
            {choice("opponent", opponents.into(), opponent)}
            <button type="button" aria-haspopup="dialog" on:click=move |_| picking.set(true)>
                "Find an agent"
            </button>
        </div>
    };
    let row = |test: VersionTest| {
        let title = format!("{} against {}", test.tested.name, test.opponent.name);
        let Evidence { elo, .. } = test.evidence;
        let figure =
            format!("{} Elo in {}", signed(elo), count(test.evidence.pair_count(), "pair"));
        entry(format!("/tests/{}", test.id), title, state_tag(test.state), figure, test.created_at)
    };
    let line = |name, text| bound_line(name, "text", "", text);
    let fields = [
        field(trouble, "version", "Test", "", choice("version", owner.versions().into(), version)),
        field(trouble, "opponent", "Against", "", against.into_any()),
        field(
            trouble,
            "max_pairs",
            "Most pairs",
            "It stops sooner if it can.",
            line("max_pairs", max_pairs),
        ),
        field(
            trouble,
            "margin",
            "Gain to notice, in Elo",
            "Half takes four times the games.",
            line("margin", margin),
        ),
    ];
    view! {
        <section class="panel starter" aria-label="Is it better?">
            <header>
                <h2>"Is it better?"</h2>
                <p>"Plays pairs, off the ladder, until the answer is clear."</p>
            </header>
            <div class="padded">
                <Form on_submit=start>
                    {games} <div class="pair-of-fields">{fields}</div> <FormTrouble trouble />
                    <div class="actions">
                        <button class="primary" aria-busy=move || errand.busy.get().to_string()>
                            "Start the test"
                        </button>
                    </div>
                </Form>
            </div>
            <ul class="entries">{move || tests.get().into_iter().map(row).collect_view()}</ul>
            <Sheet open=picking label="Opponent">
                <AgentSearch
                    placeholder="Pick an agent for it to meet"
                    opponents_of=(owner.id.get_value(), chosen_game())
                    on_pick
                />
            </Sheet>
        </section>
    }
    .into_any()
}

fn exams(owner: Owner) -> AnyView {
    let (errand, version) = (Errand::new(), RwSignal::new(owner.newest.to_string()));
    let exams = owner.list::<Exam>("exams", errand.trouble);
    let start = move |_| {
        errand.go(async move {
            let draft = Draft { from_version: number("examined", version)?, ..Draft::default() };
            let token = owner.token.get_value();
            let exam: Exam = api::post(&owner.path("exams"), Some(&token), &draft).await?;
            Ok(format!("/exams/{}", exam.id))
        });
    };
    let row = |exam: Exam| {
        let figure = exam.score.map(|score| format!("{} discs lost", discs(score.lost)));
        let (address, title) = (format!("/exams/{}", exam.id), super::exam::subject(&exam));
        entry(address, title, state_tag(exam.state), figure.unwrap_or_default(), exam.created_at)
    };
    let versions = choice("examined", owner.versions().into(), version);
    view! {
        <section class="panel starter" aria-label="Exam">
            <header>
                <h2>"Exam"</h2>
                <p>"Asks about 50 Othello positions whose move values the engine knows."</p>
            </header>
            <div class="padded">
                {field(
                    errand.trouble,
                    "examined",
                    "Examine",
                    "It costs about as many calls as a pair.",
                    versions,
                )} <Trouble problem=errand.trouble /> <div class="actions">
                    <button
                        class="primary"
                        aria-busy=move || errand.busy.get().to_string()
                        on:click=start
                    >
                        "Start the exam"
                    </button>
                </div>
            </div>
            <ul class="entries">{move || exams.get().into_iter().map(row).collect_view()}</ul>
        </section>
    }
    .into_any()
}
