//! How grave a line of a log is.

/// Ordered from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Trace,
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Fatal,
}

/// The numbers are those of the JSON loggers pino and bunyan.
const NAMES: [(Level, &[&str]); 8] = [
    (Level::Trace, &["trace", "trc", "verbose", "10"]),
    (Level::Debug, &["debug", "dbg", "20"]),
    (Level::Info, &["info", "inf", "information", "30"]),
    (Level::Notice, &["notice"]),
    (Level::Warning, &["warning", "warn", "wrn", "40"]),
    (Level::Error, &["error", "err", "severe", "50"]),
    (Level::Critical, &["critical", "crit", "alert"]),
    (Level::Fatal, &["fatal", "ftl", "panic", "emerg", "emergency", "60"]),
];

impl Level {
    pub fn of(word: &[u8]) -> Option<Self> {
        let is_meant = |name: &&str| word.eq_ignore_ascii_case(name.as_bytes());
        NAMES.iter().find(|(_, names)| names.iter().any(is_meant)).map(|(level, _)| *level)
    }

    /// From the number that starts a line of syslog, as in `<34>`.
    pub fn of_priority(priority: u8) -> Self {
        match priority % 8 {
            0 => Self::Fatal,
            1 | 2 => Self::Critical,
            3 => Self::Error,
            4 => Self::Warning,
            5 => Self::Notice,
            6 => Self::Info,
            _ => Self::Debug,
        }
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
    }
}
