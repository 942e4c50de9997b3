//! What an author has written survives a reload. PINs, addresses and keys are never put by.

use leptos::prelude::*;
use model::{Draft, ProgramStyle};

use crate::browser::Stored;

const KEPT: usize = 5;

#[derive(Clone, Copy)]
pub struct Unsaved {
    /// By the address of their form, the latest first.
    drafts: Stored<Vec<(String, Draft, ProgramStyle)>>,
    form: StoredValue<String>,
}

fn writing(draft: Draft) -> Draft {
    let Draft { name, description, games, kind, prompt, language, source, .. } = draft;
    Draft { name, description, games, kind, prompt, language, source, ..Draft::default() }
}

impl Unsaved {
    /// `version` keeps a draft from coming back over a version that was saved since.
    pub fn watch(draft: RwSignal<Draft>, style: RwSignal<ProgramStyle>, version: u32) -> Unsaved {
        let location = leptos_router::hooks::use_location();
        let form =
            untrack(|| format!("{}?{} {version}", location.pathname.get(), location.search.get()));
        let unsaved =
            Unsaved { drafts: Stored::new("outflank.drafts"), form: StoredValue::new(form) };
        let (written, opened) =
            (Memo::new(move |_| writing(draft.get())), writing(draft.get_untracked()));
        Effect::new(move |restored: Option<()>| {
            let (written, styled, form) = (written.get(), style.get(), unsaved.form.get_value());
            if restored.is_some() {
                unsaved.drafts.change(|drafts| {
                    drafts.retain(|kept| kept.0 != form);
                    drafts.splice(..0, (written != opened).then_some((form, written, styled)));
                    drafts.truncate(KEPT);
                });
            } else if let Some((_, kept, styled)) =
                unsaved.drafts.stored().into_iter().find(|kept| kept.0 == form)
            {
                let Draft { name, description, games, kind, prompt, language, source, .. } = kept;
                style.set(styled);
                draft.update(|draft| {
                    *draft = Draft {
                        name,
                        description,
                        games,
                        kind,
                        prompt,
                        language,
                        source,
                        ..draft.clone()
                    }
                });
            }
        });
        unsaved
    }

    pub fn forget(self) {
        if let Some(form) = self.form.try_get_value() {
            self.drafts.change(|drafts| drafts.retain(|kept| kept.0 != form));
        }
    }
}
