//! The table of languages.
//!
//! Commands may hold `{tool}` (the compiler or interpreter), `{home}` (the folder above its `bin`),
//! `{cc}` (the C compiler), `{file}` (the source), `{class}` (the class to run) and `{heap}` (the
//! megabytes that a garbage collector may fill).

use model::{Language, ProgramStyle};

pub(crate) struct Recipe {
    /// Names to look for on `PATH`.
    pub tools: &'static [&'static str],
    /// Arguments that make the tool say where it really is, if it may be a version manager's stand-in,
    /// and a pattern that captures the executable, or its home, from what it prints.
    pub locate: Option<(&'static [&'static str], &'static str)>,
    /// Arguments that make it print its version.
    pub version: &'static str,
    /// What it reads besides the system's libraries, when it compiles and when it is the runtime.
    pub needs: &'static [&'static str],
    /// Whether it gives an executable that needs none of that.
    pub native: bool,
    /// Matches comments and quoted text.
    pub prose: &'static str,
    /// Matches such text that is never closed, as far as its end was looked for.
    pub unclosed: &'static str,
    /// Matches the definition of the function.
    pub function: &'static str,
    /// Matches what only a whole program has.
    pub whole: &'static str,
    /// The source's name. `{class}` is its public class.
    pub file: &'static str,
    /// Files put beside the source.
    pub harness: &'static [(&'static str, &'static str)],
    /// Added after a function's source.
    pub epilogue: &'static str,
    pub compile: ByStyle,
    pub run: ByStyle,
    /// What its runtime says when its heap is full.
    pub out_of_memory: Option<&'static str>,
    starters: [&'static str; 2],
}

/// A command, and how it goes on for each way of writing.
pub(crate) struct ByStyle {
    start: &'static str,
    function: &'static str,
    whole: &'static str,
}

impl ByStyle {
    pub fn words(&self, style: ProgramStyle) -> impl Iterator<Item = &'static str> + use<> {
        let rest = if style == ProgramStyle::Function { self.function } else { self.whole };
        self.start.split_whitespace().chain(rest.split_whitespace())
    }
}

macro_rules! harness {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../harness/", $name)))),*] };
}

macro_rules! starters {
    ($function:literal, $whole:literal) => {
        [
            include_str!(concat!("../starters/", $function)),
            include_str!(concat!("../starters/", $whole)),
        ]
    };
}

const C_PROSE: &str = r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])'"#;
const C_UNCLOSED: &str = r#"/\*.*|".*"#;
const EXECUTABLE: ByStyle = ByStyle { start: "./bot", function: "", whole: "" };

const PYTHON: Recipe = Recipe {
    tools: &["python3"],
    locate: Some((&["-ISc", "import sys; print(sys.executable)"], r"(?m)^(/.*)$")),
    version: "--version",
    needs: &["{tool}", "{home}/lib", "{home}/lib64"],
    native: false,
    prose: r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
    unclosed: r#"["'](?:\\.|[^\\\n])*"#,
    function: r"(?m)^(?:def\s+choose_move\b|choose_move\s*[=:])",
    whole: r"\bstdin\b|\binput\s*\(|\bfileinput\b|\b(?:open|os\.read)\s*\(\s*0",
    file: "bot.py",
    harness: harness!["outflank.py"],
    epilogue: "",
    compile: ByStyle { start: "{tool} -ISB outflank.py compile", function: "", whole: "" },
    run: ByStyle { start: "{tool} -ISB outflank.pyc", function: "function", whole: "whole" },
    out_of_memory: Some("\nMemoryError"),
    starters: starters!("function.py", "whole.py"),
};

const C: Recipe = Recipe {
    tools: &["gcc", "cc"],
    locate: None,
    version: "-dumpfullversion -dumpversion",
    needs: &["{tool}", "{home}/lib", "{home}/libexec", "{home}/include"],
    native: true,
    prose: C_PROSE,
    unclosed: C_UNCLOSED,
    function: r"\bchoose_move\s*\(",
    whole: r"\bmain\s*\(",
    file: "bot.c",
    harness: harness!["outflank.h", "outflank.c"],
    epilogue: "",
    compile: ByStyle {
        start: "{tool} -std=gnu17 -O2 -pipe -static -s -pthread -fmax-errors=20 -o bot bot.c",
        function: "outflank.c -lm",
        whole: "-lm",
    },
    run: EXECUTABLE,
    out_of_memory: None,
    starters: starters!("function.c", "whole.c"),
};

