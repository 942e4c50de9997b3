use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use arena::{Moved, Settings};
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder of the stopped arena
    #[arg(long, env = "OUTFLANK_DATA", value_name = "DIR", default_value_os_t = Settings::default().data)]
    data: PathBuf,
    /// The sqlite: address that it ran on, if not the file in its data folder
    #[arg(long, env = "OUTFLANK_FROM", value_name = "URL")]
    from: Option<String>,
    /// The postgres:// address of an unused database
    #[arg(long, env = "OUTFLANK_DATABASE", value_name = "URL", hide_env_values = true)]
    database: String,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let style =
        ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} rows, {eta} left: {msg}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let moved = arena::move_to_postgres(
        &args.data,
        args.from.as_deref(),
        &args.database,
        |Moved { table, rows, of }| {
            bar.set_length(of);
            bar.set_position(rows);
            bar.set_message(table.to_owned());
        },
    )
    .await;
    bar.finish_and_clear();
    writeln!(
        io::stdout(),
        "Moved {} rows. Start the arena with the same --data and --database. The SQLite file keeps \
         its rows, and is no longer used.",
        moved?
    )?;
    Ok(ExitCode::SUCCESS)
}
