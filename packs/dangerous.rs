use super::*;

#[derive(Pack)]
#[pack(id = "dangerous", disabled_in(beginner, safe, developer, power))]
pub struct Dangerous;

/// Commands that destroy data or raise privileges.
#[derive(Capability)]
#[capability(id = "destructive_operations", label = "Destructive operations", pack = Dangerous)]
pub struct DestructiveOperations;

/// Remove files or folders.
#[derive(Command)]
#[command(name = "rm", capability = DestructiveOperations, risk = dangerous, maturity = experimental_only)]
#[example("rm notes.txt")]
#[example("rm -r src")]
#[refuses("rm -rf /", "rm -rf ~", "rm -r .", "rm -r ..", "rm --no-preserve-root notes.txt")]
pub struct Rm {
    /// Remove folders with all that they hold.
    #[flag("-r", "-R", "--recursive", recursive, dangerous)]
    recursive: bool,
    /// Say nothing about what is missing.
    #[flag("-f", "--force", ignores_missing, dangerous)]
    force: bool,
    /// Name each file as it is removed.
    #[flag("-v", "--verbose")]
    verbose: bool,
    /// What to remove.
    #[operand(required, dangerous_targets = "system ~ . ..")]
    paths: Vec<RemovePath>,
}

/// Run a command as another user.
#[derive(Command)]
#[command(name = "sudo", capability = DestructiveOperations, risk = dangerous, maturity = blocked)]
#[refuses("sudo ls")]
#[note("`sudo` never runs, under any policy.")]
pub struct Sudo;
