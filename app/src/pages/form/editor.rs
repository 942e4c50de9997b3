//! The form itself, for a new agent and for an edit alike.

use leptos::prelude::*;
use model::{
    AgentId, AgentKind, Credentials, Draft, GameKind, GameOffer, Login, Offer, Problem,
    ProgramStyle, Setup,
};

use super::fields::{Fields, checkbox};
use super::unsaved::Unsaved;
use super::{kinds, trial};
use crate::boards::look;
use crate::browser::{Logins, api};
use crate::parts::{Errand, Form, FormTrouble, field};

#[derive(Clone)]
pub struct Existing {
    pub id: AgentId,
    pub token: String,
    pub setup: Setup,
}

#[derive(Clone, Copy)]
pub struct Editing {
    pub fields: Fields,
    pub offer: StoredValue<Offer>,
    pub existing: StoredValue<Option<Existing>>,
    pub kind: Memo<AgentKind>,
    /// Whether a prompt uses its owner's model server.
    pub own_server: RwSignal<bool>,
    pub drop_secret: RwSignal<bool>,
    /// Which of a language's starters is offered.
    pub style: RwSignal<ProgramStyle>,
}

impl Editing {
    /// The stored address, and whether it has a key, while the kind is the stored one.
    pub fn stored(self) -> Option<(String, bool)> {
        let setup = self.existing.get_value()?.setup;
        Some((
            setup.address.filter(|_| setup.settings.kind == Some(self.kind.get_untracked()))?,
            setup.has_secret,
        ))
    }

    pub fn offered(self) -> Vec<GameOffer> {
        let entered = self.fields.draft.read().games.clone().unwrap_or_default();
        self.offer
            .read_value()
            .games
            .iter()
            .filter(|offer| entered.contains(&offer.game))
            .cloned()
            .collect()
    }

    /// The draft as the API wants it: in an edit, a blank address, key or PIN stays as it is.
    pub fn draft(self) -> Result<Draft, Problem> {
        let mut draft = self.fields.draft.get_untracked();
        for text in [&mut draft.url, &mut draft.secret] {
            text.take_if(|text| text.trim().is_empty());
        }
        draft.pin.take_if(|pin| pin.is_empty() && self.existing.read_value().is_some());
        if self.drop_secret.get_untracked() {
            draft.secret.get_or_insert_default();
        }
        match (self.kind.get_untracked(), self.own_server.get_untracked()) {
            (AgentKind::Prompt, false) => (draft.url, draft.secret) = (Some(String::new()), None),
            (AgentKind::Prompt, true) if draft.url.is_none() && self.stored().is_none() => {
                return Err(Problem::in_field("url", "Give the address of your model server."));
            }
            _ => {}
        }
        Ok(draft)
    }

    /// Gives the address of the agent's card, and a new pull agent's credentials.
    async fn save(
        self,
        logins: Logins,
        unsaved: Unsaved,
    ) -> Result<(String, Option<Credentials>), Problem> {
        let draft = self.draft()?;
        let login = match self.existing.get_value() {
            Some(Existing { id, token, .. }) => {
                let setup: Setup =
                    api::patch(&format!("/agents/{id}"), Some(&token), &draft).await?;
                Login {
                    id,
                    token,
                    name: setup.settings.name.unwrap_or_default(),
                    pin: None,
                    credentials: None,
                }
            }
            None => api::post("/agents", None, &draft).await?,
        };
        let saved = (format!("/agents/{}", login.id), login.credentials.clone());
        logins.keep(login);
        unsaved.forget();
        Ok(saved)
    }
}

