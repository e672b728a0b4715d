//! The report of `check`: a table of rules, then the failures, then a verdict.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{BAD, BOLD, GOOD, NOTE, count, failure};
use crate::search::{Origin, Pace, Report, Status};

/// A report in colour.
pub(crate) struct Text<'a> {
    pub(crate) report: &'a Report,
    /// The command line that checks the same subject, to build replay commands on.
    pub(crate) command: Option<&'a [String]>,
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = Text { report: self, command: None }.to_string();
        write!(f, "{}", anstream::adapter::strip_str(&text))
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let report = self.report;
        self.heading(f)?;
        self.table(f)?;
        for result in report.broken().filter(|result| !result.known) {
            failure::broken_rule(f, report, result, self.command)?;
        }
        for mismatch in &report.mismatches {
            // A bundled scenario's diff would only repeat the failure of the rule that it breaks.
            let explained =
                report.broken().any(|result| result.broken_in.contains(&mismatch.origin));
            if !(explained && matches!(mismatch.origin, Origin::Bundled(_))) {
                failure::mismatch(f, mismatch)?;
            }
        }
        if let Some(surprises) = report.surprises.as_ref().filter(|it| !it.is_empty()) {
            writeln!(f, "\n{BAD}The baseline differs:{BAD:#}")?;
            surprises.iter().try_for_each(|surprise| writeln!(f, "  {surprise}"))?;
        }
        self.verdict(f)
    }
}

impl Text<'_> {
    fn heading(&self, f: &mut Formatter) -> fmt::Result {
        let Report { subject, version, seed, cases, named, trimmed, unfinished, rules, .. } =
            self.report;
        let bundled = named.iter().filter(|it| matches!(it, Origin::Bundled(_))).count();
        let parts = [
            (bundled > 0).then(|| count(bundled, "bundled scenario")),
            (named.len() > bundled).then(|| count(named.len() - bundled, "scenario")),
            (*cases > 0).then(|| format!("{} of seed {seed}", count(*cases, "random case"))),
        ];
        let parts = parts.into_iter().flatten().pad_using(1, |_| "nothing ran".into()).join(", ");
        writeln!(f, "{BOLD}{subject}{BOLD:#}: {parts}")?;
        version.iter().try_for_each(|version| writeln!(f, "{version}"))?;
        if !trimmed.is_empty() {
            let trimmed = count(trimmed.len(), "scenario");
            writeln!(f, "{NOTE}{trimmed} lost steps that it has no API for{NOTE:#}")?;
        }
        if *unfinished > 0 && rules.iter().all(|result| result.rule.id != "runs-to-completion") {
            let runs = count(*unfinished, "run");
            writeln!(f, "{NOTE}{runs} crashed or hung, which --rule leaves unjudged{NOTE:#}")?;
        }
        Ok(())
    }

    fn table(&self, f: &mut Formatter) -> fmt::Result {
        let width = self.report.rules.iter().map(|result| result.rule.id.len()).fold(4, usize::max);
        writeln!(
            f,
            "\n{BOLD}{:width$}  level       status       exercised  violations{BOLD:#}",
            "rule"
        )?;
        for result in &self.report.rules {
            let style = match result.status {
                Status::Held => GOOD,
                Status::Broken if !result.known => BAD,
                _ => NOTE,
            };
            let (id, level, status) = (result.rule.id, result.rule.level, result.status);
            write!(f, "{id:width$}  {level:10}  {style}{status:11}{style:#}")?;
            let known = if result.known { "  (in the baseline)" } else { "" };
            writeln!(f, "  {:9}  {:10}{known}", result.exercised, result.violations)?;
        }
        Ok(())
    }

    fn verdict(&self, f: &mut Formatter) -> fmt::Result {
        let report = self.report;
        let statuses = [Status::Held, Status::Broken, Status::Unsupported, Status::Unexercised];
        let counts = statuses.into_iter().filter_map(|status| {
            let number = report.rules.iter().filter(|result| result.status == status).count();
            (number > 0).then(|| format!("{number} {status}"))
        });
        let (style, word) = if report.passed() { (GOOD, "Passed") } else { (BAD, "Failed") };
        write!(f, "\n{style}{word}.{style:#} Rules: {}.", counts.format(", "))?;
        if !report.mismatches.is_empty() {
            write!(f, " {} did not match `expect`.", count(report.mismatches.len(), "trace"))?;
        }
        if !report.refused.is_empty() {
            write!(f, " {} could not be checked.", count(report.refused.len(), "file"))?;
        }
        if report.is_vacuous() {
            write!(f, " No run came to its end.")?;
        }
        if report.gave_up {
            write!(f, " Stopped early, since most runs timed out.")?;
        }
        writeln!(f)
    }
}

/// The rates at which the subject ran new programs, and further link orders of them.
impl Display for Pace {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let kinds = [(self.programs, "new programs"), (self.orders, "further link orders")];
        let rates = kinds.into_iter().filter(|((number, _), _)| *number > 0).map(
            |((number, time), kind)| {
                format!(
                    "{:.1} {kind} a second",
                    number as f64 * self.jobs as f64 / time.as_secs_f64()
                )
            },
        );
        write!(f, "{}, with {}", rates.format(", "), count(self.jobs, "job"))
    }
}
