//! Running a child process under limits of time and output.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use wait_timeout::ChildExt;

use super::leftovers::{self, Group};
use super::{Reference, SubjectError};
use crate::scenario::Scenario;
use crate::trace::{Ending, Run, Trace};

const STDERR_KEPT: usize = 16 << 10;

/// How long to wait on a pipe that a process outside the group still holds.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) time: Duration,
    /// Bytes of standard output.
    pub(super) output: usize,
}

pub(super) struct Finished {
    /// `None` if it was ended at the time limit.
    pub(super) status: Option<ExitStatus>,
    /// It was ended at the output limit.
    flooded: bool,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

impl Limits {
    /// Room for a trace that is far longer than the right one. Fails if there is no right one.
    pub(super) fn for_scenario(
        scenario: &Scenario,
        time: Duration,
    ) -> Result<Limits, SubjectError> {
        let right = Reference.trace(scenario)?.to_string();
        Ok(Limits { time, output: (1 << 20) + 16 * right.len() })
    }
}

/// A command line, whose first word is the program.
pub(super) fn command(words: &[String]) -> Command {
    let mut command = Command::new(words.first().map_or("", String::as_str));
    command.args(words.iter().skip(1));
    command
}

pub(super) fn run(
    command: &mut Command,
    input: String,
    limits: Limits,
) -> Result<Finished, SubjectError> {
    supervise(command, input, limits).map_err(|error| {
        SubjectError::Unavailable(format!(
            "cannot start `{}`: {error}",
            command.get_program().display()
        ))
    })
}

fn supervise(command: &mut Command, input: String, limits: Limits) -> io::Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, group) = Group::spawn(command)?;
    let leader = group.0;
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");
    // A child is free not to read its input.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let stdout = drain(stdout, limits.output, move || leftovers::kill(leader));
    let stderr = drain(stderr, STDERR_KEPT, || {});

    let status = child.wait_timeout(limits.time)?;
    drop(group);
    child.wait()?;
    let [stdout, stderr] = [stdout, stderr].map(|chunks| {
        std::iter::from_fn(|| chunks.recv_timeout(PIPE_PATIENCE).ok())
            .flatten()
            .collect::<Vec<u8>>()
    });
    let flooded = stdout.len() > limits.output;
    let [stdout, stderr] =
        [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { status, flooded, stdout, stderr })
}

/// Passes on what the pipe gives, until that is more than `limit`, and discards the rest.
fn drain(
    mut pipe: impl Read + Send + 'static,
    limit: usize,
    on_overflow: impl FnOnce() + Send + 'static,
) -> Receiver<Vec<u8>> {
    let (sender, chunks) = channel();
    thread::spawn(move || {
        let (mut buffer, mut total) = ([0; 8192], 0);
        while total <= limit {
            let Ok(count @ 1..) = pipe.read(&mut buffer) else { return };
            total += count;
            let _ = sender.send(buffer[..count].to_vec());
        }
        drop(sender);
        on_overflow();
        let _ = io::copy(&mut pipe, &mut io::sink());
    });
    chunks
}

impl Finished {
    pub(super) fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Reads the output as a trace.
    pub(super) fn into_run(self) -> Run {
        let ending = match self.status {
            _ if self.flooded => Ending::Failed("it printed without end".into()),
            None => Ending::TimedOut,
            Some(status) if status.success() => Ending::Completed,
            Some(status) => Ending::Failed(format!("it ended with {}", describe(status))),
        };
        // A run that was cut short may stop in the middle of a line.
        let whole_lines = match ending {
            Ending::Completed => &self.stdout,
            _ => self.stdout.rsplit_once('\n').map_or("", |(lines, _)| lines),
        };
        let (trace, error) = Trace::parse_prefix(whole_lines);
        let ending = error
            .map_or(ending, |error| Ending::Failed(format!("its output is no trace at {error}")));
        Run { trace, ending, stderr: self.stderr }
    }
}

/// Whether core files are on says nothing of the subject.
pub(super) fn describe(status: ExitStatus) -> String {
    status.to_string().replace(" (core dumped)", "")
}
