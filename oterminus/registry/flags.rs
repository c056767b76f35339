//! The flag parser: clustered, joined, or after operands. It is pure, and refuses what is not
//! declared, abbreviations included.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::slice::Iter;

use super::{Args, Command, Fault, Form, Mark, Place, Spec, Trait, quote};

/// Reads the words after a command's name. Only what a person `typed` may pass options through.
pub fn parse(spec: &'static Spec, words: &[OsString], typed: bool) -> Result<Box<dyn Command>, Fault> {
    let mut words = words.to_vec();
    if let (Some(first), Some(form)) = (words.first_mut(), spec.forms.first())
        && form.has(Trait::BareFlags)
        && first.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
    {
        *first = [OsStr::new("-"), first].into_iter().collect();
    }
    let read_as = |form: &'static Form| {
        let mut args = Args::new(form);
        read(&mut args, &words[form.subcommand.len()..], typed).map(|()| args)
    };
    // Forms that nothing else tells apart differ in their operands, as a list of branches does from a new one.
    let (first, last) = select(spec, &words)?;
    read_as(first).and_then(Args::build).or_else(|fault| match read_as(last) {
        Ok(args) if !args.operands.is_empty() => args.build(),
        _ => Err(fault),
    })
}

/// Reads the flags of a line that is only spoken of, and so may lack its operands and its last value.
pub fn sketch(spec: &'static Spec, words: &[OsString]) -> Result<Args, Fault> {
    let (form, _) = select(spec, words)?;
    let lacks_value = words.last().is_some_and(|last| awaits_value(spec, &last.to_string_lossy()));
    let rest = words[form.subcommand.len()..].iter().cloned().chain(lacks_value.then(OsString::new));
    let mut args = Args::new(form);
    read(&mut args, &Vec::from_iter(rest), false).map(|()| args)
}

impl Args {
    /// Reads declared words such as `-n {}`, with `value` in place of `{}`.
    pub fn apply(&mut self, template: &[&str], value: &str) -> Result<(), Fault> {
        let words: Vec<OsString> = template.iter().map(|word| word.replace("{}", value).into()).collect();
        read(self, &words, false)
    }
}

/// The first and the last of the forms that a subcommand or a selecting switch picks.
fn select(spec: &'static Spec, words: &[OsString]) -> Result<(&'static Form, &'static Form), Fault> {
    if let [only] = spec.forms
        && only.subcommand.is_empty()
    {
        return Ok((only, only));
    }
    let fits = |form: &&Form| {
        let named =
            form.subcommand.len() <= words.len() && form.subcommand.iter().zip(words).all(|(a, b)| a == b);
        named && form.marked(Mark::Selects).is_none_or(|at| mentions(form, at, words))
    };
    let weight = |form: &&Form| form.subcommand.len() + usize::from(form.marked(Mark::Selects).is_some());
    let fitting = spec.forms.iter().filter(fits);
    fitting
        .clone()
        .rev()
        .max_by_key(weight)
        .zip(fitting.max_by_key(weight))
        .ok_or_else(|| uncurated(spec, words))
}

fn uncurated(spec: &Spec, words: &[OsString]) -> Fault {
    let mut names: Vec<String> = Vec::new();
    for form in spec.forms {
        let switch = form.marked(Mark::Selects).map(|at| form.fields[at].label());
        let name = form.subcommand.first().map(|word| format!("`{word}`")).or(switch);
        names.extend(name.filter(|name| !names.contains(name)));
    }
    let given = words.first().map(|word| format!(", not {}", quote(word))).unwrap_or_default();
    // A command's first note says where its subcommands end.
    let has_subcommands = spec.forms.iter().any(|form| !form.subcommand.is_empty());
    let why =
        spec.notes.first().filter(|_| has_subcommands).map(|note| format!(" {note}")).unwrap_or_default();
    Fault::Invalid(format!("`{}` is curated to {}{given}.{why}", spec.name, names.join(", ")))
}

fn mentions(form: &Form, at: usize, words: &[OsString]) -> bool {
    let is = |spelling: &str| form.flags.get(spelling) == Some(&at);
    let options = words.iter().take_while(|word| *word != "--").filter_map(|word| word.to_str());
    options.into_iter().any(|word| {
        let letters = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
        let valued =
            |flag: &String| form.flags.get(flag).is_some_and(|own| form.fields[*own].value.is_some());
        let mut cluster = letters.chars().map(|letter| format!("-{letter}")).take_while(|flag| !valued(flag));
        is(word) || cluster.any(|flag| is(&flag))
    })
}

