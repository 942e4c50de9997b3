//! Calls with retries, under one clock, all counted.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::{Endpoint, Failure, Response};

/// How often a call is made again for a passing error.
pub(crate) const RETRIES: u32 = 2;

/// A server that asks for a longer wait is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// How one kind of service's errors are met.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// Corrects the status of a reply that reports an error in its body alone.
    pub amend: fn(&mut Response),
    /// How many retries an error deserves.
    pub retries: fn(&Response) -> u32,
    /// Whether calls that are made again, and the waits after them, run down the clock.
    pub charged: bool,
}

pub(crate) struct Meter {
    limit: Duration,
    pub spent: Duration,
    pub calls: u32,
    pub tokens: u64,
}

impl Meter {
    pub fn new(limit: Duration) -> Meter {
        Meter { limit, spent: Duration::ZERO, calls: 0, tokens: 0 }
    }

    pub fn left(&self) -> Duration {
        self.limit.saturating_sub(self.spent)
    }

    /// Gives the body of a successful reply. It POSTs `json`, or GETs if there is none.
    pub async fn call(
        &mut self,
        endpoint: &Endpoint,
        url: &Url,
        json: Option<&str>,
        patience: Patience,
    ) -> Result<String, Failure> {
        let (mut retries, mut fresh) = (0, false);
        loop {
            if self.left().is_zero() {
                return Err(Failure::Late(self.limit));
            }
            let (before, start) = (self.spent, Instant::now());
            self.calls += 1;
            let sent = timeout(self.left(), endpoint.send(url, json, fresh)).await;
            self.spent += start.elapsed();
            let mut response = match sent.map_err(|_| Failure::Late(self.limit))? {
                // A peer may close an idle connection just as it is used again.
                Err(Failure::Dropped(_)) if !fresh => {
                    fresh = true;
                    continue;
                }
                other => other?,
            };
            (patience.amend)(&mut response);
            if response.status.is_success() {
                return Ok(response.text);
            }
            let wait = asked_wait(&response.headers, SystemTime::now())
                .unwrap_or_else(|| backoff(retries));
            let too_long = wait > LONGEST_WAIT || (patience.charged && wait >= self.left());
            if too_long || retries >= (patience.retries)(&response) {
                return Err(Failure::Status(Box::new(response)));
            }
            sleep(wait).await;
            retries += 1;
            self.spent = if patience.charged { self.spent + wait } else { before };
        }
    }
}

fn asked_wait(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number = |name, unit: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok()
    };
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(now).ok();
    number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(date)
}

/// Half a second, doubling up to eight, less up to a quarter so that games fall out of step.
fn backoff(retries: u32) -> Duration {
    Duration::from_millis(500 << retries.min(4)).mul_f64(rand::random_range(0.75..=1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_server_may_name_the_wait() {
        let now = httpdate::parse_http_date("Sun, 06 Nov 1994 08:49:37 GMT").unwrap();
        let ms = |pairs: &[(&str, &str)]| {
            let headers = pairs.iter().map(|(n, v)| (n.parse().unwrap(), v.parse().unwrap()));
            asked_wait(&headers.collect(), now).map(|wait| wait.as_millis())
        };
        assert_eq!(ms(&[("retry-after", "2"), ("retry-after-ms", "250")]), Some(250));
        assert_eq!(ms(&[("retry-after", "1.5")]), Some(1500));
        assert_eq!(ms(&[("retry-after", "Sun, 06 Nov 1994 08:49:40 GMT")]), Some(3000));
        for nonsense in ["-1", "NaN", "soon", "Sun, 06 Nov 1994 08:49:00 GMT"] {
            assert_eq!(ms(&[("retry-after", nonsense)]), None);
        }
    }

    #[test]
    fn otherwise_it_doubles_up_to_eight_seconds() {
        for (retries, most) in [(0, 500), (1, 1000), (4, 8000), (39, 8000)] {
            assert!((most * 3 / 4..=most).contains(&backoff(retries).as_millis()));
        }
    }
}
