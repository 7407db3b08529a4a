//! A selector in Playwright's dialect: CSS with its own pseudo-classes, `text=`, `role=` and XPath.

use super::part::{MAX_PARTS, Part, Sought, TextMatch, is_pattern, unquoted};
use crate::protocol::Role;
use crate::text::template::Strictness;
use lazy_regex::{Captures, regex, regex_captures, regex_is_match};

const MAX_NESTING: usize = 3;

/// How an element stands to the one that the selector names before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Combinator {
    #[default]
    Inside,
    Child,
    Sibling,
    Unrelated,
}

/// All that is asked of one element.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    pub link: Combinator,
    pub tag: Option<String>,
    pub role: Option<Role>,
    pub parts: Vec<Part>,
    /// It is picked by its place among others.
    pub is_positional: bool,
    /// It only narrows down another element, as in `:has()`.
    pub is_filter: bool,
}

/// The elements of a locator, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub compounds: Vec<Compound>,
}

impl Chain {
    pub fn begin(&mut self, link: Combinator) {
        let follows_filter = self.compounds.last().is_some_and(|last| last.is_filter);
        let link = if follows_filter {
            Combinator::Unrelated
        } else {
            link
        };
        if self.compounds.len() < MAX_PARTS {
            self.compounds.push(Compound {
                link,
                ..Compound::default()
            });
        }
    }

