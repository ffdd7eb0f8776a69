//! Where results go: standard output or a file, in one of the formats. Progress and warnings go to standard error.

use crate::input::Input;
use clap::{Args, ValueEnum};
use coint::{
    Command, DEFAULT_SEED, Document, Error, Figure, Outcome, Outline, Report, Request, Result, Run, Warning, render,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

const BAR_STEPS: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
}

#[derive(Args)]
#[command(next_help_heading = "Output", next_display_order = 1000)]
pub struct Output {
    /// JSON has every number at full precision; CSV has the main table, or the one named by --table
    #[arg(long, global = true, default_value = "text")]
    pub format: Format,
    /// Show only this table, in full
    #[arg(long, global = true, value_name = "NAME")]
    table: Option<String>,
    /// Write to this file, or - for standard output; a failed run leaves it as it was
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the result to FILE.svg, FILE.png or FILE.pdf
    #[arg(long, global = true, value_name = "FILE", value_parser = image_path)]
    plot: Option<PathBuf>,
    /// Which plot to draw, where a result has several
    #[arg(long, global = true, value_name = "NAME", requires = "plot")]
    figure: Option<String>,
    /// The same seed gives the same result at any number of threads
    #[arg(long, global = true, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Checked before the work, which may take hours.
fn image_path(text: &str) -> std::result::Result<PathBuf, &'static str> {
    let is_image = [".svg", ".png", ".pdf"].iter().any(|extension| text.to_lowercase().ends_with(extension));
    is_image.then(|| text.into()).ok_or("end the name in .svg, .png or .pdf")
}

/// Text from users' files, without the control characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// The command as it was typed, without the options that cannot change a result.
pub fn typed_command() -> String {
    const IDLE: [&str; 9] =
        ["--threads", "--shard", "--checkpoint", "--format", "--table", "--output", "-o", "--plot", "--figure"];
    let (mut words, mut typed) =
        (vec!["coint".to_string()], std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    while let Some(word) = typed.next() {
        if IDLE.contains(&word.as_str()) {
            typed.next();
        } else if !word.split_once('=').is_some_and(|(option, _)| IDLE.contains(&option)) {
            let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || ",.-_/:=".contains(c));
            words.push(if is_plain { word } else { shlex::try_quote(&word).unwrap_or_default().into() });
        }
    }
    words.join(" ")
}

/// One run of the program.
pub struct Session {
    pub options: Output,
    bar: Option<ProgressBar>,
}

impl Output {
    pub fn start(mut self) -> Result<Session> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            let pool = if threads == 1 { pool.use_current_thread() } else { pool };
            pool.build_global()
                .map_err(|cause| Error::usage(format!("cannot start {threads} threads: {cause}"), "lower --threads"))?;
        }
        self.output.take_if(|path| crate::files::is_standard_output(path));
        if self.format == Format::Json && self.table.is_some() {
            return Err(Error::usage("JSON always holds the whole result", "leave out --table, or use --format csv"));
        }
        let style =
            || ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left").expect("a valid template");
        let bar = io::stderr()
            .is_terminal()
            .then(|| ProgressBar::new(BAR_STEPS as u64).with_style(style()).with_finish(ProgressFinish::AndClear));
        Ok(Session { options: self, bar })
    }
}

impl Session {
    pub fn run(&self) -> Run {
        let run = Run::seeded(self.options.seed);
        let Some(bar) = self.bar.clone() else { return run };
        run.observed(move |progress| {
            if bar.message() != progress.task {
                bar.reset();
                bar.set_message(progress.task.to_string());
            }
            bar.set_position((progress.share * BAR_STEPS) as u64);
            ControlFlow::Continue(())
        })
    }

    /// Refuses a table or plot that the result cannot have, before the work that may take hours.
    pub fn check(&self, outline: &Outline) -> Result<()> {
        self.options.table.iter().try_for_each(|name| outline.check_table(name))?;
        self.options.plot.iter().try_for_each(|_| outline.check_figure(self.options.figure.as_deref()))
    }

    /// Does a command, on the files of `input` if it needs any, and shows its outcome.
    pub fn answer(&self, command: Command, input: Option<&Input>) -> Result<()> {
        self.answer_and_save(command, input, None)
    }

    /// The same. Once all else has gone well, the model is written to the file `save`.
    pub fn answer_and_save(&self, command: Command, input: Option<&Input>, save: Option<PathBuf>) -> Result<()> {
        self.check(&command.outline())?;
        let is_simulation = matches!(command, Command::Simulate(_));
        let (data, files) = (input.map(Input::preparation).unwrap_or_default(), input.map(Input::source).transpose()?);
        let outcome =
            Request { command, data: data.clone() }.run(files.as_ref().map(|files| files as _), self.run())?;
        let saved = save.map(|path| outcome.saved(&data).map(|model| (model, path))).transpose()?;
        let is_plain = self.options.format == Format::Text && self.options.table.is_none();
        self.show(&outcome, if is_simulation && is_plain { Format::Csv } else { self.options.format })?;
        saved.map_or(Ok(()), |(model, path)| model.save(path))
    }

    /// Prints an outcome, and draws its plot.
    pub fn show(&self, outcome: &Outcome, format: Format) -> Result<()> {
        let (table, warnings) = (self.options.table.as_deref(), outcome.warnings());
        let page = match (outcome, format, table) {
            (Outcome::Study(findings), Format::Text, None) => Some(findings.html()?),
            _ => None,
        };
        let document = match table {
            Some(name) => outcome.document().only(name)?,
            None if format == Format::Json || page.is_some() => Document::default(),
            None => outcome.document(),
        };
        if let Some(path) = &self.options.plot {
            render::save_plot(&Figure::pick(outcome.figures(), self.options.figure.as_deref())?, path)?;
        }
        self.write(warnings, |out| match (format, outcome) {
            _ if let Some(page) = &page => out.write_all(page.as_bytes()),
            (Format::Json, _) => {
                serde_json::to_writer(&mut *out, outcome).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
            (Format::Text, _) => writeln!(out, "{document}"),
            (Format::Csv, Outcome::Data(dataset)) if table.is_none() => render::write_panel_csv(&dataset.panel, out),
            (Format::Csv, _) => document.tables().next().map_or(Ok(()), |table| render::write_csv(table, out)),
            (Format::Markdown, _) => out.write_all(render::markdown(&document).as_bytes()),
            (Format::Latex, _) => out.write_all(render::latex(&document).as_bytes()),
        })
    }

    /// Writes to the output, and then the warnings, so that they are the last thing on the screen.
    pub fn write(&self, warnings: &[Warning], write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let outcome = match &self.options.output {
            Some(path) => {
                let mut bytes = vec![];
                write(&mut bytes).map_err(|cause| Error::file("write", path, cause))?;
                render::write_atomically(path, &bytes)
            }
            None => {
                let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                match write(&mut out).and_then(|()| out.flush()) {
                    Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::input(
                        format!("cannot write the output: {cause}"),
                        "free some space, or write it elsewhere",
                    )),
                    _ => Ok(()),
                }
            }
        };
        for warning in warnings {
            let _ = writeln!(io::stderr(), "warning: {}", printable(&warning.message));
        }
        outcome
    }
}
