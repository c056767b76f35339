//! Finds the JSON object in what a model says. A server that does not hold it to the schema lets it
//! think aloud, chat and fence its answer.

use serde_json::{Deserializer, Map, Value as Json};

use crate::text::{self, excerpt};

pub type Object = Map<String, Json>;

/// Where servers put what a model thinks.
const THOUGHT_FIELDS: [&str; 3] = ["reasoning_content", "reasoning", "thinking"];
const THOUGHT_TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

/// The reply holds no object, a broken one, or several. This has its start.
#[derive(Debug, thiserror::Error)]
#[error("It is not one JSON object: “{}”.", text::visible(.0))]
pub struct NoObject(String);

/// What a message answers. A server that waits in vain for the end of a thought files the whole
/// reply as one, and then the answer is the object that it ends in. Earlier ones are drafts.
pub fn text_of(message: &Json) -> Option<&str> {
    let content = message["content"].as_str();
    let thoughts = THOUGHT_FIELDS.iter().filter_map(|field| message[field].as_str());
    content.filter(|it| !it.trim().is_empty()).or_else(|| thoughts.filter_map(conclusion).next()).or(content)
}

/// The one object of a reply, outside its thoughts.
pub fn object(reply: &[u8]) -> Result<Object, NoObject> {
    let among_words = || match objects(after_thoughts(str::from_utf8(reply).ok()?)?).collect::<Vec<_>>()[..] {
        [Some((only, _))] => serde_json::from_str(only).ok(),
        _ => None,
    };
    let object = serde_json::from_slice(reply).ok().or_else(among_words);
    object.ok_or_else(|| NoObject(excerpt(&String::from_utf8_lossy(reply), 80)))
}

/// `None` if a thought never ends. A chat's template may have opened it, before the reply.
fn after_thoughts(reply: &str) -> Option<&str> {
    let rest = THOUGHT_TAGS.iter().find_map(|(_, end)| reply.split_once(end)).map_or(reply, |(_, rest)| rest);
    Some(rest).filter(|rest| !THOUGHT_TAGS.iter().any(|(start, _)| rest.trim_start().starts_with(start)))
}

fn conclusion(thoughts: &str) -> Option<&str> {
    let (last, rest) = objects(thoughts).last()??;
    rest.chars().all(|c| c.is_whitespace() || c == '`').then_some(last)
}

/// Each outermost object, with what follows it. One that is broken is `None`.
fn objects(mut text: &str) -> impl Iterator<Item = Option<(&str, &str)>> {
    std::iter::from_fn(move || {
        let has_key = |(at, _): &(usize, &str)| text[at + 1..].trim_start().starts_with('"');
        let start = &text[text.match_indices('{').find(has_key)?.0..];
        let mut values = Deserializer::from_str(start).into_iter::<Object>();
        let whole = values.next()?.ok().and_then(|_| start.split_at_checked(values.byte_offset()));
        text = whole.map_or(&start[1..], |(_, rest)| rest);
        Some(whole)
    })
}
