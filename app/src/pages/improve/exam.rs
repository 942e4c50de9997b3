//! An exam as it goes on, and its result beside the house's.

use leptos::prelude::*;
use leptos_meta::Title;
use model::{Exam, ExamAnswer, ExamScore, GameKind, RunState, Side, Slip, Topic};
use rules::othello::Square;

use super::{percent, state_tag};
use crate::boards::{Line, look, picture};
use crate::browser::{Logins, api, follow};
use crate::pages::{loaded, param};
use crate::parts::{Errand, Trouble};
use crate::reads;
use crate::words::discs;

const COSTLIEST: usize = 6;

#[component]
pub fn ExamPage() -> impl IntoView {
    let id = param::<String>("id");
    let exam = Resource::new(move || id.get(), |id| async { reads::flat(reads::exam(id).await) });
    loaded(exam, page)
}

pub fn subject(exam: &Exam) -> String {
    exam.version.map_or("Unsaved draft".into(), |version| format!("Version {version}"))
}

fn page(exam: Exam) -> AnyView {
    let (name, subject) = (exam.name.clone(), subject(&exam));
    let home = exam.agent.as_ref().map(|agent| format!("/agents/{agent}/improve"));
    let edit = exam.agent.as_ref().map(|agent| {
        view! {
            " · "
            <a href=format!("/agents/{agent}/edit")>"Edit the agent"</a>
        }
    });
    let exam = RwSignal::new(exam);
    let costliest = Memo::new(move |_| {
        let mut answers = exam.read().answers.clone();
        answers.retain(|answer| answer.lost > 0.0 && exam.read().state != RunState::Running);
        answers.sort_by_key(|answer| -(100.0 * answer.lost) as i32);
        answers.truncate(COSTLIEST);
        answers
    });
    view! {
        <Title text=format!("Exam: {name}") />
        <div class="report">
            <h1 class="page-title">
                "Exam: "<a href=home>
                    <bdi>{name}</bdi>
                </a>" "<small>{subject}{edit}</small>
            </h1>
            {panel(exam, None)}
            <section
                class="panel"
                aria-label="Costliest answers"
                hidden=move || costliest.read().is_empty()
            >
                <header>
                    <h2>"Costliest answers"</h2>
                    <p>"A cross is the answer, and a ring the best move."</p>
                </header>
                <ul class="positions">
                    {move || costliest.get().into_iter().map(position).collect_view()}
                </ul>
            </section>
        </div>
    }
    .into_any()
}

/// The progress and then the result, kept live. `earlier` is the same author's last score.
pub fn panel(exam: RwSignal<Exam>, earlier: Option<ExamScore>) -> AnyView {
    let (logins, errand) = (expect_context::<Logins>(), Errand::new());
    let (id, agent) = exam.with_untracked(|exam| (exam.id.clone(), exam.agent.clone()));
    let (path, topic) = (format!("/exams/{id}/stop"), Topic::Exam(id));
    let running = Memo::new(move |_| exam.read().state == RunState::Running);
    follow(move || running.get().then(|| topic.clone()), move |update| exam.set(update));

    let ownerless = agent.is_none();
    let token = Memo::new(move |_| logins.token(agent.as_ref()?));
    let stop = move |_| {
        let (path, token) = (path.clone(), token.get_untracked());
        errand.run(async move {
            api::post(&path, token.as_deref(), &()).await.map(|stopped| _ = exam.try_set(stopped))
        });
    };
    let progress = move || {
        exam.with(|exam| match exam.answers.len() as u32 {
            all if all == exam.questions && running.get() => "The house is sitting it too…".into(),
            some => format!("{some} of {} positions answered", exam.questions),
        })
    };
    let legend = [
        ("best", "best"),
        ("fair", "close"),
        ("mistake", "6 discs or more"),
        ("failed", "not legal"),
    ]
    .map(|(class, meaning)| {
        view! {
            <span>
                <i class=class></i>
                {meaning}
            </span>
        }
    });
    let marks = move || {
        let exam = exam.read();
        (0..exam.questions as usize).map(|number| mark(exam.answers.get(number))).collect_view()
    };
    view! {
        <section class="panel exam" aria-label="Exam">
            <header>
                <h2 aria-live="polite">{progress}</h2>
                {move || state_tag(exam.read().state)}
            </header>
            <div class="padded">
                <div class="marks" aria-hidden="true">
                    {marks}
                </div>
                <p class="legend" aria-hidden="true">
                    {legend}
                </p>
                {move || {
                    exam.read().message.clone().map(|why| view! { <p class="notice">{why}</p> })
                }}
                <Trouble problem=errand.trouble />
                <div
                    class="actions"
                    hidden=move || !running.get() || !ownerless && token.read().is_none()
                >
                    <button type="button" on:click=stop>
                        "Stop"
                    </button>
                </div>
            </div>
            {move || exam.with(|exam| exam.score.map(|score| table(exam, score, earlier)))}
        </section>
        {move || habits(&exam.read().habits)}
    }
    .into_any()
}

