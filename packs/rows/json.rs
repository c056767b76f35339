use super::*;
use crate::builtin::{Call, Flow, Obstacle, Query};
use crate::rows::Document;

/// Print a JSON file for reading, or one value of it.
#[derive(Command)]
#[command(name = "json", capability = TableInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = text)]
#[phrase(
    "pretty|prettify|prettyprint|pretty-print|beautify|indent|formatted|nicely|readably, \
     {path:.json|.geojson}"
)]
#[phrase("{path:.json|.geojson}, human_readable|for_reading")]
#[words("print show json pretty formatted nicely indent")]
#[example("pretty print package.json", "json package.json")]
#[example("json package.json --key scripts.test")]
#[note("Numbers and the order of keys stay as they are written. A string is printed without its quotes.")]
#[says("Print [the value at {key} in ]{path}")]
pub struct ShowJson {
    /// The file.
    #[operand(ask = "Which JSON file?")]
    path: ReadPath,
    /// Give only the value at this path, such as `database.port` or `users.0.name`.
    #[flag("--key")]
    key: Option<Text>,
}

impl Query for ShowJson {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let document = Document::read(&input(&self.path.0, call.site)?, None).map_err(Obstacle::own)?;
        let key = self.key.as_ref().map(|key| key.0.clone()).unwrap_or_default();
        Ok(Flow::report(move |out, _| Document::write(document.get(&key).map_err(Obstacle::own)?, out)))
    }
}