    /// The element that the locator resolves to.
    pub fn target(&self) -> Option<&Compound> {
        self.compounds.iter().rfind(|compound| !compound.is_filter)
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Compound)) {
        if self.compounds.is_empty() {
            self.begin(Combinator::Inside);
        }
        if let Some(target) = self
            .compounds
            .iter_mut()
            .rfind(|compound| !compound.is_filter)
        {
            change(target);
        }
    }

    pub fn ask(&mut self, part: Option<Part>) {
        self.edit(|compound| compound.parts.extend(part));
    }

    pub fn narrow_by(&mut self, inner: Chain) {
        let room = MAX_PARTS.saturating_sub(self.compounds.len());
        let filters = inner.compounds.into_iter().map(|compound| Compound {
            is_filter: true,
            ..compound
        });
        self.compounds.extend(filters.take(room));
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let parts = self.compounds.iter().flat_map(|compound| &compound.parts);
        parts.take(MAX_PARTS)
    }

    pub fn add_selector(&mut self, selector: &str) {
        let piece = regex!(r#">>|(?:"(?:[^"\\]|\\.)*"|\B'[^']*'|[^>]|>[^>])+"#);
        let pieces = piece.find_iter(selector).map(|piece| piece.as_str().trim());
        for piece in pieces.filter(|piece| *piece != ">>").take(MAX_PARTS) {
            let piece = piece.strip_prefix("internal:").unwrap_or(piece);
            if regex_is_match!(r"^(xpath=|\(*\.{0,2}/|\.\.$)", piece) {
                self.add_xpath(piece.trim_start_matches("xpath="));
            } else if piece.starts_with(['"', '\'']) {
                self.add_css(&format!("text={piece}"), 0);
            } else {
                self.add_css(piece, 0);
            }
        }
    }

    fn add_css(&mut self, css: &str, nesting: usize) {
        let token = regex!(
            r#"(?x) css= | &
            | role=(?<role>\w+)
            | (?<engine>[\w-]+)=(?<body> "(?:[^"\\]|\\.)*"[is]? | '[^']*' | [^\[].* )
            | \[ \s* (?<name>[\w:.-]+) \s* (?: (?<operator>[*^$~|]?)= \s*
                (?<value> "(?:[^"\\]|\\.)*" | '[^']*' | /[^/]+/[a-z]* | [^\]\s]* )
                \s* (?<flag>[is])? \s* )? \]
            | ::? (?<pseudo>[\w-]+) (?: \( (?<argument>
                (?: "(?:[^"\\]|\\.)*" | '[^']*' | [^()] | \( (?:[^()]|\([^()]*\))* \) )* ) \) )?
            | (?<mark>[\#.]) (?<word> (?:[\w-]|\\.)+ )
            | (?<tag> [A-Za-z][\w-]* | \* )
            | (?<link> \s*[>+~,]\s* | \s+ )"#
        );
        let mut link = Some(Combinator::Inside);
        for found in token.captures_iter(css).take(8 * MAX_PARTS) {
            let group = |name| found.name(name).map(|group| group.as_str());
            if let Some(sign) = group("link") {
                link = Some(link_of(sign.trim()));
                continue;
            }
            let narrows = matches!(group("engine"), Some("nth" | "visible" | "has-text"));
            if let Some(link) = link.take().filter(|_| !narrows) {
                self.begin(link);
            }
            self.add_token(&found, nesting);
        }
    }

    fn add_token(&mut self, found: &Captures, nesting: usize) {
        let group = |name| found.name(name).map(|group| group.as_str());
        if let Some(role) = group("role") {
            self.edit(|compound| compound.role = Some(Role::named(role)));
        } else if let Some((engine, body)) = group("engine").zip(group("body")) {
            self.add_engine(engine, body.trim());
        } else if let Some(name) = group("name") {
            let is_loose = group("flag") == Some("i");
            let operator = group("operator").unwrap_or_default();
            self.add_attribute(name, operator, group("value"), is_loose);
        } else if let Some(pseudo) = group("pseudo") {
            self.add_pseudo(pseudo, group("argument").unwrap_or_default(), nesting);
        } else if let Some(word) = group("word") {
            let sought = match group("mark") {
                Some("#") => Sought::Attribute("id".into()),
                _ => Sought::Class,
            };
            self.ask(Part::new(&word.replace('\\', ""), sought, TextMatch::Whole));
        } else if let Some(tag) = group("tag") {
            self.add_tag(tag);
        }
    }

    fn add_tag(&mut self, tag: &str) {
        if tag.contains('-') {
            self.ask(Part::new(tag, Sought::Tag, TextMatch::Whole));
        } else if tag != "*" {
            self.edit(|compound| compound.tag = Some(tag.to_lowercase()));
        }
    }

    fn add_text(&mut self, literal: &str, strictness: Strictness) {
        let part = Part::of_literal(literal.trim(), Sought::Text, TextMatch::Words(strictness));
        self.ask(part);
    }

    fn add_engine(&mut self, engine: &str, body: &str) {
        let (literal, flag) = match regex_captures!(r#"^(".*")([is])$"#, body) {
            Some((_, literal, flag)) => (literal, flag),
            None => (body, ""),
        };
        let is_exact = literal.starts_with(['"', '\'']) && flag != "i";
        match engine {
            "nth" => self.edit(|compound| compound.is_positional = true),
            "visible" | "control" | "describe" => {}
            "text" | "label" | "has-text" | "placeholder" if is_exact => {
                self.add_text(literal, Strictness::EXACT);
                // Clients differ on whether these match whole, so both are tried.
                self.add_text(literal, Strictness::LOOSE);
            }
            "text" | "label" | "has-text" | "placeholder" => {
                self.add_text(literal, Strictness::LOOSE)
            }
            _ => self.add_attribute(engine, "", Some(literal), false),
        }
    }

    fn add_attribute(&mut self, name: &str, operator: &str, value: Option<&str>, is_loose: bool) {
        let name = name.to_lowercase();
        let Some(value) = value else {
            return self.ask(Part::new(&name, Sought::AttributeName, TextMatch::Whole));
        };
        let role = self.target().and_then(|target| target.role.clone());
        let text_match = match operator {
            "^" | "|" => TextMatch::Start,
            "$" => TextMatch::End,
            "*" => TextMatch::Within,
            _ => TextMatch::Whole,
        };
        match name.as_str() {
            "role" => self.edit(|compound| compound.role = Some(Role::named(&unquoted(value)))),
            "name" if role.is_some() => {
                let exact = (!is_loose && !is_pattern(value)).then_some(Strictness::EXACT);
                for strictness in exact.into_iter().chain([Strictness::LOOSE]) {
                    let part = Part::of_literal(value, Sought::Text, TextMatch::Words(strictness));
                    let role = role.clone();
                    self.ask(part.map(|part| Part { role, ..part }));
                }
            }
            "aria-label" | "title" | "placeholder" | "alt" => match text_match {
                TextMatch::Whole if !is_loose => self.add_text(value, Strictness::EXACT),
                _ => self.add_text(value, Strictness::LOOSE),
            },
            "class" => {
                for class in unquoted(value).split_whitespace() {
                    self.ask(Part::new(class, Sought::Class, text_match.clone()));
                }
            }
            _ => self.ask(Part::of_literal(value, Sought::Attribute(name), text_match)),
        }
    }

    fn add_pseudo(&mut self, pseudo: &str, argument: &str, nesting: usize) {
        match pseudo {
            "has-text" | "text" | "contains" => self.add_text(argument, Strictness::LOOSE),
            "text-is" => self.add_text(argument, Strictness::EXACT),
            "text-matches" => {
                let source = argument.split("\", ").next().unwrap_or_default();
                let literal = format!("/{}/i", source.trim_matches(['"', '\'']));
                self.ask(Part::of_pattern(&literal, Sought::Text));
            }
            "has" | "is" | "where" | "nth-match" if nesting < MAX_NESTING => {
                let mut inner = Chain::default();
                inner.add_css(argument, nesting + 1);
                if let Some(first) = inner.compounds.first_mut().filter(|_| pseudo != "has") {
                    first.link = Combinator::Unrelated;
                }
                self.narrow_by(inner);
            }
            _ if regex_is_match!(r"^(nth|first|last)-", pseudo) => {
                self.edit(|compound| compound.is_positional = true)
            }
            _ => {}
        }
    }

    /// Steps by tag, with conditions on attributes and text. Other axes lead to unrelated elements.
    fn add_xpath(&mut self, path: &str) {
        let step = regex!(
            r#"(?x) (?<slashes>/*) (?<axis>[\w-]+::)? (?<tag>[\w-]+|\*|\.\.)
            (?<conditions> (?: \[ (?: "[^"]*" | '[^']*' | [^\]] )* \] )* )"#
        );
        let condition = regex!(
            r#"(?x) (?: (?<function>contains|starts-with) \( [^@,]*? )?
            (?: @(?<name>[\w-]+) | text\(\) | normalize-space\(\.?\) | \. ) \)? \s* [=,] \s*
            (?<value> "[^"]*" | '[^']*' )"#
        );
        for step in step.captures_iter(path).take(MAX_PARTS) {
            self.begin(match &step["slashes"] {
                _ if step.name("axis").is_some() || &step["tag"] == ".." => Combinator::Unrelated,
                "/" => Combinator::Child,
                _ => Combinator::Inside,
            });
            if &step["tag"] != ".." {
                self.add_tag(&step["tag"]);
            }
            if regex_is_match!(r"\[(\d+|last\(\))\]", &step["conditions"]) {
                self.edit(|compound| compound.is_positional = true);
            }
            for found in condition.captures_iter(&step["conditions"]).take(MAX_PARTS) {
                let operator = match found.name("function").map(|name| name.as_str()) {
                    Some("contains") => "*",
                    Some(_) => "^",
                    None => "",
                };
                let value = &found["value"];
                match found.name("name") {
                    Some(name) => self.add_attribute(name.as_str(), operator, Some(value), false),
                    None if operator.is_empty() => self.add_text(value, Strictness::EXACT),
                    None => self.add_text(value, Strictness::LOOSE),
                }
            }
        }
    }
}

fn link_of(sign: &str) -> Combinator {
    match sign {
        ">" => Combinator::Child,
        "+" | "~" => Combinator::Sibling,
        "," => Combinator::Unrelated,
        _ => Combinator::Inside,
    }
}
