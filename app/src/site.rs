//! The operator's name for the site, and their link for support. The server writes both on the
//! document's root, where the browser finds them.

use model::Site;

#[cfg(feature = "ssr")]
pub fn site() -> Site {
    // There is no arena while the routes are being listed.
    leptos::prelude::use_context::<arena::Arena>()
        .map(|arena| arena.site().clone())
        .unwrap_or_default()
}

#[cfg(not(feature = "ssr"))]
pub fn site() -> Site {
    let root = leptos::prelude::document().document_element();
    let read = |attribute| root.as_ref()?.get_attribute(attribute);
    Site { name: read("data-site").unwrap_or_default(), support: read("data-support") }
}
