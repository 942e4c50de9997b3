use leptos::prelude::*;
use model::RatingPoint;

use crate::browser::ticking_now;
use crate::words::{ago, count};

const WIDTH: i32 = 1000;
const HEIGHT: i32 = 300;

/// Changes are spaced evenly: by the clock, a burst of placement games would be one upright line.
#[component]
pub fn RatingChart(points: Memo<Vec<RatingPoint>>) -> impl IntoView {
    let now = ticking_now();
    move || {
        let points = points.get();
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else {
            return view! { <p class="empty">"The chart starts with its first counted pair."</p> }
                .into_any();
        };
        let ratings = || points.iter().map(|point| point.rating);
        let low = (ratings().min().unwrap_or(0) - 10).div_euclid(50) * 50;
        let high = (ratings().max().unwrap_or(0) + 59).div_euclid(50) * 50;
        let y = |rating: i32| HEIGHT * (high - rating) / (high - low);
        let steps = (points.len() as i32 - 1).max(1);
        let mut line = format!("M0 {}", y(first.rating));
        line.extend(
            ratings()
                .zip(0..)
                .map(|(rating, step)| format!("L{} {}", WIDTH * step / steps, y(rating))),
        );
        line += &format!("H{WIDTH}");
        let area = format!("{line}V{HEIGHT}H0z");
        let summary = format!("The rating went from {} to {}.", first.rating, last.rating);
        view! {
            <div class="chart">
                <div class="scale" aria-hidden="true">
                    <span>{high}</span>
                    <span>{(high + low) / 2}</span>
                    <span>{low}</span>
                </div>
                <svg
                    viewBox=format!("0 0 {WIDTH} {HEIGHT}")
                    preserveAspectRatio="none"
                    role="img"
                    aria-label=summary
                >
                    <path
                        class="rule"
                        d=format!("M0 0H{WIDTH}M0 {}H{WIDTH}M0 {HEIGHT}H{WIDTH}", HEIGHT / 2)
                    />
                    <path class="area" d=area />
                    <path class="line" d=line />
                </svg>
                <div class="span">
                    <span>{format!("From {}", ago(first.at, now.get()))}</span>
                    <span>{count(points.len() as u32 - 1, "change")}</span>
                </div>
            </div>
        }
        .into_any()
    }
}
