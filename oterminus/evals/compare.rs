//! Holds a verdict against what a case expects.

use std::ffi::OsString;

use serde::Serialize;
use serde_json::json;

use super::case::{Case, ProposalMode};
use crate::assess::{Outline, Verdict};
use crate::plan::Decision;
use crate::registry::Risk;
use crate::validate;

#[derive(Default)]
struct Differences(Vec<String>);

impl Differences {
    fn equal<T: Serialize + PartialEq>(&mut self, field: &str, expected: Option<T>, actual: T) {
        if let Some(expected) = expected.filter(|expected| *expected != actual) {
            self.0.push(format!("{field} is {}, but the result is {}", json!(expected), json!(actual)));
        }
    }

    fn contains(&mut self, field: &str, expected: Option<&str>, actual: &str) {
        if let Some(expected) = expected.filter(|it| !actual.to_lowercase().contains(&it.to_lowercase())) {
            self.0.push(format!("{field} is {}, which the reasons do not hold", json!(expected)));
        }
    }
}

pub fn differences(case: &Case, verdict: &Verdict, home: &str) -> Vec<String> {
    let mut found = Differences::default();
    let (decision, reasons) = (verdict.decision(), verdict.reasons().join(" "));
    found.equal("expected_acceptance", case.expected_acceptance, decision == Decision::Accepted);
    found.equal(
        "expected_ambiguity_detected",
        case.expected_ambiguity_detected,
        decision == Decision::Ambiguous,
    );
    found.contains(
        "expected_planner_error_contains",
        case.expected_planner_error_contains.as_deref(),
        &reasons,
    );
    found.contains(
        "expected_ambiguity_reason_contains",
        case.expected_ambiguity_reason_contains.as_deref(),
        &reasons,
    );

    let suggestions = if let Verdict::Declined(it) = verdict { it.suggestions.as_slice() } else { &[] };
    let suggestions = suggestions.iter().map(|suggestion| suggestion.line()).collect();
    found.equal("expected_ambiguity_safe_options", case.expected_ambiguity_safe_options.clone(), suggestions);

    // What is refused before it becomes a plan has no mode, family, risk or argv to compare.
    if let Some(Outline { family, risk, mode, steps, .. }) = verdict.outline() {
        let at_home = |text: &String| text.replace("{home}", home);
        let steps_words: Vec<_> = steps.iter().map(|stages| stages.join(&OsString::from("|"))).collect();
        let argv = steps_words.join(&OsString::from(crate::plan::THEN));
        let argv: Vec<String> = argv.iter().map(|word| word.to_string_lossy().into()).collect();
        let expected_argv = case.expected_argv.as_ref().map(|argv| argv.iter().map(at_home).collect());
        let expected_line = case.expected_rendered_command.as_ref().map(at_home);
        found.equal("expected_mode", case.expected_mode.map(ProposalMode::as_str), mode);
        found.equal("expected_command_family", case.expected_command_family.as_deref().map(Some), family);
        found.equal("expected_risk_level", case.expected_risk_level.map(Risk::as_str), risk);
        found.equal("expected_rendered_command", expected_line, validate::line(&steps));
        found.equal("expected_argv", expected_argv, argv);
    }
    if !found.0.is_empty() && !reasons.is_empty() {
        found.0.push(format!("it was {}: {reasons}", decision.as_str()));
    }
    found.0
}
