//! The rules that span several attributes, one named function each. Those that need a type's
//! constants or another declaration are emitted by `tables::assertions` for rustc to judge.

use syn::LitStr;

use crate::errors::{Errors, choose};
use crate::model::{Arity, Command, Field, Form, INPUTS, OUTPUTS, Place};
use crate::pattern::{Item, Pattern};

const SECRET_FLAGS: &[&str] = &["-H", "-u", "-U", "-b", "-E", "--user", "--proxy-user", "--key"];
const SECRET_WORDS: &[&str] = &[
    "header",
    "cookie",
    "token",
    "password",
    "secret",
    "auth",
    "bearer",
    "cert",
    "netrc",
    "credential",
    "api_key",
    "api-key",
];

pub fn command(command: &Command, errors: &mut Errors) {
    direct_support_fits_maturity(command, errors);
    builtin_starts_no_program(command, errors);
    for form in &command.forms {
        builtin_declares_its_ports(command, form, errors);
        risk_fits_output(form, errors);
        irreversible_is_not_safe(form, errors);
        has_an_example(command, form, errors);
        flags_are_well_formed_and_unique(form, errors);
        operands_have_one_order(form, errors);
        network_stays_read_only(command, form, errors);
        passthrough_only_inspects(form, errors);
        project_code_is_write_risk(form, errors);
        safe_sets_no_metadata(form, errors);
        english_names_fields(form, errors);
        if command.is_direct() {
            for example in &form.examples {
                uses_declared_flags(&example.line, "example", Some(&command.name.value()), form, errors);
            }
        }
        for (_, words) in &form.roles {
            uses_declared_flags(words, "role", None, form, errors);
        }
    }
}

fn direct_support_fits_maturity(command: &Command, errors: &mut Errors) {
    let (Some((direct, span)), Some(maturity)) = (command.direct, &command.maturity) else { return };
    let hint = format!("remove `direct = {direct}`, or choose another maturity");
    if direct && (command.is("blocked") || command.is("planned")) {
        errors.add(span, format!("a {maturity} command cannot be direct"), hint);
    } else if !direct && command.is("direct_only") {
        errors.add(span, "a direct_only command must be direct", hint);
    }
}

fn builtin_starts_no_program(command: &Command, errors: &mut Errors) {
    let Some(span) = command.builtin else { return };
    let Command { program, darwin, hardening, linux_hardening, colour, unset, env, forms, .. } = command;
    let for_programs = [program, darwin, hardening, linux_hardening, colour, unset, env];
    if for_programs.into_iter().chain(forms.iter().map(|form| &form.hardening)).any(|words| !words.is_empty())
    {
        errors.add(
            span,
            "a built-in starts no program",
            "remove the keys that shape an argv or an environment",
        );
    }
    for key in forms.iter().flat_map(|form| ["network", "project_code"].map(|name| form.has(name))).flatten()
    {
        errors.add(key.span(), format!("a built-in cannot be `{key}`"), "declare a program instead");
    }
}

fn builtin_declares_its_ports(command: &Command, form: &Form, errors: &mut Errors) {
    for (key, port, what, known) in
        [("takes", &form.takes, "input", INPUTS), ("gives", &form.gives, "output", OUTPUTS)]
    {
        match (command.builtin, port) {
            (Some(_), None) => {
                let hint = format!("add `{key} = …`, one of `{}`", known.join("`, `"));
                errors.add(form.span, format!("this built-in does not declare its {what}"), hint);
            }
            (None, Some(port)) => {
                let hint = format!("add `builtin`, or remove `{key}`");
                errors.add(port.span(), "a program takes and gives only text", hint);
            }
            _ => {}
        }
    }
}

fn risk_fits_output(form: &Form, errors: &mut Errors) {
    let (Some(risk), Some(output)) = (&form.risk, &form.gives) else { return };
    match (risk == "safe", form.gives_edits()) {
        (true, true) => errors.add(output.span(), "a safe built-in cannot give edits", "use `risk = write`"),
        (false, false) => {
            let hint = "use `gives = edits`, or `risk = safe`";
            errors.add(output.span(), "a built-in changes nothing but by its edits", hint);
        }
        _ => {}
    }
}

