//! The visitor's own part in a cup: entering, entering their agents, and being called to a game.

use leptos::prelude::*;
use model::{
    Admission, AgentId, Cup, CupStatus, EntrantGrant, Login, MatchStatus, Millis, NewEntrant, Pool,
    RoomId,
};

use crate::browser::{Entries, Logins, api, own_name};
use crate::pages::query;
use crate::parts::{Errand, FormTrouble, bound_line, field, name_form};

/// The room in which an entrant is expected or playing.
fn room_of(cup: &Cup, number: u32) -> Option<RoomId> {
    let ties = cup.rounds.iter().flat_map(|round| &round.ties);
    let legs = ties.filter(|tie| tie.entrants.contains(&Some(number))).flat_map(|tie| &tie.legs);
    legs.filter(|leg| leg.status != MatchStatus::Ended).map(|leg| leg.room.clone()).next()
}

#[component]
pub fn Entry(cup: RwSignal<Cup>, now: Signal<Millis>) -> impl IntoView {
    let (entries, logins, errand) = (Entries::new(), expect_context::<Logins>(), Errand::new());
    let (id, plan) =
        cup.with_untracked(|cup| (StoredValue::new(cup.brief.id.clone()), cup.plan.clone()));
    let (name, invite) =
        (own_name(), RwSignal::new(query::<String>("invite").get_untracked().unwrap_or_default()));
    let own = Memo::new(move |_| {
        let is_listed = |entry: &EntrantGrant| {
            cup.read().entrant(entry.number).is_some_and(|entrant| entrant.agent.is_none())
        };
        entries.of(&id.read_value()).filter(is_listed)
    });
    let is_open = Memo::new(move |_| {
        let brief = &cup.read().brief;
        brief.status == CupStatus::Signup
            && brief.signup_at <= now.get()
            && plan.admission != Admission::Roster
    });
    let enter = move |agent: Option<AgentId>| {
        name.keep();
        let (path, token) = (
            format!("/cups/{}/entrants", id.get_value()),
            agent.as_ref().and_then(|agent| untrack(|| logins.token(agent))),
        );
        let new = NewEntrant {
            name: Some(name.value.get_untracked()),
            agent,
            invite: Some(invite.get_untracked()),
        };
        errand.run(async move {
            let entry: EntrantGrant = api::post(&path, token.as_deref(), &new).await?;
            if entry.token.is_some() {
                entries.keep(entry);
            }
            Ok(())
        });
    };
    let withdraw = move |number: u32, token: Option<String>, is_own: bool| {
        let cup = id.get_value();
        errand.run(async move {
            api::delete::<Cup>(&format!("/cups/{cup}/entrants/{number}"), token.as_deref()).await?;
            if is_own {
                entries.forget(&cup);
            }
            Ok(())
        });
    };
    let person = move || match own.get() {
        Some(EntrantGrant { number, token, .. }) => view! {
            <p class="actions">
                <span>"You are in. Keep this page open: it calls you to your games."</span>
                <button class="small" on:click=move |_| withdraw(number, token.clone(), true)>
                    "Withdraw"
                </button>
            </p>
        }
        .into_any(),
        None => name_form(errand.trouble, name.value, "Enter the cup", move || enter(None)),
    };
    let agent = move |Login { id, name, token, .. }: Login| {
        let id = StoredValue::new(id);
        let number = move || {
            let cup = cup.read();
            cup.entrants
                .iter()
                .find(|entrant| entrant.agent.as_ref() == Some(&id.read_value()))
                .map(|entrant| entrant.number)
        };
        let toggle = move |_| match untrack(number) {
            Some(number) => withdraw(number, Some(token.clone()), false),
            None => enter(Some(id.get_value())),
        };
        view! {
            <button class="small" on:click=toggle>
                {move || if number().is_some() { "Withdraw " } else { "Enter " }}
                <bdi>{name}</bdi>
            </button>
        }
    };
    let signup = move || {
        view! {
            <section class="panel padded" aria-label="Signup">
                {(plan.admission == Admission::Invitation)
                    .then(|| field(
                        errand.trouble,
                        "invite",
                        "Invitation",
                        "The operator hands it out.",
                        bound_line("invite", "text", "", invite),
                    ))}
                {(plan.pool != Pool::Agents).then_some(person)}
                {(plan.pool != Pool::People)
                    .then(|| {
                        view! {
                            <div class="actions">
                                {move || logins.all().into_iter().map(agent).collect_view()}
                            </div>
                            <small>
                                "An owner enters an agent here or on its card, once logged in. A pull agent can also "
                                <a href="/docs/duel-api#cups">"sign up by itself"</a>"."
                            </small>
                        }
                    })}
                <FormTrouble trouble=errand.trouble />
            </section>
        }
    };
    let room = Memo::new(move |_| room_of(&cup.read(), own.get()?.number));
    view! {
        {move || is_open.get().then(|| untrack(signup))}
        <div role="status">
            {move || {
                room.get()
                    .map(|room| {
                        view! {
                            <leptos_meta::Title text="Your game is ready" />
                            <p class="notice good">
                                <b>"Your game is ready."</b>
                                <a class="button primary" href=format!("/rooms/{room}?sit")>
                                    "Take your seat"
                                </a>
                            </p>
                        }
                    })
            }}
        </div>
    }
}
