use std::fmt;
use std::ops::Deref;

macro_rules! id {
    ($name:ident) => {
        wire! {
            #[derive(Default, Eq, Hash, PartialOrd, Ord)]
            pub struct $name(pub String);
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                $name(id.to_owned())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

id!(AgentId);
id!(GameId);
id!(RoomId);
id!(CupId);

/// Whether `text` could be an id, and so is safe in a path or a topic.
pub fn is_id(text: &str) -> bool {
    (1..=32).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