fn mark(answer: Option<&ExamAnswer>) -> impl IntoView + use<> {
    let class = answer.map(|answer| match answer.lost {
        _ if answer.action.is_none() => "failed",
        0.0 => "best",
        ..Slip::MISTAKE => "fair",
        _ => "mistake",
    });
    view! { <i class=class></i> }
}

fn table(exam: &Exam, own: ExamScore, earlier: Option<ExamScore>) -> AnyView {
    let house = exam.yardsticks.iter().map(|yardstick| {
        let level = yardstick.agent.strip_prefix("engine-");
        (yardstick.score, level.map_or("Random".into(), |level| format!("Level {level}")), false)
    });
    let earlier = earlier.map(|score| (score, "Your last try".into(), false));
    let mut rows: Vec<_> = house.chain([(own, exam.name.clone(), true)]).chain(earlier).collect();
    rows.sort_by_key(|row| (100.0 * row.0.lost) as i32);
    let scale = rows.iter().fold(1.0, |scale, row| row.0.lost_high.max(scale));
    let row = |(score, name, own): (ExamScore, String, bool)| {
        let [low, mean, high] =
            [score.lost_low, score.lost, score.lost_high].map(|lost| percent(lost / scale));
        view! {
            <tr class:own=own>
                <th class="name" scope="row" dir="auto">
                    {name}
                </th>
                <td>{percent(score.legal)}</td>
                <td>{percent(score.best)}</td>
                <td class="cost">
                    <b>{discs(score.lost)}</b>
                    " "
                    <small>
                        {format!("{} to {}", discs(score.lost_low), discs(score.lost_high))}
                    </small>
                </td>
                <td class="wide">
                    <span
                        class="interval"
                        style=format!("--low:{low};--mean:{mean};--high:{high}")
                    ></span>
                </td>
            </tr>
        }
    };
    view! {
        <table class="rows">
            <thead>
                <tr>
                    <th class="name">"Player"</th>
                    <th>"Legal"</th>
                    <th>"Best"</th>
                    <th>"Discs lost"</th>
                    <th class="wide">"95% interval"</th>
                </tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn position(answer: ExamAnswer) -> Option<AnyView> {
    let (look, ExamAnswer { moves, action, error, best, lost, exact }) =
        (look(GameKind::Othello)?, answer);
    let side = look.sides[Side::BOTH[moves.len() % 2]];
    let about = if exact { "exactly" } else { "about" };
    let ring = |class: &'static str, square: &str| {
        let square: Square = square.parse().ok()?;
        let place = format!("--row:{};--column:{}", square.row(), square.column());
        Some(view! { <i class=class style=place></i> })
    };
    let rings = [ring("best", &best), action.as_ref().and_then(|action| ring("played", action))];
    let (what, why) = match action {
        Some(action) => (
            format!("{side} played {action}"),
            format!("{best} is {about} {} discs better.", discs(lost)),
        ),
        None => (format!("{side} gave no legal move"), error.unwrap_or_default()),
    };
    let board = picture(look, Line { moves, ..Line::default() }.into());
    let item = view! {
        <li>
            <div class="ringed">{board}{rings}</div>
            <b>{what}</b>
            <small>{why}</small>
        </li>
    };
    Some(item.into_any())
}

fn habits(habits: &[model::Habit]) -> Option<AnyView> {
    let row = |habit: &model::Habit| {
        view! {
            <li>
                <span class="what">
                    {habit.name.clone()}<small>{crate::words::count(habit.answers, "answer")}</small>
                </span>
                <b>{percent(habit.share)}</b>
            </li>
        }
    };
    (!habits.is_empty()).then(|| {
        view! {
            <section class="panel habits" aria-label="Worst habits">
                <header>
                    <h2>"Worst habits"</h2>
                    <p>"Share of the discs lost"</p>
                </header>
                <ol class="entries">{habits.iter().map(row).collect_view()}</ol>
            </section>
        }
        .into_any()
    })
}
