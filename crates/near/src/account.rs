use std::fmt;
use std::str::FromStr;

use near_account_id::{AccountId, ParseErrorKind};
use serde::Deserialize;

use crate::{Invalid, trim};

/// A well-formed account name. Whether the account exists, only the chain knows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Account(AccountId);

impl Account {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for Account {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Account, Invalid> {
        let text = trim(text);
        // Wallets and explorers often show an account as `@alice.near`.
        let name = text.strip_prefix('@').unwrap_or(text).to_ascii_lowercase();
        name.parse::<AccountId>().map(Account).map_err(|error| {
            Invalid(match error.kind() {
                _ if name.is_empty() => "Enter a NEAR account, such as alice.near.",
                ParseErrorKind::TooShort | ParseErrorKind::TooLong => {
                    "A NEAR account has 2 to 64 characters."
                }
                ParseErrorKind::RedundantSeparator => {
                    "In a NEAR account, each dot, hyphen and underscore stands between letters or digits."
                }
                _ => "A NEAR account has only the letters a to z, digits, dots, hyphens and underscores.",
            })
        })
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_are_read_as_typed() {
        for (typed, read) in [
            (" Alice.near ", "alice.near"),
            ("\u{feff}@a-b_c.testnet\u{a0}\r\n", "a-b_c.testnet"),
            (&format!("0x{}", "aB".repeat(20)), &format!("0x{}", "ab".repeat(20))),
            (&"F0".repeat(32), &"f0".repeat(32)),
        ] {
            assert_eq!(typed.parse::<Account>().unwrap().as_str(), read);
        }
    }

    #[test]
    fn a_bad_account_is_told_why() {
        for (typed, why) in [
            (" ", "Enter"),
            ("a", "2 to 64"),
            (&"a".repeat(65), "2 to 64"),
            ("a..near", "between"),
            ("-a.near", "between"),
            ("alice.near.", "between"),
            ("alice near", "only"),
            ("alice@near.org", "only"),
            // The Kelvin sign, whose lower case is a plain `k`.
            ("\u{212a}im.near", "only"),
        ] {
            assert!(typed.parse::<Account>().unwrap_err().0.contains(why), "{typed}");
        }
    }
}