fn irreversible_is_not_safe(form: &Form, errors: &mut Errors) {
    if let Some(key) = form.has("irreversible").filter(|_| form.risk_is("safe")) {
        errors.add(key.span(), "a safe command has nothing to reverse", "use `risk = write`");
    }
}

fn has_an_example(command: &Command, form: &Form, errors: &mut Errors) {
    if command.maturity.is_some() && command.executable() && form.examples.is_empty() {
        let hint = format!("add `#[example(\"a request\", \"{} …\")]`", command.name.value());
        errors.add(form.span, "an executable command needs an example", hint);
    }
}

fn flags_are_well_formed_and_unique(form: &Form, errors: &mut Errors) {
    let mut seen: Vec<String> = Vec::new();
    for field in &form.fields {
        if field.spellings.is_empty() && !matches!(field.place, Place::Operand | Place::Passthrough) {
            errors.add(field.ident.span(), "this flag has no spelling", "write `#[flag(\"-x\")]`");
        }
        for spelling in &field.spellings {
            let text = spelling.value();
            let name = text.strip_prefix("--").or_else(|| text.strip_prefix(['-', '+']));
            let plain = name.is_some_and(|name| {
                name.starts_with(|c: char| c.is_ascii_alphanumeric())
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            });
            let operator = field.place == Place::Term && ["(", ")", "!"].contains(&text.as_str());
            if !plain && !operator {
                let hint = "spell a flag `-x` or `--long-name`, one string each, with no value";
                errors.add(spelling.span(), format!("`{text}` is not a well-formed flag"), hint);
            } else if seen.contains(&text) {
                let hint = "give each flag to one field";
                errors.add(spelling.span(), format!("the flag `{text}` is declared twice"), hint);
            }
            seen.push(text);
        }
    }
}

/// Words are dealt out in order, so two lists could share them in more than one way, and an
/// optional operand after a list would never get one.
fn operands_have_one_order(form: &Form, errors: &mut Errors) {
    let mut list: Option<&Field> = None;
    for field in form.fields.iter().filter(|field| field.place == Place::Operand) {
        match (list, field.arity) {
            (_, Arity::One) => {}
            _ if field.has("after_dashes") => {}
            (Some(first), _) => errors.add(
                field.ident.span(),
                format!("a word could belong to `{}` or to `{}`", first.ident, field.ident),
                "make this operand a single required value, a flag, or `after_dashes`",
            ),
            (None, Arity::Many) => list = Some(field),
            (None, _) => {}
        }
    }
}

fn network_stays_read_only(command: &Command, form: &Form, errors: &mut Errors) {
    if form.has("network").is_none() {
        return;
    }
    if let Some(risk) = form.risk.as_ref().filter(|risk| *risk != "safe") {
        let hint = "network commands are read-only: use `risk = safe` and drop what writes";
        errors.add(risk.span(), format!("a network command cannot have {risk} risk"), hint);
    }
    if let Some(maturity) = command.maturity.as_ref().filter(|_| command.is("experimental_only")) {
        let hint = "design its fields, and use `maturity = structured`";
        errors.add(maturity.span(), "a network command cannot be experimental", hint);
    }
    for field in form.fields.iter().filter(|field| field.arity != Arity::Switch) {
        let secret =
            |text: &str| SECRET_FLAGS.contains(&text) || SECRET_WORDS.iter().any(|word| text.contains(word));
        let flag = field.spellings.iter().find(|spelling| secret(&spelling.value()));
        if flag.is_some() || secret(&field.ident.to_string()) {
            errors.add(
                flag.map_or(field.ident.span(), LitStr::span),
                "a network command cannot take what may carry a secret",
                "remove it: headers, cookies and credentials are outside the network boundary",
            );
        }
    }
}

fn passthrough_only_inspects(form: &Form, errors: &mut Errors) {
    let Some(field) = form.fields.iter().find(|field| field.place == Place::Passthrough) else { return };
    let kind = match &form.risk {
        _ if form.has("network").is_some() => "network".to_string(),
        _ if form.has("project_code").is_some() => "project".to_string(),
        Some(risk) if risk != "safe" => risk.to_string(),
        _ => return,
    };
    let problem = format!("a {kind} command cannot pass unknown options through");
    errors.add(field.ident.span(), problem, "declare each flag that it needs");
}

