//! Where you are, and what is there.

use super::*;

/// Change the current folder.
#[derive(Command)]
#[command(name = "cd", capability = FilesystemInspection, risk = safe, maturity = direct_only)]
#[command(changes_folder)]
#[phrase(
    "go|cd|switch|navigate|enter|jump|hop|step|take_me|bring_me|get_into|get_me_into|head|chdir {path:folder}"
)]
#[phrase(
    "go|cd|switch|navigate|enter|jump|hop|step|nip|pop|take_me|bring_me|head|change|move|drop_me|put_me \
     over|back|down? to|into|in|inside {path:folder}, !it|them|this|these|those|that|both|all|everything"
)]
#[phrase(
    "go|cd|switch|navigate|jump|take_me|change|move over|back? to|into {path:path}, !file, \
     !it|them|this|these|those|that|both|all|everything"
)]
#[phrase("change|switch|set working? folder|here to|into {path:folder}")]
#[phrase("^ go|cd|move|navigate|climb|jump|take_me|step? back? up|upward, !^ backup", path = "..")]
#[phrase("go|cd|move|navigate|take_me|step back|out one|a? level|folder", path = "..")]
#[phrase("^ one level|folder up|back|above|higher", path = "..")]
#[phrase("go|cd|take_me|switch|return, previous|last_folder|where_i_was|where_we_were", path = "-")]
#[phrase("^ go|cd back $", path = "-")]
#[words("folder level one back go again before parent")]
#[example("switch to src", "cd src")]
#[example("up one level", "cd ..")]
#[refuses("cd src docs")]
#[note("`cd` changes the REPL's folder. A one-shot run cannot move the shell that started it.")]
pub struct Cd {
    /// The folder; `-` for the previous one, or nothing for home.
    #[operand]
    path: Option<EnterPath>,
}

/// Print the current folder.
#[derive(Command)]
#[command(name = "pwd", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase("where_am_i|where_are_we|where_i_am|where_we_are|pwd|cwd")]
#[phrase("current|working|present folder, !this, !in, !of, !list")]
#[phrase("path|location|name of? here")]
#[phrase("which|what folder .. i|we|this")]
#[phrase("current|my location|path $, !my_path")]
#[phrase("current|present working folder, !in, !of, !list, !content")]
#[words(
    "here folder path full absolute working location name filesystem file system stand sit located lost \
     terminal"
)]
#[example("where am i", "pwd")]
#[refuses("pwd src")]
pub struct Pwd {
    /// Resolve symbolic links.
    #[flag("-P")]
    physical: bool,
}

choice! {
    pub enum ListOrder {
        Time = "time", Size = "size", Extension = "extension", Version = "version", Unsorted = "none",
    }
}

/// List a folder's entries.
#[derive(Command)]
#[command(name = "ls", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(colour = "--color=auto", unset = "TIME_STYLE QUOTING_STYLE LS_BLOCK_SIZE")]
#[role(List, ListLong = "-lh", ListHidden = "-A", ListBySize = "-S", ListByTime = "-t", ListReversed = "-r")]
#[phrase(
    "permission|owner|executable|writable|is_readable|who_can|readable_by, {paths:existing}, \
     !what_in|anything|everything, !make, !set, !change, !give, !to, !file, !folder, !should, !want, !need, \
     !^ opener? edit|modify|write, !permission in",
    long,
    directory
)]
#[words("file group read write execute access mode set bit who")]
#[example("list the files in src", "ls src")]
#[example("ls -ltrh")]
#[refuses("ls -RL", "ls --dereference src", "ls --deref src", "ls -I src", "ls https://example.com")]
#[note("Other well-formed options that a person types pass through, unless they follow links.")]
#[says(
    "List [{paths}|this folder][{recursive?} and its subfolders][{long?} in detail]\
     [{all?}, with hidden entries|{almost_all?}, with hidden entries][{by_time?}{reverse?}, oldest first|\
     {by_time?}, newest first|{by_size?}{reverse?}, smallest first|{by_size?}, largest first]\
     [{human_readable?}][{one_column?}]"
)]
pub struct Ls {
    /// Show modes, owners, sizes and times.
    #[flag("-l")]
    long: bool,
    /// Include hidden entries.
    #[flag("-a", "--all")]
    all: bool,
    /// Include hidden entries, but not `.` and `..`.
    #[flag("-A", "--almost-all")]
    almost_all: bool,
    /// Show sizes in K, M and G.
    #[flag("-h", "--human-readable")]
    human_readable: bool,
    /// Newest first.
    #[flag("-t")]
    by_time: bool,
    /// Largest first.
    #[flag("-S")]
    by_size: bool,
    /// Reverse the order.
    #[flag("-r", "--reverse")]
    reverse: bool,
    /// List subfolders too.
    #[flag("-R", "--recursive", recursive)]
    recursive: bool,
    /// List a folder itself, not its entries.
    #[flag("-d", "--directory")]
    directory: bool,
    /// One entry a line.
    #[flag("-1")]
    one_column: bool,
    /// Mark folders with `/` and programs with `*`.
    #[flag("-F", "--classify")]
    classify: bool,
    /// Order by this.
    #[flag("--sort", platforms(linux))]
    sort: Option<ListOrder>,
    /// Passed on as typed.
    #[passthrough(
        except = "-L -H -I -T -w -D --dereference-command-line-symlink-to-dir",
        valued = "--hide --ignore --width --tabsize --format --time-style --block-size \
                  --quoting-style --indicator-style"
    )]
    other: Vec<Passthrough>,
    /// What to list.
    #[operand(implied, alias = "path")]
    paths: Vec<ReadPath>,
}

