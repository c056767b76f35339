//! Joins the packs, for the build script: a derive sees only one declaration at a time.
//!
//! A faulty declaration is left out rather than reported. rustc reports it, with its place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use crate::errors::Errors;
use crate::model::{Capability, Command, Pack};
use crate::pattern::{self, Pattern};
use crate::{check, derives, keys, read, tables};

#[derive(Default)]
pub struct Registry {
    /// Each module's name and file.
    modules: Vec<(String, String)>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) capabilities: Vec<Capability>,
    /// By name, each with its module.
    pub(crate) commands: BTreeMap<String, (String, Command)>,
    grammar: Vec<Pattern>,
    /// Words that the grammar's code asks for by name, as in `"first|last"`.
    named: BTreeSet<String>,
    faulty: bool,
}

impl Registry {
    pub fn add_pack_file(&mut self, module: &str, path: &Path, source: &str) {
        self.modules.push((module.into(), path.display().to_string()));
        let Ok(file) = syn::parse_file(source) else { return self.faulty = true };
        for item in file.items {
            let input: syn::DeriveInput = match item {
                syn::Item::Struct(item) => item.into(),
                syn::Item::Enum(item) => item.into(),
                _ => continue,
            };
            let mut errors = Errors::default();
            if derives(&input, "Pack") {
                self.packs.push(read::pack(&input, &mut errors));
            } else if derives(&input, "Capability") {
                self.capabilities.push(read::capability(&input, &mut errors));
            } else if derives(&input, "Command") {
                let command = read::command(&input, &mut errors);
                check::command(&command, &mut errors);
                if errors.is_empty() {
                    let twin = self.commands.insert(command.name.value(), (module.into(), command));
                    self.faulty |= twin.is_some();
                }
            }
            self.faulty |= !errors.is_empty();
        }
        self.capabilities.sort_by_key(|capability| capability.id.value());
    }

    /// Notes the words of each `pattern!("…")`, so that none is taken for a typing mistake.
    pub fn add_grammar_file(&mut self, source: &str) {
        self.scan(source.parse().unwrap_or_default(), false);
    }

    /// With `is_asked`, these are the arguments of a question about a word.
    fn scan(&mut self, tokens: TokenStream, is_asked: bool) {
        let mut name = String::new();
        for token in tokens {
            match token {
                TokenTree::Group(group) => match syn::parse2(group.stream()) {
                    Ok(pattern::Alternatives(texts)) if name == "pattern" => {
                        self.grammar
                            .extend(texts.iter().map(|text| pattern::parse(text, &mut Errors::default())));
                    }
                    _ => self.scan(
                        group.stream(),
                        ["is", "follows", "comes_after", "meaning", "said"].contains(&name.as_str()),
                    ),
                },
                TokenTree::Ident(ident) => name = ident.to_string(),
                TokenTree::Literal(literal) => {
                    let text = syn::parse2::<syn::LitStr>(literal.into_token_stream()).map(|it| it.value());
                    let is_choice = |text: &String| {
                        (is_asked || text.contains('|'))
                            && text.bytes().all(|b| b.is_ascii_lowercase() || b"|_".contains(&b))
                    };
                    let words =
                        text.iter().filter(|text| is_choice(text)).flat_map(|text| text.split(['|', '_']));
                    self.named.extend(words.filter(|word| word.len() > 1).map(String::from));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    /// Whether every declaration was read, so that the pages are whole.
    pub fn is_clean(&self) -> bool {
        let placed = |(_, command): &(String, Command)| self.home(command).is_some();
        !self.faulty && self.commands.values().all(placed)
    }

    pub(crate) fn home(&self, command: &Command) -> Option<(&Capability, &Pack)> {
        let name = command.capability.as_ref()?;
        let capability = self.capabilities.iter().find(|each| each.ident == *name)?;
        let pack = self.packs.iter().find(|pack| Some(&pack.ident) == capability.pack.as_ref())?;
        Some((capability, pack))
    }

    /// The module lines and the tables that span packs.
    pub fn tables(&self) -> String {
        let modules = self.modules.iter().map(|(name, path)| {
            let name = format_ident!("{name}");
            quote!(#[path = #path] mod #name; #[allow(unused_imports)] use #name::*;)
        });
        let spec = |(module, command): &(String, Command)| {
            let (module, ident) = (format_ident!("{module}"), &command.ident);
            quote!(<#module::#ident as HasSpec>::SPEC)
        };
        let specs = self.commands.values().map(spec);
        let names = self.commands.iter().map(|(name, entry)| (name.clone(), spec(entry).to_string()));
        let names: TokenStream = tables::phf_map(names).parse().unwrap_or_default();
        let packs = self.packs.iter().map(|pack| &pack.ident);
        let capabilities = self.capabilities.iter().map(|capability| &capability.ident);
        let roles = self.commands.values().flat_map(|entry| {
            entry.1.forms.iter().enumerate().flat_map(move |(at, form)| {
                form.roles.iter().map(move |(role, words)| {
                    let (spec, words) = (spec(entry), keys::split(&words.value()));
                    quote!(Role::#role => Some((&#spec.forms[#at], &[#(#words),*])),)
                })
            })
        });
        quote! {
            #(#modules)*
            static NAMES: phf::Map<&'static str, &'static Spec> = #names;
            pub static COMMANDS: &[&Spec] = &[#(#specs),*];
            pub static PACKS: &[&Pack] = &[#(<#packs as IsPack>::PACK),*];
            pub static CAPABILITIES: &[&Capability] =
                &[#(<#capabilities as IsCapability>::CAPABILITY),*];
            /// The form that plays a role in English, and the words that make it do so.
            #[allow(unreachable_patterns)]
            pub fn role(role: Role) -> Option<(&'static Form, &'static [&'static str])> {
                match role { #(#roles)* _ => None }
            }
        }
        .to_string()
    }

    /// One table of every word that the planner knows: the packs', the grammar's and those of
    /// `lexicon`. A line there is a meaning, a colon, and the words that have it.
    pub fn vocabulary(&self, lexicon: &str) -> String {
        let mut words: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        let forms = || self.commands.values().flat_map(|(_, command)| &command.forms);
        let phrases = forms().flat_map(|form| &form.phrases).map(|phrase| &phrase.pattern);
        let cues = forms().flat_map(|form| &form.fields).flat_map(|field| &field.cues);
        let patterns = phrases.chain(cues.map(|(cue, _)| cue)).chain(&self.grammar);
        let tolerated = forms().flat_map(|form| &form.words).map(String::as_str);
        let names = self.commands.keys().map(String::as_str);
        for word in patterns.flat_map(Pattern::words).chain(tolerated).chain(names) {
            words.entry(word).or_default();
        }
        let lines = lexicon.lines().filter(|line| !line.starts_with('#'));
        let lines = lines.filter_map(|line| line.split_once(':'));
        let meanings: BTreeSet<&str> = lines.clone().flat_map(|(meaning, _)| meaning.split('_')).collect();
        for word in self.named.iter().filter(|word| !meanings.contains(word.as_str())) {
            words.entry(word).or_default();
        }
        for (meaning, members) in lines {
            for word in members.split_whitespace() {
                words.entry(word).or_default().insert(meaning.trim());
            }
        }
        tables::phf_map(words.into_iter().map(|(word, meanings)| {
            let meanings = meanings.iter().map(ToTokens::to_token_stream);
            (word.to_string(), quote!(&[#(#meanings),*]).to_string())
        }))
    }
}
