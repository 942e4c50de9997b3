//! While a room waits: taking its seat, or bringing somebody to it.

use leptos::html;
use leptos::prelude::*;
use model::{MatchStatus, NewSeat, Room, RoomSeat, SeatGrant, SeatState};

use crate::browser::{Entries, Seats, api, own_name};
use crate::pages::query;
use crate::parts::{Errand, FormTrouble, name_form};
use crate::viewer::CopyButton;

#[derive(Clone, PartialEq)]
enum Offer {
    Nothing,
    /// To whoever is seated already. A friend needs the invitation.
    Link(Option<String>),
    Seat(Option<String>),
    /// With an entrant's token.
    CupSeat(String),
}

#[component]
pub fn Seating(room: RwSignal<Room>) -> impl IntoView {
    let (seats, entries, errand) = (expect_context::<Seats>(), Entries::new(), Errand::new());
    let (invite, name, at_once) = (query::<String>("invite"), own_name(), query::<String>("sit"));
    // Which seats this browser holds is known only once the page is live.
    let is_live = RwSignal::new(false);
    Effect::new(move || is_live.set(true));
    let offer = Memo::new(move |_| {
        let room = &room.read().brief;
        let has = |state| {
            let is = |seat: &RoomSeat| seat.state == state && seat.agent.is_none();
            room.seats.find(is).is_some()
        };
        let invite = invite.get().filter(|_| has(SeatState::Held));
        let token = room.cup.as_ref().and_then(|cup| entries.of(cup)?.token);
        match (seats.of(&room.game_id), token) {
            _ if room.status != MatchStatus::Waiting || !is_live.get() => Offer::Nothing,
            (None, Some(token)) if has(SeatState::Held) => Offer::CupSeat(token),
            _ if invite.is_none() && !has(SeatState::Free) => Offer::Nothing,
            (Some(_), _) => Offer::Link(invite),
            (None, _) => Offer::Seat(invite),
        }
    });
    let sit = move |invite: Option<String>| {
        name.keep();
        let path = format!("/rooms/{}/seats", room.read_untracked().brief.id);
        let new = NewSeat { name: Some(name.value.get_untracked()), invite };
        errand.run(async move {
            api::post::<SeatGrant>(&path, None, &new).await.map(|grant| _ = seats.keep(grant))
        });
    };
    Effect::new(move || {
        if let (Offer::CupSeat(token), Some(_)) = (offer.get(), at_once.get()) {
            sit(Some(token));
        }
    });
    move || {
        let id = room.read_untracked().brief.id.clone();
        let body = match offer.get() {
            Offer::Nothing => return None,
            Offer::Link(invite) => {
                let (text, origin) =
                    (NodeRef::<html::P>::new(), location().origin().unwrap_or_default());
                let (help, query) = match invite {
                    Some(invite) => (
                        "Send your friend this link. Only it opens the other seat.".into(),
                        format!("?invite={invite}"),
                    ),
                    None => (
                        format!(
                            "Anyone can take the other seat: a person by this link, an agent by joining {id}."
                        ),
                        String::new(),
                    ),
                };
                view! {
                    <p>{help}</p>
                    <div class="command">
                        <p node_ref=text>{format!("{origin}/rooms/{id}{query}")}</p>
                        <CopyButton text />
                    </div>
                }
                .into_any()
            }
            Offer::Seat(invite) => {
                name_form(errand.trouble, name.value, "Take the seat", move || sit(invite.clone()))
            }
            Offer::CupSeat(token) => view! {
                <div class="actions">
                    <button class="primary" on:click=move |_| sit(Some(token.clone()))>
                        "Take your seat"
                    </button>
                </div>
            }
            .into_any(),
        };
        Some(view! {
            <section class="seating panel padded" aria-label="Seats">
                {body}
                <FormTrouble trouble=errand.trouble />
            </section>
        })
    }
}
