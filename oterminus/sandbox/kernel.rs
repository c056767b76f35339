//! What a kernel can enforce.

/// Why there can be no sandbox, for any command or for one.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux is asked"))]
pub enum Unsupported {
    #[error("this system has no Landlock")]
    NotLinux,
    #[error("Landlock is missing from this kernel, or is switched off")]
    NoLandlock,
    #[error("this kernel reports Landlock, but refuses its rules")]
    Refused,
    #[error("this kernel has no seccomp")]
    NoSeccomp,
    #[error("before Linux 5.19, Landlock would stop every move and hard link between folders")]
    NoReparenting,
    #[error("it needs a seccomp listener, and another program holds the only one, as under WSL")]
    NoListener,
}

/// The kernel would not take our rules.
#[derive(Debug, thiserror::Error)]
#[error("The sandbox cannot be set up, so nothing ran: {0}.")]
pub struct SetupError(#[from] pub Box<dyn std::error::Error + Send + Sync>);

/// The versions of Landlock that add something which we use, by their numbers.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has one"))]
pub enum Level {
    /// Linux 5.13. No entry can pass from one folder to another.
    Files = 1,
    /// Linux 5.19.
    Reparenting = 2,
    /// Linux 6.2. Before it, seccomp stops truncation.
    Truncation = 3,
    /// Linux 6.7. Before it, seccomp alone keeps a program off the network.
    Tcp = 4,
    /// Linux 6.12.
    Signals = 6,
}

impl Level {
    /// For `doctor`.
    pub fn stops(self) -> String {
        let (version, signals) = (self as u8, if self >= Self::Signals { ", signals" } else { "" });
        format!(
            "Landlock {version} and seccomp confine writes, modes, owners, times{signals} and internet sockets"
        )
    }

    /// What a later kernel would stop too, as sentences.
    pub fn leaves_open(self) -> impl Iterator<Item = &'static str> {
        let gaps = [
            (Self::Reparenting, "A move or a hard link between folders runs unconfined before Linux 5.19."),
            (Self::Signals, "A program can signal other processes before Linux 6.12."),
        ];
        gaps.into_iter().filter(move |(closed_by, _)| self < *closed_by).map(|(_, gap)| gap)
    }
}
