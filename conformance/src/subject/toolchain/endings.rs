//! What a built program's status and standard error say about how it ended.

use crate::emit::CANNOT_RUN;
use crate::subject::SubjectError;
use crate::trace::{Ending, Run};

/// How a shell or glibc's loader ends when a file is missing or is no program, and how `support.m`
/// does when its own machinery fails.
const CANNOT_RUN_CODES: [i32; 2] = [126, 127];

/// What `support.m` writes, before the reason, when the runtime does not let it go on.
const GAVE_UP: &str = "the test program gave up: ";

/// The run with the cause of its failure named, or an error if that is no fault of the runtime's.
pub(super) fn interpreted(mut run: Run, code: Option<i32>) -> Result<Run, SubjectError> {
    if let Ending::Failed(how) = &run.ending
        && (code.is_some_and(|code| CANNOT_RUN_CODES.contains(&code))
            || CANNOT_RUN.iter().any(|words| run.stderr.contains(words)))
    {
        let why = Some(run.stderr.trim()).filter(|it| !it.is_empty()).unwrap_or(how);
        return Err(SubjectError::Unavailable(format!("the test program cannot run here: {why}")));
    }
    let gave_up = |line: &str| line.starts_with(GAVE_UP).then(|| line.into());
    if let Some(cause) = run.stderr.lines().find_map(|it| gave_up(it).or_else(|| sanitizer(it))) {
        run.ending = Ending::Failed(cause);
    }
    Ok(run)
}

/// The first line of a sanitizer's report, without what changes from run to run. Some reports let
/// the program go on and end well.
fn sanitizer(line: &str) -> Option<String> {
    if let Some((place, _)) = line.split_once(": runtime error: ") {
        let place = place.rsplit('/').next()?;
        return Some(format!("UndefinedBehaviorSanitizer reported an error at {place}"));
    }
    let (_, heading) = line.split_once("ERROR: ").or(line.split_once("WARNING: "))?;
    let (name, kind) = heading.split_once(": ").filter(|(name, _)| name.ends_with("Sanitizer"))?;
    let kind = [" on ", " (", ":"].iter().try_fold(kind, |kind, end| kind.split(end).next())?;
    Some(format!("{name} reported: {kind}"))
}
