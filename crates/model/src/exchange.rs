word_enum! {
    /// How an agent numbers Othello's rows. The arena stores and shows `standard`.
    #[derive(Default)]
    pub enum Numbering {
        /// The top row is 1.
        #[default]
        Standard,
        /// The top row is 8, as in chess.
        AiWars,
    }
}

word_enum! {
    /// The name under which a model server is told the most tokens that a reply may have.
    #[derive(Default)]
    pub enum CapField {
        /// `max_completion_tokens` at OpenAI's own addresses, `max_tokens` elsewhere.
        #[default]
        Auto,
        MaxTokens,
        MaxCompletionTokens,
    }
}

wire! {
    /// One try at getting a move from an agent. It holds no secret, so it may be shown to everyone
    /// if the agent is public.
    #[derive(Default)]
    pub struct Exchange {
        /// The request's JSON, or the prompt made from it.
        pub request: String,
        /// The answer as it came. Null if the call failed.
        pub reply: Option<String>,
        /// What a model thought before it answered.
        pub reasoning: Option<String>,
        /// What a program wrote to standard error, and what its function printed.
        pub stderr: Option<String>,
        /// The move read from the reply, legal or not, in standard notation.
        #[serde(rename = "move")]
        pub read: Option<String>,
        /// Why this try gave no legal move.
        pub error: Option<String>,
        /// The time charged for it.
        pub ms: u32,
        /// Prompt and reply together, where the server says.
        pub tokens: Option<u32>,
    }
}

impl Exchange {
    /// The most bytes kept of each text.
    pub const TEXT_LIMIT: usize = 16 * 1024;

    /// Makes a text fit for storing. A long one loses its middle, since a reply's move is at its
    /// end; NUL goes because PostgreSQL refuses it.
    pub fn storable(mut text: String) -> String {
        const GAP: &str = "\n[…]\n";
        if text.contains('\0') {
            text.retain(|letter| letter != '\0');
        }
        if text.len() > Self::TEXT_LIMIT {
            let half = (Self::TEXT_LIMIT - GAP.len()) / 2;
            let (head, tail) =
                (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
            return [&text[..head], GAP, &text[tail..]].concat();
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_text_keeps_both_ends_and_no_nul() {
        assert_eq!(Exchange::storable("d\u{0}3".into()), "d3");
        let stored = Exchange::storable(format!("Hm. {} d3", "想".repeat(20_000)));
        assert!(stored.len() <= Exchange::TEXT_LIMIT);
        assert!(stored.starts_with("Hm. 想") && stored.ends_with("想 d3"));
    }
}
