//! A write that a button starts: one at a time, with its refusal kept for the page to show.

use std::pin::Pin;

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;
use model::Problem;

#[derive(Clone, Copy)]
pub struct Errand {
    pub busy: RwSignal<bool>,
    pub trouble: RwSignal<Option<Problem>>,
    destination: RwSignal<Option<String>>,
}

impl Errand {
    pub fn new() -> Errand {
        let destination = RwSignal::new(None::<String>);
        Effect::new(move || {
            if let Some(address) = destination.get() {
                use_navigate()(&address, NavigateOptions::default());
            }
        });
        Errand { busy: RwSignal::new(false), trouble: RwSignal::new(None), destination }
    }

    pub fn run(self, work: impl Future<Output = Result<(), Problem>> + 'static) {
        self.start(Box::pin(work));
    }

    /// Runs `work`, and opens the address that it gives.
    pub fn go(self, work: impl Future<Output = Result<String, Problem>> + 'static) {
        self.run(
            async move { work.await.map(|address| _ = self.destination.try_set(Some(address))) },
        );
    }

    fn start(self, work: Pin<Box<dyn Future<Output = Result<(), Problem>>>>) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.trouble.set(None);
        spawn_local(async move {
            self.trouble.try_set(work.await.err());
            self.busy.try_set(false);
        });
    }
}

#[component]
pub fn Trouble(#[prop(into)] problem: Signal<Option<Problem>>) -> impl IntoView {
    move || {
        problem.get().map(|problem| {
            view! {
                <p class="trouble" role="alert">
                    {problem.message}
                </p>
            }
        })
    }
}
