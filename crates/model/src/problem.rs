use std::fmt;

word_enum! {
    /// The kind of a refusal, for programs to branch on.
    pub enum Code {
        BadRequest,
        Unauthorized,
        Forbidden,
        NotFound,
        MethodNotAllowed,
        TooLarge,
        UnreadableMove,
        IllegalMove,
        /// The transaction is not one that counts as a donation.
        NotADonation,
        /// The move's `ply` is not the game's.
        WrongPly,
        NotYourTurn,
        GameOver,
        /// The agent cannot play this game now.
        Unavailable,
        Conflict,
        InvalidName,
        NameTaken,
        SensitiveName,
        RoomClosed,
        RoomConflict,
        DuelEnded,
        SeatTaken,
        SeatReserved,
        BotExclusive,
        EmptyChat,
        BlockedContent,
        /// Signup is not open.
        CupEnded,
        CupFull,
        AlreadySignup,
        /// A limit on work or on its rate is reached. Try again later.
        Busy,
        Internal,
    }
}

impl Code {
    pub fn http_status(self) -> u16 {
        match self {
            Code::BadRequest
            | Code::InvalidName
            | Code::SensitiveName
            | Code::EmptyChat
            | Code::BlockedContent => 400,
            Code::Unauthorized => 401,
            Code::Forbidden | Code::SeatReserved | Code::BotExclusive => 403,
            Code::NotFound => 404,
            Code::MethodNotAllowed => 405,
            Code::WrongPly
            | Code::NotYourTurn
            | Code::GameOver
            | Code::Unavailable
            | Code::NameTaken
            | Code::RoomClosed
            | Code::RoomConflict
            | Code::DuelEnded
            | Code::SeatTaken
            | Code::CupEnded
            | Code::CupFull
            | Code::AlreadySignup
            | Code::Conflict => 409,
            Code::TooLarge => 413,
            Code::UnreadableMove | Code::IllegalMove | Code::NotADonation => 422,
            Code::Busy => 429,
            Code::Internal => 500,
        }
    }

    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem { error: self, message: message.into(), field: None }
    }
}

wire! {
    /// Why a call was refused.
    pub struct Problem {
        pub error: Code,
        /// A sentence for people.
        pub message: String,
        /// The field of the request that is at fault, if it is one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub field: Option<String>,
    }
}

impl Problem {
    pub fn in_field(field: &str, message: impl Into<String>) -> Problem {
        Code::BadRequest.because(message).at(field)
    }

    pub fn at(self, field: &str) -> Problem {
        Problem { field: Some(field.to_owned()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
