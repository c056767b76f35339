use super::*;

/// Set who may read, write or run files.
#[derive(Command)]
#[command(name = "chmod", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(sets_metadata)]
#[phrase(
    "chmod|set|change|make|mark|give|add|grant|allow|let|apply|put|assign|update|enable|lock|restrict|\
     tighten|loosen|reset|switch|fix|turn|removing|take|keep|ensure|make_sure|should|must|need|want, \
     {paths}, !let_me"
)]
#[phrase("write_protect, {paths}", mode = "a-w")]
#[phrase("^ {mode} on|to|for? {paths}")]
#[words(
    "permission mode bit flag file script access set change make add down octal able lock restrict program"
)]
#[example("make run.sh executable", "chmod +x run.sh")]
#[example("set notes.txt to 600", "chmod 600 notes.txt")]
#[refuses("chmod -R 777 ~", "chmod 999 notes.txt", "chmod --reference=notes.txt run.sh")]
pub struct Chmod {
    /// Change folders with all that they hold.
    #[flag("-R", "--recursive", recursive, dangerous)]
    recursive: bool,
    /// The mode, in octal or as changes such as `u+x`.
    #[operand(dashed, ask = "Which mode?")]
    mode: Mode,
    /// The files.
    #[operand(required, alias = "path", dangerous_targets = "system ~ ..", ask = "Which file?")]
    paths: Vec<ModePath>,
}

/// Give files another owner or group.
#[derive(Command)]
#[command(name = "chown", capability = FilesystemMutation, risk = dangerous, maturity = experimental_only)]
#[command(sets_metadata)]
#[example("chown nobody notes.txt")]
#[refuses("chown root /", "chown --from=root nobody notes.txt")]
pub struct Chown {
    /// Change folders with all that they hold.
    #[flag("-R", "--recursive", recursive, dangerous)]
    recursive: bool,
    /// The owner, as `user`, `user:group` or `:group`.
    #[operand]
    owner: Name,
    /// The files.
    #[operand(required, dangerous_targets = "system ~ ..")]
    paths: Vec<OwnerPath>,
}
