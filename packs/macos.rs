use super::*;

#[derive(Pack)]
#[pack(id = "macos", platforms(darwin), disabled_in(beginner))]
pub struct Macos;

/// Hand local files and folders to Finder or their default app.
#[derive(Capability)]
#[capability(id = "macos_desktop", label = "macOS desktop integration", pack = Macos)]
pub struct MacosDesktop;

/// Open a file or folder in its default app.
#[derive(Command)]
#[command(name = "open", capability = MacosDesktop, risk = safe, maturity = structured, starts_app)]
#[phrase("open {path:existing}, finder|app|application")]
#[phrase("reveal {path:existing}", reveal)]
#[words("finder default")]
#[example("open docs in Finder", "open docs")]
#[refuses("open https://example.com", "open mailto:someone", "open -a Terminal run.sh")]
#[note("macOS chooses the app. URLs are refused.")]
pub struct Open {
    /// Show it in Finder instead.
    #[flag("-R", "--reveal")]
    reveal: bool,
    /// The file or folder.
    #[operand(forbidden_prefixes = "mailto: tel: sms: facetime: file: x-apple")]
    path: ReadPath,
}
