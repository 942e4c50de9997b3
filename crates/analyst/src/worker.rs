//! The worker's end of the line. `public/analyst-worker.js` hands it each message.

use std::error::Error;

use model::{Job, Report};
use rules::othello::{Move, Othello};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{effort, review, values};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

/// Does one [`Job`], given as JSON. A page cancels it by ending the worker.
#[wasm_bindgen]
pub fn work(job: &str) {
    report(&last_report(job).unwrap_or_else(|error| Report::Failed(error.to_string())));
}

fn last_report(job: &str) -> Result<Report, Box<dyn Error>> {
    let read = |moves: Vec<String>| {
        moves.iter().map(|text| text.parse()).collect::<Result<Vec<Move>, _>>()
    };
    Ok(match serde_json::from_str(job)? {
        Job::Review { moves, care } => {
            review(Othello::default(), &read(moves)?, effort(care))?
                .for_each(|reviewed| report(&Report::Move(reviewed)));
            Report::Reviewed
        }
        Job::Values { moves, care } => Report::Values(values(&read(moves)?, effort(care))?),
    })
}

fn report(report: &Report) {
    post_message(&serde_json::to_string(report).expect("a report is plain data"));
}
