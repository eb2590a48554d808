//! The command line: arguments in, text or JSON out.

mod files;
mod help;
mod lines;
mod list;
mod log;
mod text;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use tokenpace::answer::Answer;
use tokenpace::answer::serving::Planning;
use tokenpace::scenario::{Changes, Reading, Scenario};

use text::Tables;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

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
    /// Judge the runs in a timing log or a sentence, by the setup that it names or that is given
    Log {
        /// The log, - for standard input, or a claim such as "42 t/s on my 3090"
        file: PathBuf,
        #[command(flatten)]
        asked: Asked,
    },
    /// Print the reference of all keys, as Markdown
    Keys,
    /// List the presets, or those that match a name
    List {
        #[arg(value_enum)]
        presets: list::Presets,
        /// A name, or some of its words
        text: Vec<String>,
    },
    /// Print the script that completes commands, keys and ids in a shell
    Completions {
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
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
            complain(error);
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// Writes to standard error. Where that is closed, there is nobody to tell.
fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "tokenpace: {message}");
}

fn run(options: &Options, out: &mut impl Write) -> Fallible {
    let asked = &options.asked;
    let text = match (&options.command, &asked.model_file) {
        (Some(Command::Keys), _) => help::reference(),
        (Some(Command::List { presets, text }), _) => {
            presets.list(&text.join(" "), options.json)?
        }
        (Some(Command::Completions { shell }), _) => list::completions(*shell, Options::command()),
        (Some(Command::Log { file, asked }), _) => options.log(file, asked)?,
        (None, Some(file)) if options.entry => files::entry(file)?,
        (None, _) if asked.query.iter().any(|part| part == "-") => return each_line(options, out),
        (None, _) => options.answer(asked.read(None, &asked.model()?)?)?,
    };
    Ok(writeln!(out, "{}", text.trim_end())?)
}

/// Answers each line of standard input. A bad line gets an error of its own, and the rest go on.
fn each_line(options: &Options, out: &mut impl Write) -> Fallible {
    let model = options.asked.model()?;
    let mut bad_lines = 0;
    for line in lines::of(io::stdin().lock()) {
        let question = line?.and_then(|line| options.asked.read(Some(&line), &model));
        let text = question.and_then(|question| options.answer(question)).unwrap_or_else(|error| {
            bad_lines += 1;
            if options.json {
                serde_json::json!({ "error": error.to_string() }).to_string()
            } else {
                format!("error: {error}")
            }
        });
        writeln!(out, "{text}")?;
    }
    if bad_lines > 0 {
        return Err(format!("{bad_lines} of the lines could not be answered").into());
    }
    Ok(())
}

/// A scenario, and the notices about reading it.
struct Question {
    scenario: Scenario,
    notices: Vec<String>,
}

impl Options {
    fn answer(&self, Question { scenario, notices }: Question) -> Fallible<String> {
        // Tables alone have no place for a notice.
        if !self.json && self.tables != Tables::Text {
            notices.iter().for_each(complain);
        }
        let answer = Answer::of(&scenario)?;
        if self.json {
            return Ok(serde_json::to_string(&answer.json(&notices))?);
        }
        Ok(text::Page {
            answer: &answer,
            notices: &notices,
            tables: self.tables,
            shows_detail: self.detail,
        }
        .to_string())
    }

    fn log(&self, file: &Path, asked: &Asked) -> Fallible<String> {
        let is_asked = !asked.query.is_empty() || asked.model_file.is_some();
        let Question { scenario, notices } = asked.read(None, &asked.model()?)?;
        notices.iter().for_each(complain);
        let scenario = Planning::recommended(&scenario)?;
        let report = log::Report::new(files::runs(file)?, is_asked.then_some(&scenario));
        Ok(if self.json { serde_json::to_string(&report)? } else { report.to_string() })
    }
}

/// An imported model as changes to a setup, with the importer's notes.
type OwnModel = (Changes, Vec<String>);

impl Asked {
    /// Reads a line of standard input, if there is one, and then each argument.
    fn read(&self, line: Option<&str>, (model, notes): &OwnModel) -> Fallible<Question> {
        let arguments = self.query.iter().map(String::as_str).filter(|part| *part != "-");
        let sources: Vec<&str> = line.into_iter().chain(arguments).collect();
        let reading = Reading::of_each(&sources, model);
        let mut notices = [&notes[..], &reading.notices].concat();
        if sources == [""] && self.model_file.is_none() {
            notices.push("The query is empty, so this is the opening example.".into());
        }
        Ok(Question { scenario: reading.strictly()?, notices })
    }

    fn model(&self) -> Fallible<OwnModel> {
        let imported = self.model_file.as_deref().map(files::model).transpose()?;
        Ok(imported.map(|imported| (imported.changes(), imported.notes)).unwrap_or_default())
    }
}