fn project_code_is_write_risk(form: &Form, errors: &mut Errors) {
    if let (Some(_), Some(risk)) = (form.has("project_code"), &form.risk)
        && risk == "safe"
    {
        errors.add(risk.span(), "a project's own code can do anything", "use `risk = write`");
    }
}

fn safe_sets_no_metadata(form: &Form, errors: &mut Errors) {
    let marks = form.fields.iter().flat_map(|field| &field.marks);
    for key in marks.chain(&form.traits).filter(|key| *key == "sets_metadata") {
        if form.risk_is("safe") {
            errors.add(key.span(), "a safe command cannot set modes or times", "use `risk = write`");
        }
    }
}

fn english_names_fields(form: &Form, errors: &mut Errors) {
    let names: Vec<String> = form.fields.iter().map(|field| field.ident.to_string()).collect();
    let mut named = |name: &str, span| {
        if form.index(name).is_none() {
            errors.add(span, format!("`{name}` is not a field of this command"), choose(name, &names));
        }
    };
    for phrase in &form.phrases {
        slots(&phrase.pattern)
            .filter(|name| !name.is_empty())
            .for_each(|name| named(name, phrase.pattern.span));
        for (field, value) in &phrase.presets {
            named(&field.to_string(), field.span());
            let inner = value.as_ref().and_then(|value| value.split_once('{')?.1.split_once('}'));
            inner.into_iter().for_each(|(name, _)| named(name, field.span()));
        }
    }
    if let Some(saying) = &form.saying {
        crate::saying::fields(&saying.pieces).into_iter().for_each(|name| named(name, saying.span));
    }
    for (cue, _) in form.fields.iter().flat_map(|field| &field.cues) {
        slots(cue).filter(|name| !name.is_empty()).for_each(|name| named(name, cue.span));
    }
}

fn slots(pattern: &Pattern) -> impl Iterator<Item = &str> {
    pattern.items().filter_map(|item| match item {
        Item::Slot { name, .. } => Some(name.as_str()),
        _ => None,
    })
}

/// Of a line with several stages, the one that starts with `name` is checked.
fn uses_declared_flags(line: &LitStr, what: &str, name: Option<&str>, form: &Form, errors: &mut Errors) {
    let Some(words) = shlex::split(&line.value()) else {
        return errors.add(line.span(), format!("this {what} has an open quote"), "close it");
    };
    let starts_stage = |at: &usize| *at == 0 || words[at - 1] == "|";
    let own = (0..words.len()).filter(starts_stage).find(|at| Some(words[*at].as_str()) == name);
    let skip = name.map_or(0, |_| own.unwrap_or(0) + 1 + form.subcommand.len());
    let marked = |mark: &str| form.fields.iter().any(|field| field.has(mark));
    let valued = |field: &Field| field.arity != Arity::Switch && !field.has("optional_value");
    let mut words = words.iter().skip(skip).take_while(|word| !["--", "|"].contains(&word.as_str()));
    while let Some(word) = words.next() {
        let Some(letters) = word.strip_prefix('-') else { continue };
        let mut unknown = None;
        let mut takes_next = false;
        if let Some(field) = form.flag(word.split('=').next().unwrap_or(word)) {
            takes_next = valued(field) && !word.contains('=');
        } else if letters.starts_with('-') {
            unknown = Some(word.clone());
        } else if !(marked("numeric") && letters.parse::<u64>().is_ok() || marked("dashed")) {
            for (at, letter) in letters.char_indices() {
                match form.flag(&format!("-{letter}")) {
                    Some(field) if field.arity == Arity::Switch => continue,
                    Some(field) => takes_next = valued(field) && at + 1 == letters.len(),
                    None => unknown = Some(format!("-{letter}")),
                }
                break;
            }
        }
        if takes_next {
            words.next();
        }
        if let Some(flag) = unknown {
            let problem = format!("this {what} uses `{flag}`, which is not declared");
            errors.add(line.span(), problem, format!("add a `#[flag(\"{flag}\")]` field, or drop it"));
        }
    }
}
