use std::time::Duration;

word_enum! {
    /// A language in which programs may be written.
    #[derive(strum::VariantArray)]
    pub enum Language {
        Python,
        C,
        #[serde(alias = "c++")]
        Cpp,
        Java,
        Javascript,
        Rust,
    }
}

impl Language {
    pub const ALL: &[Language] = <Language as strum::VariantArray>::VARIANTS;

    pub fn title(self) -> &'static str {
        self.names().0
    }

    /// How its files' names end, the usual ending first.
    pub fn extensions(self) -> &'static [&'static str] {
        self.names().1
    }

    /// The language of a file, by the end of its name.
    pub fn of_file(name: &str) -> Option<Language> {
        let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
        Language::ALL.iter().copied().find(|language| language.extensions().contains(&&*extension))
    }

    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Language::Python => ("Python", &["py"]),
            Language::C => ("C", &["c"]),
            Language::Cpp => ("C++", &["cpp", "cc", "cxx"]),
            Language::Java => ("Java", &["java"]),
            Language::Javascript => ("JavaScript", &["js", "mjs", "cjs"]),
            Language::Rust => ("Rust", &["rs"]),
        }
    }
}

word_enum! {
    /// How a program is written. Its source tells.
    pub enum ProgramStyle {
        /// A `choose_move` function, which our harness keeps running through a game.
        Function,
        /// A whole program, started for each move.
        Afresh,
        /// A whole program that reads a line a move.
        StaysRunning,
    }
}

/// The most bytes in a program's source.
pub const SOURCE_LIMIT: usize = 256 * 1024;

wire! {
    /// What a program may use for one move.
    #[derive(Copy, Eq)]
    pub struct ProgramLimits {
        pub time_ms: u32,
        pub memory_mb: u32,
        /// Of standard output. Standard error is cut short instead.
        pub output_kb: u32,
    }

    /// How this arena judges programs.
    pub struct Judging {
        pub languages: Vec<InstalledLanguage>,
        /// Why it runs none.
        pub unavailable: Option<String>,
        pub limits: ProgramLimits,
    }

    /// A language that this arena can run.
    pub struct InstalledLanguage {
        pub language: Language,
        /// Of its compiler or interpreter, such as `3.11.7`.
        pub version: String,
    }
}

impl Default for ProgramLimits {
    fn default() -> Self {
        ProgramLimits { time_ms: 2000, memory_mb: 256, output_kb: 64 }
    }
}

impl ProgramLimits {
    /// How much of a process's start-up, which lasts until it reads a request, is not charged.
    pub const FREE_START: Duration = Duration::from_secs(1);

    pub fn time(&self) -> Duration {
        Duration::from_millis(self.time_ms.into())
    }

    pub fn output_bytes(&self) -> usize {
        self.output_kb as usize * 1024
    }
}
