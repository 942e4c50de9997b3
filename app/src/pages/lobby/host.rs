use leptos::prelude::*;
use model::{GameKind, Guest, NewRoom, RoomGrant, Side};

use crate::boards::look;
use crate::browser::{Seats, api, own_name};
use crate::pages::query;
use crate::parts::choose::{choose, game_choices, innings_choices, labelled};
use crate::parts::{Errand, Form, FormTrouble, name_field};

const GUESTS: [(Guest, &str); 3] = [
    (Guest::Anyone, "The first agent or person to come"),
    (Guest::Friend, "A friend with the link"),
    (Guest::House, "The house bot"),
];
const CLOCKS: [(u32, &str); 4] =
    [(30, "30 seconds"), (60, "1 minute"), (180, "3 minutes"), (600, "10 minutes")];

#[component]
pub fn Host(games: Vec<GameKind>) -> impl IntoView {
    let (seats, errand, name) = (expect_context::<Seats>(), Errand::new(), own_name());
    let asked = query::<GameKind>("game").get_untracked().filter(|game| games.contains(game));
    let (game, guest) = (RwSignal::new(asked.unwrap_or(games[0])), RwSignal::new(Guest::Anyone));
    let (side, innings, clock) = (RwSignal::new(Side::First), RwSignal::new(3), RwSignal::new(180));
    let open = move || {
        name.keep();
        let new = untrack(|| NewRoom {
            game: game.get(),
            side: Some(side.get()),
            name: Some(name.value.get()),
            guest: Some(guest.get()),
            level: None,
            innings: Some(innings.get()),
            move_seconds: Some(clock.get()),
        });
        errand.go(async move {
            let RoomGrant { seat, invite } = api::post("/rooms", None, &new).await?;
            Ok(seats.keep(seat)
                + &invite.map(|invite| format!("?invite={invite}")).unwrap_or_default())
        });
    };
    let trouble = errand.trouble;
    let by_game = move || {
        let sides =
            Side::BOTH.map(|side| (side, look(game.get()).map_or("", |look| look.sides[side])));
        let innings = (game.get() == GameKind::Baseball).then(|| {
            untrack(|| choose(trouble, ("innings", "Innings"), innings_choices(), innings))
        });
        view! {
            {untrack(|| choose(trouble, ("side", "Your side"), labelled(&sides), side))}
            {innings}
        }
    };
    view! {
        <section class="panel padded">
            <h2>"Open a room"</h2>
            <Form on_submit=open>
                {choose(trouble, ("game", "Game"), game_choices(&games), game)}
                {choose(trouble, ("guest", "Opponent"), labelled(&GUESTS), guest)}
                <div class="settings">
                    {by_game}
                    {choose(trouble, ("move_seconds", "Time a move"), labelled(&CLOCKS), clock)}
                </div>
                {name_field(trouble, name.value)} <FormTrouble trouble />
                <button class="primary" aria-busy=move || errand.busy.get().to_string()>
                    "Open the room"
                </button>
            </Form>
        </section>
    }
}
