//! Values on their way into a query and out of a row.

use model::{
    AgentId, AgentStatus, DonationState, GameId, GameKind, Purpose, RunState, Side, Status, Verdict,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row as _;
use sqlx::postgres::PgRow;

use crate::{Error, Result};

/// PostgreSQL wants to know the type of a null too.
pub(crate) enum Arg {
    Int(Option<i64>),
    Flag(Option<bool>),
    Text(Option<String>),
}

pub(crate) trait ToArg {
    const NULL: Arg;
    fn to_arg(&self) -> Arg;
}

pub(crate) enum Row<'a> {
    /// With the names of its columns.
    Sqlite(&'a rusqlite::Row<'a>, &'a [&'a str]),
    Postgres(&'a PgRow),
}

/// A column, by name or by place.
pub(crate) trait At: sqlx::ColumnIndex<PgRow> + Copy {
    fn among(self, names: &[&str]) -> Result<usize>;
}

impl At for &str {
    fn among(self, names: &[&str]) -> Result<usize> {
        let place = names.iter().rposition(|&name| name == self);
        place.ok_or_else(|| Error::internal(format!("there is no column {self}")))
    }
}

impl At for usize {
    fn among(self, _: &[&str]) -> Result<usize> {
        Ok(self)
    }
}

pub(crate) trait Column: Sized {
    /// `None` is a null.
    fn read(row: &Row, at: impl At) -> Result<Option<Self>>;

    fn get(row: &Row, at: impl At) -> Result<Self> {
        Self::read(row, at)?.ok_or_else(|| Error::internal(format!("the column {at:?} is null")))
    }
}

pub(crate) trait FromRow: Sized + Send + 'static {
    fn from_row(row: &Row) -> Result<Self>;
}

/// Declares a struct that is read from the columns named like its fields.
macro_rules! record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)? }) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$doc])* pub $field: $type),* }

        impl $crate::store::FromRow for $name {
            fn from_row(row: &$crate::store::Row) -> $crate::Result<Self> {
                Ok($name { $($field: $crate::store::Column::get(row, stringify!($field))?),* })
            }
        }
    };
}
pub(crate) use record;

impl<T: Column + Send + 'static> FromRow for T {
    fn from_row(row: &Row) -> Result<T> {
        T::get(row, 0)
    }
}

impl<T: Column> Column for Option<T> {
    fn read(row: &Row, at: impl At) -> Result<Option<Self>> {
        T::read(row, at).map(Some)
    }
}

impl<T: ToArg> ToArg for Option<T> {
    const NULL: Arg = T::NULL;

    fn to_arg(&self) -> Arg {
        self.as_ref().map_or(T::NULL, T::to_arg)
    }
}

impl<T: ToArg + ?Sized> ToArg for &T {
    const NULL: Arg = T::NULL;

    fn to_arg(&self) -> Arg {
        T::to_arg(self)
    }
}

impl ToArg for str {
    const NULL: Arg = Arg::Text(None);

    /// PostgreSQL refuses text with a NUL in it. Were it dropped, an id padded with them would match.
    fn to_arg(&self) -> Arg {
        Arg::Text(Some(self.replace('\0', "\u{fffd}")))
    }
}

macro_rules! native {
    ($($type:ty, $variant:ident, |$value:ident| $arg:expr;)*) => {$(
        impl ToArg for $type {
            const NULL: Arg = Arg::$variant(None);

            fn to_arg(&self) -> Arg {
                let $value = self;
                $arg
            }
        }

        impl Column for $type {
            fn read(row: &Row, at: impl At) -> Result<Option<Self>> {
                Ok(match row {
                    Row::Sqlite(row, names) => row.get(at.among(names)?)?,
                    Row::Postgres(row) => row.try_get(at)?,
                })
            }
        }
    )*};
}

native! {
    i64, Int, |value| Arg::Int(Some(*value));
    bool, Flag, |value| Arg::Flag(Some(*value));
    String, Text, |value| value.as_str().to_arg();
}

/// Types that are stored as one of the native ones.
macro_rules! stored_as {
    ($native:ty, $write:expr, $read:expr; $($type:ty),*) => {$(
        impl ToArg for $type {
            const NULL: Arg = <$native>::NULL;

            fn to_arg(&self) -> Arg {
                let write: fn(&$type) -> $native = $write;
                write(self).to_arg()
            }
        }

        impl Column for $type {
            fn read(row: &Row, at: impl At) -> Result<Option<Self>> {
                let read: fn($native) -> Result<$type> = $read;
                <$native>::read(row, at)?.map(read).transpose()
            }
        }
    )*};
}

stored_as!(i64, |number| (*number).into(), |number| number.try_into().map_err(Error::internal); u32, i32);
stored_as!(String, |id| id.0.clone(), |id| Ok(Self(id)); AgentId, GameId, model::RoomId, model::CupId);
stored_as!(
    String, ToString::to_string, |word| word.parse().map_err(Error::internal);
    AgentStatus, DonationState, GameKind, Purpose, RunState, Side, Status, Verdict,
    model::CupStatus, model::LineKind, crate::agents::Role
);

/// A value that is stored as JSON text.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToArg for Json<T> {
    const NULL: Arg = Arg::Text(None);

    fn to_arg(&self) -> Arg {
        Arg::Text(Some(serde_json::to_string(&self.0).expect("stored types have only string keys")))
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn read(row: &Row, at: impl At) -> Result<Option<Self>> {
        String::read(row, at)?
            .map(|text| serde_json::from_str(&text).map(Json).map_err(Error::internal))
            .transpose()
    }
}

/// Many short rows in one column, made by `string_agg`: rows apart by commas, words by spaces.
/// One query can then bring several lists.
pub(crate) struct Packed(String);

impl Column for Packed {
    fn read(row: &Row, at: impl At) -> Result<Option<Self>> {
        Ok(Some(Packed(String::read(row, at)?.unwrap_or_default())))
    }
}

impl Packed {
    /// In no particular order. `row` gives `None` for words that it cannot read.
    pub fn rows<const N: usize, T>(&self, row: impl Fn([&str; N]) -> Option<T>) -> Result<Vec<T>> {
        let read = |text: &str| {
            let mut words = text.split(' ');
            row(std::array::from_fn(|_| words.next().unwrap_or_default()))
                .ok_or_else(|| Error::internal(format!("cannot read the row {text}")))
        };
        self.0.split_terminator(',').map(read).collect()
    }
}
