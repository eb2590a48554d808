//! The command line: arguments in, text or JSON out.

mod answer;
mod files;
mod help;
mod log;
mod text;

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use tokenpace::scenario::{Changes, Reading, Scenario};

use answer::Answer;
use text::Tables;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const BAD_INPUT: u8 = 2;

/// How fast will this language model run on this machine?
#[derive(Parser)]
#[command(version, after_long_help = help::keys(), after_help = help::EXAMPLES)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    asked: Asked,
    /// Print one JSON object for each answer
    #[arg(long, global = true)]
    json: bool,
    /// How to print tables
    #[arg(long, value_enum, default_value_t)]
    tables: Tables,
    /// Print the folded steps of the working too
    #[arg(long)]
    detail: bool,
    /// Print the model of --model-file as an entry for data/models.json
    #[arg(long, requires = "model_file")]
    entry: bool,
}

#[derive(Args)]
struct Asked {
    /// KEY=VALUE pairs, a query or a whole link; or - for one query a line on standard input
    query: Vec<String>,
    /// A config.json or a GGUF file, instead of a preset; one shard finds the others
    #[arg(long, value_name = "FILE")]
    model_file: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// List the runs in a timing log and, given a setup, judge them
    Log {
        /// The log, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        asked: Asked,
    },
    /// Print the reference of all keys, as Markdown
    Keys,
}

fn main() -> ExitCode {
    match run(&Options::parse(), &mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("tokenpace: {error}");
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn run(options: &Options, out: &mut impl Write) -> Outcome {
    match &options.command {
        Some(Command::Keys) => Ok(write!(out, "{}", help::reference())?),
        Some(Command::Log { file, asked }) => {
            let is_asked = !asked.query.is_empty() || asked.model_file.is_some();
            let scenario = is_asked
                .then(|| scenario(&asked.joined(), &asked.model()?).map(|(scenario, _)| scenario))
                .transpose()?;
            let report = log::Report::new(files::runs(file)?, scenario.as_ref());
            Ok(if options.json {
                writeln!(out, "{}", serde_json::to_string(&report)?)
            } else {
                write!(out, "{report}")
            }?)
        }
        None if options.entry => Ok(writeln!(
            out,
            "{}",
            files::entry(options.asked.model_file.as_deref().ok_or("no file")?)?
        )?),
        None if options.asked.query.iter().any(|part| part == "-") => each_line(options, out),
        None => Ok(writeln!(
            out,
            "{}",
            options.answer(&options.asked.joined(), &options.asked.model()?)?
        )?),
    }
}

/// Answers each line of standard input. A bad line gets an error of its own, and the rest go on.
fn each_line(options: &Options, out: &mut impl Write) -> Outcome {
    let (shared, model) = (options.asked.joined(), options.asked.model()?);
    let mut bad_lines = 0;
    for line in io::stdin().lock().split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_owned();
        let query = if shared.is_empty() { line } else { format!("{line}&{shared}") };
        let text = options.answer(&query, &model).unwrap_or_else(|error| {
            bad_lines += 1;
            if options.json {
                serde_json::json!({ "error": error.to_string() }).to_string()
            } else {
                format!("error: {error}")
            }
        });
        writeln!(out, "{text}")?;
    }
    if bad_lines == 0 {
        Ok(())
    } else {
        Err(format!("{bad_lines} of the lines could not be answered").into())
    }
}

/// An imported model as changes to a setup, with the importer's notes.
type OwnModel = Option<(Changes, Vec<String>)>;

/// The scenario and the notices about reading it.
fn scenario(query: &str, model: &OwnModel) -> Outcome<(Scenario, Vec<String>)> {
    let (changes, notes) = model.clone().unwrap_or_default();
    let reading = Reading::with_defaults(query, &changes);
    let notices = [notes, reading.notices.clone()].concat();
    Ok((reading.strictly()?, notices))
}

impl Options {
    fn answer(&self, query: &str, model: &OwnModel) -> Outcome<String> {
        let (scenario, notices) = scenario(query, model)?;
        let answer = Answer::new(&scenario, notices)?;
        Ok(if self.json {
            serde_json::to_string(&answer)?
        } else {
            text::Page { answer: &answer, tables: self.tables, shows_detail: self.detail }
                .to_string()
        })
    }
}

impl Asked {
    fn joined(&self) -> String {
        self.query.iter().filter(|part| *part != "-").cloned().collect::<Vec<_>>().join("&")
    }

    fn model(&self) -> Outcome<OwnModel> {
        let imported = self.model_file.as_deref().map(files::model).transpose()?;
        Ok(imported.map(|imported| (imported.changes(), imported.notes)))
    }
}