/// Draw a folder as a tree.
#[derive(Command)]
#[command(name = "tree", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[phrase(
    "tree|hierarchy|structure|layout|organized|organised|laid_out, !under, !count, !working_tree, !find, \
     !file"
)]
#[phrase("as|in tree")]
#[phrase("tree view|diagram|format|form|of")]
#[words(
    "folder file project repo draw view diagram format form tree structure hierarchy content overview whole \
     visual picture map under how"
)]
#[example("show the folder structure of src", "tree src")]
#[example("tree -L 2")]
#[refuses("tree -o out.txt", "tree -l")]
#[says(
    "Draw [{directories_only?}the folders of ][{path}|this folder] as a tree[ to a depth of {max_depth}]\
     [{show_hidden?}, with hidden entries]"
)]
pub struct Tree {
    /// Include hidden entries.
    #[flag("-a")]
    #[cue("including|with? hidden")]
    show_hidden: bool,
    /// Show folders only.
    #[flag("-d")]
    #[cue("only|just folder")]
    #[cue("folder only")]
    #[cue("without|no file")]
    directories_only: bool,
    /// Go down this many levels.
    #[flag("-L")]
    #[cue("up_to|at_most|max|limited_to|first|top? {} level deep|down?")]
    #[cue("max? depth of? {}")]
    max_depth: Option<Number<1, 20>>,
    /// The folder.
    #[operand(implied)]
    #[cue("{:folder}")]
    path: Option<ReadPath>,
}

/// Measure the space that files and folders take.
#[derive(Command)]
#[command(name = "du", capability = FilesystemInspection, risk = safe, maturity = structured)]
#[command(unset = "DU_BLOCK_SIZE")]
#[role(MeasureTotal = "-shc")]
#[phrase(
    "size|how_much_data, {paths:existing}, !free, !byte, !files, !with size, !sizes, !filesystem, !each, \
     !folder",
    summarize,
    human_readable
)]
#[phrase(
    "space|disk|how_much|megabyte, use|need, {paths:existing}, !free, !each, !folder, !filesystem, !memory",
    summarize,
    human_readable
)]
#[phrase(
    "how_many|how_much megabyte|gigabyte|kilobyte|kb|gb, {paths:existing}, !free, !memory",
    summarize,
    human_readable
)]
#[phrase(
    "size|space, project|repo|everything, !free, !file, !each, !biggest, !filesystem",
    summarize,
    human_readable
)]
#[words(
    "size space disk use total whole how_much human readable summary summarize content everything combined \
     folder each format under much unit come come_to add_up altogether place file wise"
)]
#[example("how big is src", "du -sh src")]
#[example("du -h -d 1")]
#[refuses("du --files0-from=names")]
#[says(
    "Measure the space that [{paths}|this folder] takes[{summarize?} in all][ to a depth of {max_depth}]\
     [{all?}, file by file][{human_readable?}]"
)]
pub struct Du {
    /// One total for each argument.
    #[flag("-s", "--summarize")]
    summarize: bool,
    /// Include files, not only folders.
    #[flag("-a", "--all")]
    all: bool,
    /// Show sizes in K, M and G.
    #[flag("-h", "--human-readable")]
    human_readable: bool,
    /// Count in kibibytes.
    #[flag("-k")]
    kibibytes: bool,
    /// Add a grand total.
    #[flag("-c", "--total")]
    #[cue("together|combined")]
    total: bool,
    /// Stay on one file system.
    #[flag("-x", "--one-file-system")]
    one_file_system: bool,
    /// Report this many levels.
    #[flag("-d", "--max-depth")]
    #[cue("{} level deep|down?")]
    #[cue("top_level|immediate", "1")]
    max_depth: Option<Number<0, 100>>,
    /// What to measure.
    #[operand(implied, alias = "path")]
    #[cue("{:folder}")]
    paths: Vec<ReadPath>,
}
