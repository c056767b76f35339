use super::*;

choice! {
    pub enum EntryType {
        File = "f" | "file", Folder = "d" | "directory", Link = "l" | "symlink", Pipe = "p", Socket = "s",
    }
}

fn is_bound(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    (1..=18).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit())
}

word! {
    pub struct Bound(Text, "a number such as `7`, `-7` (fewer) or `+7` (more)", is_bound)
}

word! {
    pub struct SizeBound(Text, "a size such as `+10M` or `-500c`", |text| {
        is_bound(text.strip_suffix(['c', 'k', 'M', 'G']).unwrap_or(text))
    })
}

word! {
    pub struct ModeTest(Text, "a mode such as `644`, `-u+x` or `/222`", |text| {
        Mode::parse(text.strip_prefix(['-', '/']).unwrap_or(text).as_ref()).is_some()
    })
}

/// Each field that `-printf` may use, and its counterpart in macOS's `stat -f`.
const FIELDS: [(&str, &str); 10] = [
    ("%p", "%N"),
    ("%s", "%z"),
    ("%T@", "%m"),
    ("%T+", "%Sm"),
    ("%m", "%Lp"),
    ("%M", "%Sp"),
    ("%u", "%Su"),
    ("%g", "%Sg"),
    ("\\t", "%t"),
    ("\\n", ""),
];

word! {
    pub struct FindFormat(Text, "a format made of %p %s %T@ %T+ %m %M %u %g \\t and \\n", |text| {
        let rest = FIELDS.iter().fold(text.to_string(), |rest, (field, _)| rest.replace(field, " "));
        !rest.contains(['%', '\\'])
    })
}

/// Find files and folders by name, type, size, age or mode.
#[derive(Command)]
#[command(name = "find", capability = FilesystemInspection, risk = safe, maturity = structured, custom)]
#[role(Select, MaxDepth = "-maxdepth {}", MinDepth = "-mindepth {}")]
#[role(IsFile = "-type f", IsFolder = "-type d", IsLink = "-type l", IsBrokenLink = "-xtype l")]
#[role(Named = "-name {}", NamedAnyCase = "-iname {}", PathMatches = "-path {}", SizeInBytes = "-size {}")]
#[role(ModifiedMinutes = "-mmin {}", ModifiedDays = "-mtime {}", AccessedMinutes = "-amin {}")]
#[role(ModifiedSince = "-newermt {}", NewerThan = "-newer {}", IsEmpty = "-empty", Permissions = "-perm {}")]
#[role(OwnedBy = "-user {}", InGroup = "-group {}", Not = "!", Or = "-o", Open = "(", Close = ")")]
#[role(PrintSize = r"-printf %s\t%p\n", PrintTime = r"-printf %T+\t%p\n", PrintDetails = "-ls")]
#[shorthand("entry_type", "-type {}")]
#[shorthand("name", "-name {}")]
#[shorthand("modified_within_days", "-mtime -{}", number)]
#[shorthand("size_greater_than_bytes", "-size +{}c", number)]
#[example("files in src that are newer than notes.txt", "find src -type f -newer notes.txt")]
#[example("find src -type f -size +10485760c")]
#[example("find . '(' -name '*.md' -o -name '*.txt' ')' '!' -empty")]
#[refuses(
    "find . -delete",
    "find . -exec id ;",
    "find . -fprint out",
    "find . -printf %Z",
    "find . -name a -o"
)]
#[note("`find` only prints: it never runs a program, deletes, or writes a file.")]
#[says("Search {paths}[ to a depth of {max_depth}]")]
pub struct Find {
    /// Follow symbolic links.
    #[flag("-L", follows_links)]
    follow: bool,
    /// Where to look.
    #[operand(default = ".", alias = "path")]
    paths: Vec<ReadPath>,
    /// Skip this many levels first.
    #[flag("-mindepth")]
    min_depth: Option<Number<0, 100>>,
    /// Go down at most this many levels.
    #[flag("-maxdepth")]
    max_depth: Option<Number<0, 100>>,
    /// Tests, joined by "and" unless an operator says otherwise.
    #[term("-name", "The name matches this pattern.", value = Text)]
    #[term("-iname", "The name matches this pattern, in any case.", value = Text)]
    #[term("-path", "The whole path matches this pattern.", value = Text)]
    #[term("-ipath", "The whole path matches this pattern, in any case.", value = Text)]
    #[term("-type", "It is a file (f), a folder (d) or a link (l).", value = EntryType)]
    #[term("-xtype", "A link's target is of this type; l means a broken link.",
        value = EntryType, platforms(linux))]
    #[term("-size", "Its size is above (+) or below (-) this; c is bytes.", value = SizeBound)]
    #[term("-mtime", "It was changed fewer (-) or more (+) than this many days ago.", value = Bound)]
    #[term("-mmin", "It was changed fewer (-) or more (+) than this many minutes ago.", value = Bound)]
    #[term("-atime", "It was read fewer (-) or more (+) than this many days ago.", value = Bound)]
    #[term("-amin", "It was read fewer (-) or more (+) than this many minutes ago.", value = Bound)]
    #[term("-newer", "It was changed after this file was.", value = ReadPath)]
    #[term("-newermt", "It was changed after this date.", value = Name)]
    #[term("-empty", "It is empty.")]
    #[term("-perm", "Its mode is this, or has all (-) or any (/) of these bits.", value = ModeTest)]
    #[term("-executable", "You may run it.", platforms(linux))]
    #[term("-user", "This user owns it.", value = Identifier)]
    #[term("-group", "This group owns it.", value = Identifier)]
    #[term("-prune", "Do not look inside it.")]
    #[term("-print", "Print its path.")]
    #[term("-ls", "Print its mode, owner, size and time.")]
    #[term("-printf", "Print these fields.", value = FindFormat)]
    #[term("!", "-not", "Not the next test.")]
    #[term("-o", "-or", "Or.")]
    #[term("-a", "-and", "And.")]
    #[term("(", "Start a group.")]
    #[term(")", "End a group.")]
    expression: Expression,
}

