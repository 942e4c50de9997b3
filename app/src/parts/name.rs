//! Asking a person what they are called.

use leptos::prelude::*;
use model::Problem;

use super::{Form, bound_line, field};

pub fn name_field(trouble: RwSignal<Option<Problem>>, name: RwSignal<String>) -> AnyView {
    field(trouble, "name", "Your name", "", bound_line("name", "text", "Visitor", name))
}

/// The field with its button, where a name is all that is asked.
pub fn name_form(
    trouble: RwSignal<Option<Problem>>,
    name: RwSignal<String>,
    button: &'static str,
    on_submit: impl Fn() + 'static,
) -> AnyView {
    view! {
        <Form on_submit>
            <div class="in-a-row">
                {name_field(trouble, name)} <button class="primary">{button}</button>
            </div>
        </Form>
    }
    .into_any()
}
