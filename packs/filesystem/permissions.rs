use super::*;

/// Set who may read, write or run files.
#[derive(Command)]
#[command(name = "chmod", capability = FilesystemMutation, risk = write, maturity = structured, sets_metadata)]
#[phrase(
    "chmod|set|change|make|give|apply|put|assign|update|should|lock|restrict|tighten|loosen|reset|switch|fix|need|want, {mode}, {paths}"
)]
#[phrase(
    "make|mark|set|give|add|grant|allow|let|enable|chmod|should|need|want|turn, executable, {paths}, !give_me, !not executable, !owner, !group",
    mode = "+x"
)]
#[phrase("make|mark|set|give|add|grant|allow|let, executable, owner, {paths}, !not, !no", mode = "u+x")]
#[phrase("make|mark|set|give|add|grant|allow|let, executable, group, {paths}, !not, !no", mode = "g+x")]
#[phrase("make|let|allow|so|want|need .. run, {paths}, able|can|let|allow", mode = "+x")]
#[phrase("remove|strip|revoke|drop|take_away|take|clear|unset|turn_off executable, {paths}", mode = "a-x")]
#[phrase("make|mark|should, not|non|no_longer executable, {paths}", mode = "a-x")]
#[phrase("make|mark|set|should|turn|lock, readonly, {paths}, !owner", mode = "a-w")]
#[phrase("write_protect, {paths}", mode = "a-w")]
#[phrase("remove|strip|revoke|drop|take_away writable, {paths}, !other, !group, !world", mode = "a-w")]
#[phrase("remove|strip|revoke|drop|take_away, writable, other|world, {paths}, !group", mode = "o-w")]
#[phrase("remove|strip|revoke|drop|take_away, writable, group and? other|world, {paths}", mode = "go-w")]
#[phrase("remove|strip|revoke|drop|take_away, readable, other|world, {paths}, !group", mode = "o-r")]
#[phrase("make|mark|set|should|keep, private, {paths}", mode = "go-rwx")]
#[phrase(
    "make|set|lock|restrict|change|so|should|allow|let|ensure, only_me|only_i|me_only|only_owner|only_the_owner|owner_only|only_by_me|just_me|only_by_the_owner|only_by_its_owner|only_its_owner|only_for_me|only_for_owner|only_by_owner|nobody_else|no_one_else, {paths}, !executable, !readonly",
    mode = "go-rwx"
)]
#[phrase(
    "make|mark|give|add|grant|allow, writable, {paths}, !group, !other, !world, !everyone, !not, !readable",
    mode = "u+w"
)]
#[phrase("make|give|add|grant|allow, writable, group, {paths}, !not, !readable", mode = "g+w")]
#[phrase(
    "make|give|add|grant|allow|let, readable, everyone|world|other, {paths}, !not, !writable, !only, !let_me",
    mode = "a+r"
)]
#[phrase("^ {mode} on|to|for? {paths}")]
#[phrase("to|as permission|mode? {mode}, permission|mode, {paths}, !find, !which, !is")]
#[phrase(
    "make|set|lock|restrict, owner, inaccessible|no_access|nothing|no_permission|unreadable, other|everyone|group|nobody, {paths}, !executable, !readonly",
    mode = "go-rwx"
)]
#[phrase("{mode} it, {paths}")]
#[words(
    "permission mode bit flag file script access set change make add away off down user everyone octal able lock restrict so read_and_write readable_and_writable read_or_write read_write can_read readable_only readable_by accessible program other group owner_only readonly"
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
#[command(name = "chown", capability = FilesystemMutation, risk = dangerous, maturity = experimental_only, sets_metadata)]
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
