use std::fmt;
use std::str::FromStr;

use near_token::{DecimalNumberParsingError, NearToken, NearTokenError};
use serde::Deserialize;

use crate::{Invalid, trim};

/// A whole number of yoctoNEAR. It prints exactly, with its unit. Parsing takes what a donor types
/// and refuses zero; a stored amount comes back through [`Amount::from_yocto`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Amount(NearToken);

const LONGEST: usize = 100;
const DECIMALS: usize = 24;
const TOO_FINE: Invalid = Invalid("The amount is too precise: NEAR has 24 decimals.");
const UNREADABLE: Invalid = Invalid("Enter the amount as a number of NEAR, such as 0.5.");
const NOT_POSITIVE: Invalid = Invalid("The amount must be more than zero.");

impl Amount {
    pub const fn from_yocto(yocto: u128) -> Amount {
        Amount(NearToken::from_yoctonear(yocto))
    }

    pub const fn yocto(self) -> u128 {
        self.0.as_yoctonear()
    }

    /// All the NEAR there is fits some 250,000 times below the point where this saturates.
    pub const fn saturating_add(self, other: Amount) -> Amount {
        Amount(self.0.saturating_add(other.0))
    }
}

impl FromStr for Amount {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Amount, Invalid> {
        let text = trim(text);
        if text.len() > LONGEST {
            return Err(Invalid("The amount is too long."));
        }
        let text = text.to_lowercase();
        let number = text.trim_matches(char::is_alphabetic);
        let unit = match text.strip_prefix(number).or_else(|| text.strip_suffix(number)) {
            Some("" | "near" | "n" | "ⓝ") => "near",
            Some("yoctonear") => "yoctonear",
            _ => return Err(UNREADABLE),
        };
        let number = number.trim();
        if number.starts_with(['-', '−']) {
            return Err(NOT_POSITIVE);
        }
        let plain = plain_decimal(number.strip_prefix('+').unwrap_or(number))?;
        match format!("{plain} {unit}").parse::<NearToken>() {
            Ok(amount) if amount.is_zero() => Err(NOT_POSITIVE),
            Ok(amount) => Ok(Amount(amount)),
            Err(NearTokenError::InvalidTokensAmount(
                DecimalNumberParsingError::LongFractional(_),
            )) => Err(TOO_FINE),
            Err(_) => Err(Invalid("The amount is too large.")),
        }
    }
}

/// Rewrites a number as digits with at most one point, and that between digits.
fn plain_decimal(number: &str) -> Result<String, Invalid> {
    // The last point or comma starts the decimals, unless it repeats, as in `1,000,000`.
    let mark = number.chars().rfind(|c| matches!(c, '.' | ','));
    let mark = mark.filter(|&mark| number.matches(mark).count() == 1);
    let (whole, decimals) = mark.and_then(|mark| number.split_once(mark)).unwrap_or((number, ""));

    let groups: Vec<_> = whole.split(|c: char| c.is_whitespace() || ".,'’".contains(c)).collect();
    let may_lead_thousands = (1..=3).contains(&groups[0].len()) && !whole.starts_with('0');
    let grouped = may_lead_thousands && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let digits = format!("{whole}{decimals}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(UNREADABLE);
    }
    if groups.len() > 1 && !grouped {
        return Err(UNREADABLE);
    }
    if groups.len() == 1 && may_lead_thousands && mark == Some(',') && decimals.len() == 3 {
        return Err(Invalid(
            "The amount is ambiguous: its comma could mark thousands or decimals. \
             Leave the comma out, or write a point.",
        ));
    }
    match decimals.trim_end_matches('0') {
        "" => Ok(format!("0{whole}")),
        decimals if decimals.len() > DECIMALS => Err(TOO_FINE),
        decimals => Ok(format!("0{whole}.{decimals}")),
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `NearToken`'s own `Display` rounds up.
        f.write_str(&self.0.exact_amount_display())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn amounts_are_read_as_typed() {
        for (typed, millinear) in [
            ("0,5", 500),
            (".5", 500),
            (",5", 500),
            ("0,500", 500),
            ("5.", 5000),
            (" 1 NEAR\n", 1000),
            ("1near", 1000),
            ("Ⓝ 2", 2000),
            ("+2\u{a0}N", 2000),
            ("1.000", 1000),
            ("1,25", 1250),
            ("1234,567", 1_234_567),
            ("1,000.5", 1_000_500),
            ("1.000,500", 1_000_500),
            ("1 000", 1_000_000),
            ("1,000,000", 1_000_000_000),
            (&format!("0.1{}", "0".repeat(50)), 100),
        ] {
            assert_eq!(
                typed.parse(),
                Ok(Amount::from_yocto(millinear * 10u128.pow(21))),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_bad_amount_is_told_why() {
        let unreadable =
            ["", ".", "NEAR", "NaN", "1e3", "$5", "5 ETH", "1.2.3", "1 5", "1,00,0", "٣"];
        for (typed, why) in unreadable.map(|typed| (typed, "as a number")).into_iter().chain([
            ("y56octoNEAR", "as a number"),
            ("N5EAR", "as a number"),
            ("1,000", "ambiguous"),
            ("12,345 NEAR", "ambiguous"),
            ("0", "more than zero"),
            ("0,000", "more than zero"),
            ("-1", "more than zero"),
            ("−0.5", "more than zero"),
            ("0.0000000000000000000000001", "24 decimals"),
            (&format!("0.{}", "9".repeat(60)), "24 decimals"),
            ("1.5 yoctoNEAR", "24 decimals"),
            ("340282366920938.463463374607431768211456", "too large"),
            (&"9".repeat(60), "too large"),
            (&"9".repeat(101), "too long"),
        ]) {
            assert!(typed.parse::<Amount>().unwrap_err().0.contains(why), "{typed}");
        }
    }

    #[test]
    fn amounts_print_without_rounding() {
        let print = |yocto| Amount::from_yocto(yocto).to_string();
        assert_eq!(print(0), "0 NEAR");
        assert_eq!(print(10u128.pow(24) + 1), "1.000000000000000000000001 NEAR");
        assert_eq!(print(u128::MAX), "340282366920938.463463374607431768211455 NEAR");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_printed_reads_back(bits: u128, shift in 0..128u32) {
            let amount = Amount::from_yocto((bits >> shift).max(1));
            prop_assert_eq!(amount.to_string().parse(), Ok(amount));
        }

        #[test]
        fn a_comma_is_a_point_or_ambiguous(whole in "[0-9]{0,5}", decimals in "[0-9]{1,5}") {
            let comma = format!("{whole},{decimals}").parse::<Amount>();
            let ambiguous = decimals.len() == 3 && comma.as_ref().is_err_and(|why| why.0.contains("ambiguous"));
            let point = format!("{whole}.{decimals}").parse();
            prop_assert!(ambiguous || comma == point);
        }

        #[test]
        fn no_text_is_read_as_zero(text in "[0-9., nⓃ’é+-]{0,8}") {
            prop_assert_ne!(text.parse(), Ok(Amount::default()));
        }
    }
}
