//! Value types that several packs share.

use std::net::IpAddr;

use super::value::{choice, word};
use super::{ModeChange, Number};
use crate::builtin::Clash;

pub type Count = Number<0, 1_000_000_000>;
pub type Pid = Number<1, 99_999_999>;

word! {
    /// Any text. As an operand it must be paired with a flag, since it may start with a dash.
    pub struct Text(Text, "text", |text| !text.contains('\0'))
}

word! {
    /// Text that cannot be taken for an option.
    pub struct Name(Text, "a name that does not start with `-`", |text| {
        !text.is_empty() && !text.starts_with('-') && !text.contains('\0')
    })
}

word! {
    /// A program, a manual page or a user: one word, and never a path.
    pub struct Identifier(Text, "a plain name of letters, digits and `._+-:`", |text| {
        text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && text.chars().all(|c| c.is_alphanumeric() || "._+-:".contains(c))
    })
}

word! {
    /// A machine to reach. It cannot be taken for an option or a URL.
    pub struct Host(Host, "one host name or IP address", |text| {
        let label = |label: &str| {
            (1..=63).contains(&label.len())
                && !label.starts_with('-')
                && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        text.parse::<IpAddr>().is_ok()
            || text.len() <= 253 && text.strip_suffix('.').unwrap_or(text).split('.').all(label)
    })
}

word! {
    /// A web address whose host every program reads alike.
    pub struct HttpUrl(Url, "one http:// or https:// URL with no credentials in it", |text| {
        // Programs disagree about where a host ends, so these are never part of one.
        let authority = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
        let authority = authority.and_then(|rest| rest.split(['/', '?', '#']).next());
        authority.is_some_and(|host| !host.is_empty() && !host.contains(['@', '\\', '*']))
            && !text.contains(|c: char| c.is_whitespace() || "{}".contains(c))
            && url::Url::parse(text).is_ok()
    })
}

word! {
    /// Permissions, octal or symbolic, that `ModeChange` can work out ahead of the run.
    pub struct Mode(Mode, "a mode such as `644`, `+x` or `u=rw,go-w`", |text| ModeChange::parse(text).is_some())
}

choice! {
    impl Clash { Skip = "skip", Number = "number", Overwrite = "overwrite" }
}