const CPP: Recipe = Recipe {
    tools: &["g++", "c++"],
    file: "bot.cpp",
    harness: harness!["outflank.hpp", "outflank.cpp"],
    compile: ByStyle {
        start: "{tool} -std=gnu++20 -O2 -pipe -static -s -pthread -fmax-errors=20 -o bot",
        function: "outflank.cpp",
        whole: "bot.cpp",
    },
    out_of_memory: Some("std::bad_alloc"),
    starters: starters!("function.cpp", "whole.cpp"),
    ..C
};

const JAVA: Recipe = Recipe {
    tools: &["javac"],
    locate: Some((&["-J-XshowSettings:properties", "-J-version"], r"java\.home = (.*)")),
    version: "-J-XX:-UsePerfData -J-Xmx64m -version",
    needs: &["{home}"],
    native: false,
    prose: r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#,
    unclosed: r#"/\*.*|"(?:\\.|[^\\\n])*"#,
    function: r"\bchoose(?:M|_m)ove\s*\(",
    whole: r"\bvoid\s+main\s*\(",
    file: "{class}.java",
    harness: harness!["Outflank.java", "Request.java"],
    epilogue: "",
    compile: ByStyle {
        start:
            "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx{heap}m
            -encoding UTF-8 -proc:none -implicit:none -sourcepath none -XDstringConcat=inline
            -Xmaxerrs 20 -d . {file}",
        function: "Outflank.java Request.java",
        whole: "",
    },
    run: ByStyle {
        start: "{home}/bin/java -XX:+UseSerialGC -XX:-UsePerfData -XX:+DisplayVMOutputToStderr
            -XX:+ExitOnOutOfMemoryError -Xlog:disable -XX:ActiveProcessorCount=1 -Xss8m -Xmn16m
            -Xmx{heap}m -Dfile.encoding=UTF-8 -cp .",
        function: "Outflank {class}",
        whole: "{class}",
    },
    out_of_memory: Some("java.lang.OutOfMemoryError: Java heap"),
    starters: starters!("function.java", "whole.java"),
};

const JAVASCRIPT: Recipe = Recipe {
    tools: &["node", "nodejs"],
    locate: Some((&["-p", "process.execPath"], r"(?m)^(/.*)$")),
    version: "--version",
    needs: &["{tool}", "{home}/lib", "{home}/share/nodejs"],
    native: false,
    prose: r#"(?s)//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
    unclosed: r#"/\*.*|`.*|["'](?:\\.|[^\\\n])*"#,
    function: r"\bchoose(?:M|_m)ove\b",
    whole: r"\bstdin\b|\bread(?:File)?Sync\s*\(",
    file: "bot.js",
    harness: harness!["outflank.cjs"],
    epilogue: "",
    compile: ByStyle { start: "{tool} outflank.cjs compile", function: "function", whole: "whole" },
    run: ByStyle {
        start: "{tool} --max-old-space-size={heap} --max-semi-space-size=4 --v8-pool-size=1 outflank.cjs run",
        function: "function",
        whole: "whole",
    },
    out_of_memory: Some("heap out of memory"),
    starters: starters!("function.js", "whole.js"),
};

const RUST: Recipe = Recipe {
    tools: &["rustc"],
    locate: Some((&["--print", "sysroot"], r"(?m)^(/.*)$")),
    version: "--version",
    needs: &["{tool}", "{home}/lib", "{cc}"],
    native: true,
    prose: C_PROSE,
    unclosed: C_UNCLOSED,
    function: r"\bfn\s+choose_move\b",
    whole: r"\bfn\s+main\s*\(",
    file: "bot.rs",
    harness: harness!["outflank.rs"],
    epilogue: "\nmod outflank; fn main() { outflank::serve(choose_move) }\n",
    compile: ByStyle {
        start: "{tool} --edition=2021 -Copt-level=2 -Ccodegen-units=1 -Cstrip=symbols -Awarnings
            -Ctarget-feature=+crt-static -Crelocation-model=static -Clinker={cc} -o bot bot.rs",
        function: "",
        whole: "",
    },
    run: EXECUTABLE,
    out_of_memory: Some("memory allocation of "),
    starters: starters!("function.rs", "whole.rs"),
};

pub(crate) fn recipe(language: Language) -> &'static Recipe {
    match language {
        Language::Python => &PYTHON,
        Language::C => &C,
        Language::Cpp => &CPP,
        Language::Java => &JAVA,
        Language::Javascript => &JAVASCRIPT,
        Language::Rust => &RUST,
    }
}

/// A source that already plays every game.
pub fn starter(language: Language, style: ProgramStyle) -> String {
    let [function, whole] = recipe(language).starters;
    match style {
        ProgramStyle::Function => function.into(),
        ProgramStyle::StaysRunning => whole.into(),
        // The declaration and its explanation are the first paragraph.
        ProgramStyle::Afresh => whole.split_once("\n\n").map_or(whole, |(_, rest)| rest).into(),
    }
}
