//! All output goes through here, so that no control code from a file reaches the terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::support::progress::Progress;
use crate::support::text::printable;

/// The result of a command that ran to its end. It decides between exit status 0 and 1.
#[derive(PartialEq, Eq)]
pub enum CommandOutcome {
    Clean,
    Findings,
}

impl CommandOutcome {
    pub fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

/// A reader that has closed the pipe has seen enough, which is no error.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a command's results to standard output.
pub fn print(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    to_stdout(|out| {
        for line in lines {
            writeln!(out, "{}", printable(line.as_ref()))?;
        }
        Ok(())
    })
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    to_stdout(|out| {
        serde_json::to_writer_pretty(Escaping(out), value)?;
        writeln!(out)
    })
}

/// The five numbers that `--camera` takes.
pub fn camera_json(camera: crate::scene::Camera) -> [f64; 5] {
    camera.to_array().map(|number| crate::support::text::decimal(number).parse().unwrap_or_default())
}

/// Escapes the control codes that JSON leaves alone, which are DEL and those beyond ASCII. serde never splits a
/// character between writes.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            self.0.write_all(bytes)?;
        } else {
            self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints a warning or an error to standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// Runs `work`, and shows a progress bar on a terminal if it takes long enough to need one.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg:28} {bar:32} {percent:>3}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(1000).with_style(style);
            while ended.recv_timeout(REDRAW_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_message(progress.stage());
                bar.set_position((progress.fraction() * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}