fn read(args: &mut Args, words: &[OsString], typed: bool) -> Result<(), Fault> {
    let form = args.form;
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if text == "--" {
            args.before_dashes = Some(args.operands.len());
            args.operands.extend(words.by_ref().cloned());
        } else if let Some(&at) = form.flags.get(&text) {
            flag(args, at, None, &mut words)?;
        } else if !text.starts_with('-') || text == "-" || is_dashed_operand(args, word) {
            args.push_operand(word);
        } else if text.starts_with("--") {
            let name = text.split('=').next().unwrap_or_default();
            match form.flags.get(name) {
                Some(&at) => flag(args, at, Some(after(word, name.len() + 1)), &mut words)?,
                None => undeclared(args, &text, typed)?,
            }
        } else if let Some(at) = form.marked(Mark::Numeric).filter(|_| text[1..].parse::<u64>().is_ok()) {
            args.push(at, &text[1..]);
        } else if form.fields.iter().any(|field| field.place == Place::Term) {
            // Where flags are whole words after one dash, nothing clusters.
            undeclared(args, &text, typed)?;
        } else {
            cluster(args, word, &mut words, typed)?;
        }
    }
    Ok(())
}

/// Whether the word is a flag that takes the next one as its value.
pub fn awaits_value(spec: &Spec, word: &str) -> bool {
    let last_of_cluster = word.strip_prefix('-').filter(|letters| !letters.starts_with('-'));
    let last_of_cluster =
        last_of_cluster.and_then(|letters| letters.chars().next_back()).map(|it| format!("-{it}"));
    spec.forms.iter().any(|form| {
        let at = form.flags.get(word).or_else(|| form.flags.get(last_of_cluster.as_deref()?));
        at.is_some_and(|at| form.fields[*at].value.is_some() && !form.fields[*at].has(Mark::OptionalValue))
    })
}

fn after(word: &OsStr, bytes: usize) -> &OsStr {
    OsStr::from_bytes(word.as_bytes().get(bytes..).unwrap_or_default())
}

fn is_dashed_operand(args: &Args, word: &OsStr) -> bool {
    let value = args.form.marked(Mark::Dashed).and_then(|at| args.form.fields[at].value);
    args.operands.is_empty() && value.is_some_and(|value| (value.accepts)(word))
}

fn cluster(args: &mut Args, word: &OsStr, words: &mut Iter<OsString>, typed: bool) -> Result<(), Fault> {
    for (offset, letter) in word.to_string_lossy().char_indices().skip(1) {
        let spelling = format!("-{letter}");
        match args.form.flags.get(&spelling) {
            Some(&at) if args.form.fields[at].value.is_some() => {
                let joined = Some(after(word, offset + 1)).filter(|rest| !rest.is_empty());
                return flag(args, at, joined, words);
            }
            Some(&at) => args.push(at, ""),
            None => undeclared(args, &spelling, typed)?,
        }
    }
    Ok(())
}

fn flag(args: &mut Args, at: usize, joined: Option<&OsStr>, words: &mut Iter<OsString>) -> Result<(), Fault> {
    let field = &args.form.fields[at];
    let fault =
        |problem: String| Fault::Invalid(format!("{} of `{}` {problem}.", field.label(), args.form.title()));
    let value = match (field.value, joined) {
        (None, None) => OsStr::new(""),
        (None, Some(_)) => return Err(fault("takes no value".into())),
        (Some(_), Some(joined)) => joined,
        (Some(value), None) if field.has(Mark::OptionalValue) => {
            let fits = words.as_slice().first().is_some_and(|next| (value.accepts)(next));
            fits.then(|| words.next()).flatten().map_or(OsStr::new(""), |next| next)
        }
        (Some(value), None) => words.next().ok_or_else(|| fault(format!("needs {}", value.expects)))?,
    };
    args.push(at, value);
    Ok(())
}

fn undeclared(args: &mut Args, option: &str, typed: bool) -> Result<(), Fault> {
    let form = args.form;
    let name = option.split('=').next().unwrap_or(option);
    // Programs accept any unambiguous start of a long option, so a list must match those too.
    let among = |list: &[&str]| {
        list.iter().any(|own| *own == name || name.starts_with("--") && own.starts_with(name))
    };
    let passthrough = form.fields.iter().position(|field| {
        field.place == Place::Passthrough && !among(field.except) && (name != option || !among(field.valued))
    });
    let spellings = || form.fields.iter().flat_map(|field| field.spellings).copied();
    let near = spellings()
        .filter(|own| own.len() > 2 && name.len() > 2)
        .find(|own| own.starts_with(name) || strsim::damerau_levenshtein(own, name) <= 1 + name.len() / 8);
    if let Some(at) = passthrough.filter(|_| typed && near.is_none()) {
        args.push(at, option);
        return Ok(());
    }
    let offered: Vec<&str> =
        form.fields.iter().filter_map(|field| field.spellings.first().copied()).collect();
    let hint = match near {
        Some(near) => format!("Did you mean `{near}`?"),
        None if offered.is_empty() => "It takes no flags.".into(),
        None => format!("It takes {}.", offered.join(" ")),
    };
    Err(Fault::Invalid(format!("`{name}` is not a curated flag of `{}`. {hint}", form.title())))
}
