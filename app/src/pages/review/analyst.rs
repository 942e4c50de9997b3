//! The page's end of the line to the engine, which runs in a Web Worker.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use model::{Job, Report};
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::{Closure, JsValue, wasm_bindgen};

type Listener = Closure<dyn FnMut(JsValue)>;

#[wasm_bindgen]
extern "C" {
    type Worker;

    /// Set by the shell, which knows the address of `analyst-worker.js`.
    #[wasm_bindgen(catch)]
    fn outflankAnalyst(listener: &Listener) -> Result<Worker, JsValue>;
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &Worker, json: &str);
    #[wasm_bindgen(method)]
    fn terminate(this: &Worker);
}

/// Dropping it ends the worker, in the middle of a search if need be.
struct Analyst {
    worker: Worker,
    is_free: Rc<Cell<bool>>,
    _listener: Listener,
}

impl Drop for Analyst {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Keeps a worker on `job`. A change of job, or leaving the page, cancels what it is doing.
pub fn employ(job: Memo<Option<Job>>, hear: Callback<Report>) {
    Effect::new(move |before: Option<Option<Analyst>>| {
        let free = before.flatten().filter(|analyst| analyst.is_free.get());
        let Some(job) = job.get() else { return free };
        let analyst = free.or_else(|| hire(hear))?;
        analyst.is_free.set(false);
        analyst.worker.post_message(&serde_json::to_string(&job).ok()?);
        Some(analyst)
    });
}

fn hire(hear: Callback<Report>) -> Option<Analyst> {
    let failed = || Report::Failed("it could not be loaded".into());
    let is_free = Rc::new(Cell::new(true));
    let freed = is_free.clone();
    let listener = Listener::new(move |event: JsValue| {
        let json = event.dyn_ref::<web_sys::MessageEvent>().and_then(|it| it.data().as_string());
        let report = json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_else(failed);
        freed.set(matches!(report, Report::Reviewed | Report::Values(_)));
        hear.try_run(report);
    });
    let worker = outflankAnalyst(&listener).inspect_err(|_| hear.run(failed())).ok()?;
    Some(Analyst { worker, is_free, _listener: listener })
}
