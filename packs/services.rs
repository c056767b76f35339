use super::*;

#[derive(Pack)]
#[pack(id = "services", platforms(linux), extends = ProcessPack)]
pub struct ServicesPack;

/// See the state of systemd's services, and read its journal.
#[derive(Capability)]
#[capability(id = "service_inspection", label = "Service inspection", pack = ServicesPack)]
pub struct ServiceInspection;

word! {
    pub struct UnitName(Text, "a unit's name, such as `nginx` or `getty@tty1.service`", |text| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || r"-_.:@\".contains(c))
    })
}

choice! {
    pub enum UnitType { Service = "service", Timer = "timer", Socket = "socket", Mount = "mount" }
}

choice! {
    pub enum UnitState { Running = "running", Failed = "failed", Active = "active", Inactive = "inactive" }
}

/// Show the state of services.
#[derive(Command)]
#[command(name = "systemctl", capability = ServiceInspection, risk = safe, maturity = structured)]
#[command(hardening = "--no-pager --no-ask-password")]
#[refuses("systemctl restart nginx", "systemctl stop nginx", "systemctl status -H example.com nginx")]
#[note("It only reads. Starting, stopping and enabling a service are left to systemctl itself.")]
pub enum Systemctl {
    /// Show a service's state, and its last lines in the journal.
    #[form(subcommand = "status")]
    #[phrase("status|state|health of|for service|unit? {units:program} service|unit|daemon?, !repo|branch")]
    #[phrase("{units:program} service|unit|daemon? status, !repo|branch")]
    #[phrase("how|why .. {units:program} service|unit|daemon")]
    #[words("service systemd unit fail doing down")]
    #[example("status of the nginx service", "systemctl status nginx")]
    #[says("Show the state of [{units}|the system][{full?}]")]
    Status {
        /// Your own services, not the system's.
        #[flag("--user")]
        #[cue("user service|unit")]
        user: bool,
        /// Do not cut long lines.
        #[flag("--full", "-l")]
        full: bool,
        /// This many lines of the journal.
        #[flag("--lines", "-n")]
        lines: Option<Count>,
        /// The services.
        #[operand(required, ask = "Which service?")]
        units: Vec<UnitName>,
    },
    /// Say whether a service is active.
    #[form(subcommand = "is-active")]
    #[example("systemctl is-active nginx")]
    #[says("Say whether {units} is active")]
    IsActive {
        /// Your own services, not the system's.
        #[flag("--user")]
        user: bool,
        /// The services.
        #[operand(required)]
        units: Vec<UnitName>,
    },
    /// Say whether a service starts at boot.
    #[form(subcommand = "is-enabled")]
    #[phrase("is {units:program} service|unit? enabled")]
    #[phrase("does|will {units:program} service? start at|on boot|startup")]
    #[words("service systemd boot startup start")]
    #[example("is the nginx service enabled", "systemctl is-enabled nginx")]
    #[says("Say whether {units} starts at boot")]
    IsEnabled {
        /// Your own services, not the system's.
        #[flag("--user")]
        user: bool,
        /// The services.
        #[operand(required, ask = "Which service?")]
        units: Vec<UnitName>,
    },
    /// List the units.
    #[form(subcommand = "list-units", rows = "--no-legend")]
    #[phrase("services, running, !listen|port", kind = "service", state = "running")]
    #[phrase("services, !running|failed|listen|port", kind = "service")]
    #[words("service systemd machine loaded")]
    #[example("which services are running", "systemctl list-units --type=service --state=running")]
    ListUnits {
        /// Your own units, not the system's.
        #[flag("--user")]
        user: bool,
        /// Those that are inactive too.
        #[flag("--all", "-a")]
        all: bool,
        /// Only those that have failed.
        #[flag("--failed")]
        failed: bool,
        /// Print no heading and no total.
        #[flag("--no-legend")]
        no_legend: bool,
        /// Only those of this type.
        #[flag("--type", "-t")]
        kind: Option<UnitType>,
        /// Only those in this state.
        #[flag("--state")]
        state: Option<UnitState>,
    },
    /// List the units that have failed.
    #[form(rows = "--no-legend")]
    #[phrase("service|unit|daemon, failed|failing|broken|crashed")]
    #[words("service systemd unit machine start boot state")]
    #[example("which services have failed", "systemctl --failed")]
    Failed {
        /// Only those that have failed.
        #[flag("--failed", selects)]
        failed: bool,
        /// Your own units, not the system's.
        #[flag("--user")]
        user: bool,
        /// Print no heading and no total.
        #[flag("--no-legend")]
        no_legend: bool,
    },
}

choice! {
    pub enum Priority {
        Emergency = "emerg" | "0",
        Alert = "alert" | "1",
        Critical = "crit" | "2",
        Error = "err" | "3",
        Warning = "warning" | "4",
        Notice = "notice" | "5",
        Info = "info" | "6",
        Debug = "debug" | "7",
    }
}

