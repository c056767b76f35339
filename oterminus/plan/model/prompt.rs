//! What a model is told. It never sees the schema, so this says the same in words.

use super::client::Message;
use super::entry::entry;
use super::menu::Menu;
use crate::registry::Trait;
use crate::text::excerpt;

const RULES: &str = r#"You turn a request into terminal commands, chosen from the list below. Reply with JSON only.
Give only the options that the request asks for. Copy names and paths from the request exactly; "." is the current folder.
Only if one command cannot do it, pipe its output through commands marked [filter], without their files: add "then":[{"command":...,"options":{...}}] after "run".
To change many files, run the command marked [selects] and put one marked [takes files], without its paths, in "then". To delete is to put in the trash.
Only if the request asks for several things in turn, add the later ones as "thereafter":[{"run":...,"then":[...]}].
There is no shell. If no listed command does what is asked, or the request is to install or edit something, reply {"run":null}."#;

pub fn system(menu: &Menu) -> String {
    let system = format!("The system is {}. Options marked * are required.", menu.platform.as_str());
    let mut lines = vec![RULES.into(), system];
    lines.extend(menu.forms.iter().map(|form| entry(form, menu.platform)));
    // What varies with the request comes last, so that a server can reuse the rest.
    lines.push(String::new());
    lines.push(match menu.forms.iter().any(|form| form.has(Trait::Network)) {
        true => {
            "Only commands marked [network] contact another host. They only check: nothing is downloaded \
                 or uploaded. Use one only for a host that the request names."
                .into()
        }
        false => {
            "None of these commands contacts another host, and nothing may be downloaded or uploaded.".into()
        }
    });
    lines.join("\n")
}

pub fn repair(reply: &str, fault: &str) -> [Message; 2] {
    let fault = excerpt(fault, 600);
    let again = format!(r#"{fault} Reply with corrected JSON only, or with {{"run":null}}."#);
    [Message::assistant(excerpt(reply, 600)), Message::user(again)]
}
