//! Building a real runtime's host program, and running it.

use std::process::Stdio;

use anyhow::{Result, bail};
use objc_conform::cli::{Handwritten, Toolchain};
use wait_timeout::ChildExt;

use crate::contender::Trial;

/// The trial starts the host with the plugin's name, and then these numbers.
pub fn trial(
    toolchain: &Toolchain,
    host: &[Handwritten],
    plugin: &[Handwritten],
    numbers: &[usize],
) -> Result<Trial> {
    let (folder, mut command) = toolchain.build_handwritten(host, plugin)?;
    command.args(numbers.iter().map(usize::to_string));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let timeout = toolchain.timeout;
    Ok(Box::new(move || {
        let _kept_while_it_runs = &folder;
        let mut child = command.spawn()?;
        if child.wait_timeout(timeout)?.is_none() {
            child.kill().and_then(|()| child.wait())?;
            bail!("it was still running at the time limit");
        }
        let output = child.wait_with_output()?;
        if output.status.success() {
            return Ok(String::from_utf8(output.stdout)?);
        }
        match String::from_utf8_lossy(&output.stderr).trim().lines().last() {
            Some(line) => bail!("{}", line.trim_start_matches("the test program gave up: ")),
            None => bail!("it ended with {}", output.status),
        }
    }))
}
