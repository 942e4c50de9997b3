//! Records that are pasted or uploaded. A game is reviewed at an address that holds its moves, so
//! the arena stores nothing.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_meta::Title;
use model::{BySide, GameId, GameRecord, HostedGame, Problem, Purpose, Seat, Side, Status};
use rules::Game;
use rules::othello::records::{Record, Records, is_wthor};
use rules::othello::{Move, Othello};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;

use super::{Opened, page};
use crate::pages::query;
use crate::parts::{Errand, Trouble};
use crate::words::count;

/// Thousands of games, and still read between two frames or so.
const LIMIT_MB: usize = 2;
const LISTED_AT_ONCE: usize = 100;
const LONGEST_NAME: usize = 60;

#[wasm_bindgen]
extern "C" {
    /// Set by the shell. Unlike `Blob::text`, a `FileReader` heeds the byte-order mark of UTF-16.
    fn outflankText(file: &web_sys::File) -> js_sys::Promise;
}

/// A game's title and the address of its review, or why it has none.
type Listed = Result<(String, String), String>;

pub fn written(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub fn in_address(moves: &[String]) -> String {
    moves.iter().map(String::as_str).filter(|&action| action != "pass").collect()
}

/// Reads what [`in_address`] wrote.
pub fn read_moves(text: &str) -> Result<Record, String> {
    let first = Records::from_text(text).map_err(|bad| bad.to_string())?.next();
    usual(first.ok_or("it holds no move")?.map_err(|bad| bad.fault.to_string())?)
}

fn usual(record: Record) -> Result<Record, String> {
    match record.moves.len() {
        _ if record.start != Othello::default() => {
            Err("it starts from a set-up position, which only the command outflank review takes"
                .into())
        }
        0 => Err("it holds no move".into()),
        _ => Ok(record),
    }
}

fn name(given: Option<&str>, side: Side) -> String {
    given.unwrap_or(BySide::new("Black", "White")[side]).chars().take(LONGEST_NAME).collect()
}

fn listed(record: Record) -> Listed {
    let number = record.number;
    let record = usual(record).map_err(|why| format!("game {number}: {why}"))?;
    let BySide([first, second]) =
        BySide::from_fn(|side| name(record.players[side].as_deref(), side));
    let BySide([black, white]) = record.end.scores();
    let title = format!("{number}. {first} against {second}, {black}–{white}");
    Ok((title, address(&written(&record.moves), [first, second])))
}

fn address(moves: &[String], [black, white]: [String; 2]) -> String {
    let named = |name: &str| leptos_router::location::Url::escape(name);
    format!("/review?moves={}&black={}&white={}", in_address(moves), named(&black), named(&white))
}

fn as_hosted(record: &Record, names: BySide<String>) -> HostedGame {
    let seat = |side: Side| Seat { name: names[side].clone(), ..Seat::default() };
    HostedGame {
        id: GameId::from(""),
        record: GameRecord {
            game: Othello::KIND,
            options: serde_json::json!({}),
            first: names[Side::First].clone(),
            second: names[Side::Second].clone(),
            status: Status::Unfinished,
            moves: written(&record.moves),
            scores: record.end.scores(),
            winner: None,
            verdict: None,
            message: None,
            to_move: None,
            legal_moves: Vec::new(),
        },
        purpose: Purpose::Friendly,
        autopilot: false,
        limits: None,
        seats: BySide::from_fn(seat),
        created_at: 0,
        finished_at: None,
        room: None,
        throws: Vec::new(),
        dice_commitment: None,
        dice_seed: None,
        deadline: None,
    }
}

#[component]
pub fn ImportPage() -> impl IntoView {
    let (moves, opened) = (query::<String>("moves"), Opened::from_address());
    let names = BySide::new(query::<String>("black"), query::<String>("white"));
    // These outlive a review, so that Back finds the file's other games.
    let (text, games) = (RwSignal::new(String::new()), RwSignal::new(Vec::<Listed>::new()));
    move || {
        let names = BySide::from_fn(|side| name(names[side].get().as_deref(), side));
        let read = moves.get().map(|moves| read_moves(&moves));
        untrack(|| match read {
            Some(Ok(record)) => {
                let here = address(&written(&record.moves), names.0.clone()) + "&";
                page(here, as_hosted(&record, names), opened, false)
            }
            Some(Err(why)) => form(text, games, Some(format!("The game in the address: {why}."))),
            None => form(text, games, None),
        })
    }
}

fn form(text: RwSignal<String>, games: RwSignal<Vec<Listed>>, trouble: Option<String>) -> AnyView {
    let (errand, shown) = (Errand::new(), RwSignal::new(LISTED_AT_ONCE));
    let refuse =
        move |why: String| _ = errand.trouble.try_set(Some(Problem::in_field("record", why)));
    trouble.map(refuse);
    let fits = move |size: usize| {
        let why = format!(
            "That is over the limit of {LIMIT_MB} MB. The command outflank review takes more."
        );
        (size <= LIMIT_MB << 20).then_some(()).ok_or_else(|| refuse(why)).is_ok()
    };
    let open = move |records: Result<Records, _>| {
        let read: Vec<Listed> = match records {
            Ok(records) => {
                records.map(|read| listed(read.map_err(|bad| bad.to_string())?)).collect()
            }
            Err::<_, rules::othello::records::BadFile>(bad) => {
                return refuse(format!("That cannot be read: {bad}."));
            }
        };
        errand.trouble.set(None);
        games.write().clear();
        match &read[..] {
            [] => refuse("That holds no game.".into()),
            [Err(why)] => refuse(format!("That cannot be reviewed: {why}.")),
            [Ok((_, address))] => errand.go(std::future::ready(Ok(address.clone()))),
            _ => games.set(read),
        }
    };
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = text.get_untracked();
        if fits(text.len()) {
            open(Records::from_text(&text));
        }
    };
    let on_file = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let file = input.files().and_then(|files| files.get(0));
        // Or choosing the same file again would do nothing.
        input.set_value("");
        let Some(file) = file.filter(|file| fits(file.size() as usize)) else { return };
        spawn_local(async move {
            let bytes = JsFuture::from(file.array_buffer()).await;
            let bytes = bytes.map(|buffer| js_sys::Uint8Array::new(&buffer).to_vec());
            let text = JsFuture::from(outflankText(&file)).await.ok().and_then(|it| it.as_string());
            match (bytes, text) {
                _ if shown.is_disposed() => {}
                (Ok(bytes), _) if is_wthor(&bytes) => open(Records::from_wthor(&bytes)),
                (_, Some(text)) => open(Records::from_text(&text)),
                _ => refuse("The browser could not read that file.".into()),
            }
        });
    };
    let entry = |game: &Listed| match game.clone() {
        Ok((title, address)) => view! {
            <li>
                <a href=address>{title}</a>
            </li>
        }
        .into_any(),
        Err(why) => view! {
            <li>
                <span class="quiet">{why}</span>
            </li>
        }
        .into_any(),
    };
    view! {
        <Title text="Review a record" />
        <div class="import">
            <h1>"Review a record"</h1>
            <form class="panel" on:submit=on_submit>
                <label for="record">"An Othello game, or many"</label>
                <textarea
                    id="record"
                    rows="7"
                    spellcheck="false"
                    placeholder="f5d6c3d3c4f4…"
                    aria-describedby="forms"
                    prop:value=move || text.get()
                    on:input=move |event| text.set(event_target_value(&event))
                ></textarea>
                <small id="forms">
                    "A transcript, PGN, GGF or JSON, or a WTHOR file. The engine runs in your browser."
                </small>
                <Trouble problem=errand.trouble />
                <div class="actions">
                    <button class="primary">"Review"</button>
                    <input type="file" aria-label="Upload a file" on:change=on_file />
                </div>
            </form>
            <section class="panel" aria-label="Games" hidden=move || games.read().is_empty()>
                <header>
                    <h2>{move || count(games.read().len() as u32, "game")}</h2>
                </header>
                <ol class="entries">
                    {move || games.read().iter().take(shown.get()).map(entry).collect_view()}
                </ol>
                <div class="panel-foot" hidden=move || games.read().len().le(&shown.get())>
                    <button class="small" on:click=move |_| *shown.write() *= 2>
                        "Show more"
                    </button>
                </div>
            </section>
        </div>
    }
    .into_any()
}
