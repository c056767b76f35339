use super::*;

/// Show who is logged in.
#[derive(Command)]
#[command(name = "who", capability = SystemInspection, risk = safe, maturity = structured)]
#[form(rows = "")]
#[phrase(
    "who|users|anyone|anybody|someone|people|sessions, logged|signed in|on|into|onto, !i|me, !as, !last"
)]
#[phrase("who|anyone|anybody else? on machine")]
#[words("user else machine session active")]
#[example("who is logged in", "who")]
pub struct Who {
    /// Show when the machine was started.
    #[flag("-b", "--boot")]
    boot: bool,
    /// Start with a line of headings.
    #[flag("-H", "--heading")]
    heading: bool,
    /// Show how long each has been idle.
    #[flag("-u", "--users")]
    idle: bool,
}

choice! {
    /// The others hold secrets, or ask the network.
    pub enum AccountList { Users = "passwd", Groups = "group" }
}

/// List the users or the groups.
#[derive(Command)]
#[command(name = "getent", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(platforms(linux))]
#[form(rows = "")]
#[phrase("who|members|users .. in|of|belong_to group {name:program}", list = "group")]
#[phrase("who|members|users .. in|of|belong_to {name:program} group", list = "group")]
#[phrase(
    "users|user_accounts|accounts, machine|exist|list|count|all, !logged|signed|process|group|file",
    list = "passwd"
)]
#[phrase("groups, machine|exist|list|count|all, !i|my|me|user|file", list = "group")]
#[words("machine user account local defined member")]
#[example("list all the users on this machine", "getent passwd")]
#[refuses("getent shadow", "getent hosts example.com")]
pub struct Getent {
    /// `passwd` for the users, or `group`.
    #[operand]
    list: AccountList,
    /// Only this one.
    #[operand]
    name: Option<Identifier>,
}

/// Print the names of a user's groups.
#[derive(Command)]
#[command(name = "groups", capability = SystemInspection, risk = safe, maturity = structured)]
#[example("groups")]
pub struct Groups {
    /// Another user.
    #[operand]
    user: Option<Identifier>,
}

/// Show your scheduled jobs.
#[derive(Command)]
#[command(name = "crontab", capability = SystemInspection, risk = safe, maturity = structured, privileged)]
#[phrase(
    "crontab|cronjob|cron_job|cron_entry|cron_table|scheduled_job|scheduled_task, !create|set|delete|edit",
    list
)]
#[phrase("what|anything|list|show .. in|my cron", list)]
#[words("scheduled set_up user job entry content configured")]
#[example("show my cron jobs", "crontab -l")]
#[refuses("crontab -r", "crontab -e", "crontab notes.txt")]
pub struct Crontab {
    /// List them.
    #[flag("-l", required)]
    list: bool,
}