choice! {
    pub enum JournalLayout {
        Short = "short", Iso = "short-iso", Message = "cat", Verbose = "verbose", Json = "json",
    }
}

word! {
    pub struct BootOffset(Text, "a boot such as `0` or `-1`", |text| {
        text.is_empty() || text.parse::<i16>().is_ok()
    })
}

/// Read systemd's journal.
#[derive(Command)]
#[command(name = "journalctl", capability = ServiceInspection, risk = safe, maturity = structured)]
#[command(hardening = "--no-pager", custom)]
#[phrase("log|journal|error|warning|message .. of|for|from|in {units:program} service|unit|daemon")]
#[phrase("log|journal|error|warning|message .. of|for|from service|unit {units:program}")]
#[phrase("{units:program} service|unit|daemon log|journal|error|warning")]
#[phrase("journal entry|log|error|warning|message? of|for|from {units:program}")]
#[phrase("{units:program} journal|log|error|warning, journal|journalctl")]
#[phrase("systemd_journal|system_journal|system_log|systemd_log|journalctl|journald")]
#[phrase("journal, error|warning|critical|boot, !my")]
#[phrase("logs|messages|errors, boot|reboot, !file")]
#[phrase("kernel log|message|error|warning", kernel)]
#[words("journal journalctl systemd system log entry message line logged level priority worse recent")]
#[example(
    "errors from the nginx service in the last 2 hours",
    "journalctl -u nginx -p err '--since=120 minutes ago'"
)]
#[example("journalctl -b -n 20")]
#[refuses("journalctl --vacuum-time=1s", "journalctl --rotate", "journalctl --flush")]
#[says(
    "Read [{kernel?}the kernel's messages|the journal][ of {units}][ since {since}][ until {until}]\
     [, priority {priority} and worse][, matching {pattern}][, the last {lines} entries]\
     [{follow?}, and go on as entries come]"
)]
pub struct Journalctl {
    /// Your own journal, not the system's.
    #[flag("--user")]
    user: bool,
    /// Only the kernel's messages.
    #[flag("-k", "--dmesg")]
    kernel: bool,
    /// Explain the messages that systemd knows.
    #[flag("-x", "--catalog")]
    explain: bool,
    /// Only the end, which is 1000 lines unless `-n` is given.
    #[flag("-e", "--pager-end")]
    end: bool,
    /// Newest first.
    #[flag("-r", "--reverse")]
    #[cue("newest first")]
    reverse: bool,
    /// Go on printing as entries come.
    #[flag("-f", "--follow", endless)]
    #[cue("follow|watch|live")]
    follow: bool,
    /// Only this unit's.
    #[flag("-u", "--unit")]
    units: Vec<UnitName>,
    /// Only this priority, and worse.
    #[flag("-p", "--priority")]
    #[cue("warning and|or error", "warning")]
    #[cue("error and|or warning", "warning")]
    #[cue("critical error?", "crit")]
    #[cue("error", "err")]
    #[cue("warning", "warning")]
    priority: Option<Priority>,
    /// Only this boot, or with `-1` the one before.
    #[flag("-b", "--boot", optional_value)]
    #[cue("since last? boot|reboot", "0")]
    #[cue("this_boot|current_boot", "0")]
    #[cue("previous|last boot", "-1")]
    boot: Option<BootOffset>,
    /// Only from this time on.
    #[flag("--since", "-S")]
    #[cue("since|within|last|past last|past? {:since}")]
    #[cue("today", "today")]
    #[cue("this_week", "7 days ago")]
    since: Option<Text>,
    /// Only up to this time.
    #[flag("--until", "-U")]
    until: Option<Text>,
    /// Only the last so many entries.
    #[flag("-n", "--lines")]
    #[cue("last|newest {}")]
    lines: Option<Count>,
    /// Only messages that match this regular expression.
    #[flag("--grep", "-g")]
    #[cue("mention|containing|matching {:quoted}")]
    pattern: Option<Text>,
    /// The layout.
    #[flag("-o", "--output")]
    layout: Option<JournalLayout>,
    /// Read this journal file, not the machine's.
    #[flag("--file")]
    #[cue("{:.journal}")]
    file: Option<ReadPath>,
    /// Read the journal files in this folder.
    #[flag("--directory", "-D")]
    folder: Option<ReadPath>,
}

impl Rules for Journalctl {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        match &self.file {
            // It would expand the pattern itself, past the check of allowed roots.
            Some(ReadPath(file)) if file.to_string_lossy().contains(['*', '?', '[', '{']) => {
                Err("`--file` takes one file, not a pattern. `--directory` reads all that a folder holds."
                    .into())
            }
            _ => Ok(()),
        }
    }
}
