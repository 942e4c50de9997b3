//! NEAR amounts: one that is accepted has the value of its digits, and reads back once printed.

use near::Amount;

pub fn seeds() -> Vec<&'static str> {
    let most = "340282366920938.463463374607431768211455";
    vec!["0,5", ".5", "+1 NEAR", "Ⓝ 2", "1,000.5", "1.000.000", "1’000", "500 yoctoNEAR", most]
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let read = text.parse::<Amount>().ok();
    let is_plain =
        text.len() <= 100 && text.replacen('.', "", 1).bytes().all(|byte| byte.is_ascii_digit());
    if read.is_some() || is_plain {
        assert_eq!(read.map(Amount::yocto), by_hand(&text), "{text}");
    }
    assert!(read.is_none_or(|amount| amount.to_string().parse() == Ok(amount)));
}

/// Moves the point by padding the digits with zeros.
fn by_hand(text: &str) -> Option<u128> {
    let places = if text.to_lowercase().contains("yocto") { 0 } else { 24 };
    let point = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, decimals) = text.split_at(point.unwrap_or(text.len()));
    let [whole, decimals] =
        [whole, decimals].map(|part| part.replace(|c: char| !c.is_numeric(), ""));
    let decimals = Some(decimals.trim_end_matches('0')).filter(|kept| kept.len() <= places)?;
    format!("{whole}{decimals:0<places$}").parse().ok().filter(|&yocto| yocto > 0)
}