impl Rules for Find {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        let (mut depth, mut wants_test, mut sound) = (0, true, true);
        for term in self.expression.terms() {
            sound &= !(wants_test && ["-o", "-a", ")"].contains(&term));
            depth += i32::from(term == "(") - i32::from(term == ")");
            sound &= depth >= 0;
            wants_test = ["-o", "-a", "(", "!"].contains(&term);
        }
        if sound && depth == 0 && (!wants_test || self.expression.terms().next().is_none()) {
            return Ok(());
        }
        Err("This `find` expression is incomplete: each operator needs its tests, and each `(` its `)`."
            .into())
    }

    /// macOS has no `-printf`, so `stat` prints the same fields. It spells "any of" `+`, not `/`.
    fn adapt(&self, site: &Site, argv: Vec<OsString>) -> Result<Vec<OsString>, String> {
        if site.platform != Platform::Darwin {
            return Ok(argv);
        }
        let mut adapted: Vec<OsString> = Vec::new();
        for word in argv {
            let text = word.to_string_lossy();
            if adapted.pop_if(|last| last == "-printf").is_some() {
                let format = FIELDS.iter().fold(text.to_string(), |format, (gnu, bsd)| {
                    format.replace(gnu, &bsd.replace('%', "\0"))
                });
                let format = format.replace('\0', "%");
                adapted
                    .extend(["-exec", "stat", "-t", "%F+%T", "-f", &format, "{}", "+"].map(OsString::from));
            } else if adapted.last().is_some_and(|last| last == "-perm") {
                adapted.push(text.replace('/', "+").into());
            } else {
                adapted.push(word);
            }
        }
        Ok(adapted)
    }
}
