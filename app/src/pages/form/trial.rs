//! Trying a draft before it is saved.

use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentKind, Draft, Exam, ExamScore, MoveNote, Problem};
use serde::de::DeserializeOwned;

use super::editor::Editing;
use crate::browser::api;
use crate::pages::improve;
use crate::parts::{Errand, costs, tries};

/// The preview waits for a pause in the typing.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Trial {
    editing: Editing,
    errand: Errand,
    note: RwSignal<Option<MoveNote>>,
    exam: RwSignal<Option<Exam>>,
    /// Of the last exam that was finished here, for the next to be set beside.
    score: StoredValue<Option<ExamScore>>,
}

impl Trial {
    pub fn new(editing: Editing) -> Trial {
        let mut errand = Errand::new();
        errand.trouble = editing.fields.trouble;
        let (note, exam, score) = Default::default();
        Trial { editing, errand, note, exam, score }
    }

    pub fn busy(self) -> bool {
        self.errand.busy.get()
    }

    pub fn run(self) {
        self.send("/drafts/test", "test", self.note);
    }

    pub fn examine(self) {
        self.send("/exams", "exams", self.exam);
    }

    /// A new agent's draft goes to `path`, and an edit to `own_path` under its agent's.
    fn send<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        path: &'static str,
        own_path: &'static str,
        reply: RwSignal<Option<T>>,
    ) {
        reply.set(None);
        self.errand.run(async move {
            let (draft, existing) =
                (Draft { pin: None, ..self.editing.draft()? }, self.editing.existing.get_value());
            let path = existing
                .as_ref()
                .map_or(path.into(), |existing| format!("/agents/{}/{own_path}", existing.id));
            let token = existing.as_ref().map(|existing| existing.token.as_str());
            reply.try_set(Some(api::post(&path, token, &draft).await?));
            Ok(())
        });
    }
}

#[component]
pub fn Outcome(trial: Trial) -> impl IntoView {
    let panel = |note: MoveNote| {
        let section = NodeRef::<html::Section>::new();
        section.on_load(|section| _ = section.focus());
        let (verdict, figures) = (
            note.action
                .as_ref()
                .map_or("Test failed".into(), |action| format!("Test passed: it plays {action}")),
            costs(&note),
        );
        view! {
            <section class="note panel" aria-label="Test" tabindex="-1" node_ref=section>
                <header>
                    <h2>{verdict}</h2>
                    <p>{figures}</p>
                </header>
                {tries(note.exchanges.unwrap_or_default(), note.detail, true)}
            </section>
        }
    };
    let examined = move |exam: Exam| {
        let (link, address) = (NodeRef::<html::A>::new(), format!("/exams/{}", exam.id));
        link.on_load(|link| _ = link.focus());
        let (exam, earlier) = (RwSignal::new(exam), trial.score.get_value());
        Effect::new(move || trial.score.set_value(exam.read().score.or(earlier)));
        view! {
            {untrack(|| improve::exam::panel(exam, earlier))}
            <a href=address target="_blank" node_ref=link>
                "Open this exam, with its costliest answers"
            </a>
        }
    };
    view! {
        {move || trial.note.get().map(panel)}
        {move || trial.exam.get().map(examined)}
    }
}

#[component]
pub fn Preview(editing: Editing) -> impl IntoView {
    let shown = RwSignal::new(None::<Result<model::Preview, Problem>>);
    let asked = Memo::new(move |_| {
        let Draft { prompt, games, numbering, seconds, .. } = editing.fields.draft.get();
        (editing.kind.get() == AgentKind::Prompt).then(|| Draft {
            prompt,
            games,
            numbering,
            seconds,
            ..Draft::default()
        })
    });
    Effect::new(move || {
        let Some(draft) = asked.get() else { return shown.set(None) };
        let fetch = async move {
            let preview = api::post("/drafts/preview", None, &draft).await;
            if asked.try_get_untracked() == Some(Some(draft)) {
                shown.set(Some(preview));
            }
        };
        if let Ok(pending) = set_timeout_with_handle(move || spawn_local(fetch), PAUSE) {
            on_cleanup(move || pending.clear());
        }
    });
    let panel = |preview: Result<model::Preview, Problem>| {
        let body = match preview {
            Ok(preview) => view! { <pre tabindex="0">{preview.text}</pre> }.into_any(),
            Err(problem) => view! { <p class="trouble">{problem.message}</p> }.into_any(),
        };
        view! {
            <section class="note panel preview" aria-label="Preview">
                <header>
                    <h2>"Preview"</h2>
                    <p>"What is sent for the first move"</p>
                </header>
                {body}
            </section>
        }
    };
    move || shown.get().map(panel)
}
