use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use arena::{KEY_FILE, Settings};
use indicatif::ProgressBar;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, which must not exist
    file: PathBuf,
    /// The arena's data folder
    #[arg(long, env = "OUTFLANK_DATA", value_name = "DIR", default_value_os_t = Settings::default().data)]
    data: PathBuf,
    /// The arena's sqlite: address, if it does not use the file in the data folder
    #[arg(long, env = "OUTFLANK_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let bar = ProgressBar::new_spinner().with_message("Copying");
    bar.enable_steady_tick(Duration::from_millis(100));
    let copied = arena::back_up(&args.data, args.database.as_deref(), &args.file).await;
    bar.finish_and_clear();
    copied?;
    writeln!(
        io::stdout(),
        "Saved {}. Restoring it also takes {}, which is not in it.",
        args.file.display(),
        args.data.join(KEY_FILE).display()
    )?;
    Ok(ExitCode::SUCCESS)
}
