//! One file a parser. Each has `seeds`, and a `check` that panics if a property fails.

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub check: fn(&[u8]),
}

mod addresses;
mod amounts;
mod answers;
mod completions;
mod engines;
mod moves;
mod outcomes;
mod pastes;
mod positions;
mod records;
mod sources;
mod templates;

macro_rules! targets {
    ($($name:ident),*) => {
        &[$(Target {
            name: stringify!($name),
            seeds: || $name::seeds().into_iter().map(Into::into).collect(),
            check: $name::check,
        }),*]
    };
}

pub const ALL: &[Target] = targets! {
    addresses, amounts, answers, completions, engines, moves,
    outcomes, pastes, positions, records, sources, templates
};

/// Lets an input's first byte pick one of `choices`, and reads the rest as text.
fn pick<T: Copy>(choices: &[T], input: &[u8]) -> (T, String) {
    let (&first, rest) = input.split_first().unwrap_or((&0, &[]));
    (choices[usize::from(first) % choices.len()], String::from_utf8_lossy(rest).into())
}

/// The input of which [`pick`] makes the choice at `index`, and `text`.
fn picking(index: usize, text: &str) -> Vec<u8> {
    [&[index as u8], text.as_bytes()].concat()
}
