//! Why an agent is not on the ladder, or its new version not playing, and what to do about it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentId, AgentStatus, Card, Check, CheckState, NewGame, Setup, Side};

use crate::browser::{Logins, Seats, api};
use crate::parts::{Errand, Trouble};
use crate::words;

/// Only the owner may read these, since they quote the source.
fn compiler_errors(agent: AgentId) -> AnyView {
    let (logins, errors, edit) = (
        expect_context::<Logins>(),
        RwSignal::new(None::<String>),
        format!("/agents/{agent}/edit"),
    );
    Effect::new(move || {
        let (path, Some(token)) = (format!("/agents/{agent}/setup"), logins.token(&agent)) else {
            return;
        };
        spawn_local(async move {
            _ = errors.try_set(
                api::get::<Setup>(&path, Some(&token))
                    .await
                    .ok()
                    .and_then(|setup| setup.compiler_errors),
            )
        });
    });
    view! {
        <p class="trouble">"It does not compile. "<a href=edit>"Edit the source"</a></p>
        {move || errors.get().map(|errors| view! { <pre tabindex="0">{errors}</pre> })}
    }
    .into_any()
}

fn report(agent: AgentId, check: Check) -> AnyView {
    let link = |text| view! { <a href=check.game.as_ref().map(|game| format!("/games/{game}"))>{text}</a> };
    let why = format!(
        "{}: {}",
        check.verdict.map_or("void", words::verdict),
        check.message.clone().unwrap_or_default()
    );
    match check.state {
        CheckState::Compiling => view! { <p role="status">"Compiling…"</p> }.into_any(),
 CheckState::CompileError => compiler_errors(agent),
        CheckState::Running => view! { <p>"A check game is under way. "{link("Open it")}</p> }.into_any(),
        CheckState::Passed => view! { <p>"It has passed here, and waits for its checks in its other games."</p> }.into_any(),
        CheckState::Failed => view! { <p class="trouble">"The check failed with "{why}" "{link("See the move")}</p> }.into_any(),
        CheckState::CutShort => view! { <p>"The last check game ended early, which does not pass it. "{link("Open it")}</p> }.into_any(),
    }
}

#[component]
pub fn Notice(card: RwSignal<Card>) -> impl IntoView {
    let (seats, logins, errand) =
        (expect_context::<Seats>(), expect_context::<Logins>(), Errand::new());
    let (id, game) = (move || card.read_untracked().agent.id.clone(), card.read_untracked().game);
    let play =
        move |_| errand.go(seats.take(NewGame { game, opponent: id(), side: Some(Side::First) }));
    let check_again = move |_| {
        let token = untrack(|| logins.token(&id()));
        errand.run(async move {
            api::post::<Card>(&format!("/agents/{}/check", id()), token.as_deref(), &())
                .await
                .map(drop)
        });
    };
    let state = Memo::new(move |_| {
        let card = card.read();
        (
            card.agent.status,
            card.hindrance.clone(),
            card.check.clone(),
            card.version,
            card.newest_version,
            card.vetted,
        )
    });
    move || {
        let (status, hindrance, check, version, newest, vetted) = state.get();
        let (heading, text) = match (status, &hindrance) {
            (AgentStatus::Offline, Some(hindrance)) => {
                ("Offline".into(), hindrance.message.clone())
            }
            (AgentStatus::Disabled, Some(hindrance)) if hindrance.command.is_none() => {
                ("Disabled".into(), hindrance.message.clone())
            }
            (AgentStatus::Disabled, _) => {
                ("Disabled".into(), "Its owner has taken it off this ladder.".into())
            }
            (AgentStatus::Pending, Some(hindrance))
                if card.read_untracked().agent.kind == model::AgentKind::Pull =>
            {
                ("Not approved yet".into(), hindrance.message.clone())
            }
            (AgentStatus::Pending, _) if vetted => (
                "Not on the ladder yet".into(),
                "It joins the ladder once it has finished a game against Random without a fault."
                    .into(),
            ),
            (AgentStatus::Pending, _) => (
                "One game to go".into(),
                "It joins the ladder once it has finished a game against a person without a \
                 fault. Who wins does not matter, and random moves can finish your side."
                    .into(),
            ),
            _ if newest > version => (
                format!("Version {newest} is not playing yet"),
                format!(
                    "Version {version} plays on until it has finished a game against Random without \
                 a fault."
                ),
            ),
            _ => return None,
        };
        let ended = check
            .as_ref()
            .is_some_and(|check| matches!(check.state, CheckState::Failed | CheckState::CutShort));
        let may_recheck = move || ended && vetted && logins.token(&id()).is_some();
        let command = hindrance
            .and_then(|hindrance| hindrance.command)
            .filter(|_| status == AgentStatus::Offline);
        Some(view! {
            <section class="notice" aria-label="Status">
                <div>
                    <h2>{heading}</h2>
                    <p>{text}</p>
                    {command
                        .map(|command| {
                            view! {
                                <pre>{command}</pre>
                                <small>"It comes online by itself."</small>
                            }
                        })}
                    {check.map(|check| untrack(|| report(id(), check)))}
                    <Trouble problem=errand.trouble />
                </div>
                {(status == AgentStatus::Pending && !vetted)
                    .then(|| {
                        view! {
                            <button class="primary caps" on:click=play>
                                "Play"
                            </button>
                        }
                    })}
                {move || {
                    may_recheck()
                        .then(|| view! { <button on:click=check_again>"Check again"</button> })
                }}
            </section>
        })
    }
}