#[component]
pub fn Editor(
    offer: Offer,
    draft: Draft,
    #[prop(optional)] existing: Option<Existing>,
    children: Children,
) -> impl IntoView {
    let own_server = match &existing {
        Some(existing) => existing.setup.address.is_some(),
        None => {
            offer.models.is_empty()
                || draft.model.as_ref().is_some_and(|model| kinds::listed(&offer, model).is_none())
        }
    };
    let (logins, errand, is_new) = (expect_context::<Logins>(), Errand::new(), existing.is_none());
    let fields = Fields { draft: RwSignal::new(draft), trouble: errand.trouble };
    let newest = existing
        .as_ref()
        .and_then(|existing| existing.setup.versions.first())
        .map_or(0, |newest| newest.version);
    let style = RwSignal::new(ProgramStyle::Function);
    let unsaved = Unsaved::watch(fields.draft, style, newest);
    let errors = existing.as_ref().and_then(|existing| existing.setup.compiler_errors.clone());
    let editing = Editing {
        fields,
        offer: StoredValue::new(offer),
        existing: StoredValue::new(existing),
        kind: Memo::new(move |_| fields.draft.read().kind.unwrap_or(AgentKind::Prompt)),
        own_server: RwSignal::new(own_server),
        drop_secret: RwSignal::new(false),
        style,
    };
    let trial = trial::Trial::new(editing);
    let plays_othello =
        move || editing.offered().iter().any(|offer| offer.game == GameKind::Othello);
    let (pin_label, pin_help) = match is_new {
        true => (
            "PIN",
            "Write this down, or choose your own of 10 characters or more. It is the only way \
             back to the agent.",
        ),
        false => {
            ("New PIN", "Leave it blank to keep the PIN. A new one logs every other browser out.")
        }
    };
    let (pulls, issued) = (move || editing.kind.get() == AgentKind::Pull, RwSignal::new(None));
    let save = move || {
        let saving = editing.save(logins, unsaved);
        match is_new && untrack(pulls) {
            true => errand.run(async move {
                saving.await.map(|(card, key)| _ = issued.try_set(key.zip(Some(card))))
            }),
            false => errand.go(async { Ok(saving.await?.0) }),
        }
    };
    let welcome = |(key, card): (Credentials, String)| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        view! {
            <section class="panel padded narrow">
                {super::pull::key(key)} <div class="actions">
                    <a class="button primary" href=card>
                        "I have copied it"
                    </a>
                    <a class="button" href="/docs/duel-api" target="_blank">
                        "The Duel API"
                    </a>
                </div>
            </section>
        }
    };
    view! {
        {move || issued.get().map(welcome)}
        <div class="editor" hidden=move || issued.read().is_some()>
            <section class="panel padded">
                <Form on_submit=save>
                    <kinds::Kinds editing />
                    {games(editing)}
                    <hr />
                    {fields.text("name", "Name", "", "", |draft| &mut draft.name)}
                    {fields
                        .area(
                            "description",
                            "Description",
                            "Optional. Search finds it.",
                            2,
                            |draft| &mut draft.description,
                        )}
                    {fields.text("pin", pin_label, pin_help, "", |draft| &mut draft.pin)}
                    {fields
                        .text(
                            "near_account",
                            "Your NEAR account",
                            "Optional. Visitors can then donate to you.",
                            "alice.near",
                            |draft| &mut draft.near_account,
                        )}
                    {fields
                        .flag(
                            "Public: anyone may read its prompt or source and its replies, and \
                             fork it",
                            false,
                            |draft| &mut draft.public,
                        )}
                    {(!is_new)
                        .then(|| {
                            fields
                                .flag(
                                    "Disabled: it starts no new games and leaves the ladder",
                                    false,
                                    |draft| &mut draft.disabled,
                                )
                        })}
                    <details class="more" hidden=pulls>
                        <summary>"More settings"</summary>
                        <kinds::More editing />
                    </details>
                    {move || {
                        kinds::cost(editing).map(|cost| view! { <p class="notice">{cost}</p> })
                    }}
                    <div class="actions" class:at-hand=move || !pulls()>
                        <FormTrouble trouble=errand.trouble />
                        <button
                            type="button"
                            hidden=pulls
                            aria-busy=move || trial.busy().to_string()
                            on:click=move |_| trial.run()
                        >
                            "Test"
                        </button>
                        <button
                            type="button"
                            hidden=move || !plays_othello() || pulls()
                            on:click=move |_| trial.examine()
                        >
                            "Exam"
                        </button>
                    </div>
                    <button class="primary caps" aria-busy=move || errand.busy.get().to_string()>
                        "Save"
                    </button>
                </Form>
            </section>
            <div class="aside">
                {errors
                    .map(|errors| {
                        view! {
                            <section class="note panel">
                                <header>
                                    <h2>"This version does not compile"</h2>
                                </header>
                                <pre tabindex="0">{errors}</pre>
                            </section>
                        }
                    })} <trial::Outcome trial /> <trial::Preview editing /> {children()}
            </div>
        </div>
    }
}

fn games(editing: Editing) -> Option<AnyView> {
    let (fields, offered) = (editing.fields, editing.offer.get_value().games);
    let game = move |offer: &GameOffer| {
        let game = offer.game;
        let entered = Signal::derive(move || {
            fields.draft.read().games.as_ref().is_some_and(|games| games.contains(&game))
        });
        let set = Callback::new(move |on: bool| {
            fields.draft.update(|draft| {
                let games = draft.games.get_or_insert_default();
                games.retain(|&other| other != game);
                games.extend(on.then_some(game));
            });
        });
        Some(checkbox(look(game)?.title, entered, set))
    };
    let boxes = view! {
        <div id="games" class="checks" role="group" aria-label="Games" tabindex="-1">
            {offered.iter().map(game).collect_view()}
        </div>
    };
    (offered.len() > 1).then(|| {
        field(
            fields.trouble,
            "games",
            "Games",
            "It has a place on each game's ladder.",
            boxes.into_any(),
        )
    })
}
