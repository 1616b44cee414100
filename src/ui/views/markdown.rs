//! Stored text as HTML. It stays text: no raw HTML, no image, and links only to the web, to mail
//! and to other entries.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::parts::entry_address;
use crate::model::Id;

const SAFE_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub fn render(text: &str) -> Markup {
    with_links(text, |name| name.trim().parse().ok())
}

/// `resolve` returns the entry that a `[[name]]` stands for.
pub fn with_links(text: &str, resolve: impl Fn(&str) -> Option<Id>) -> Markup {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_WIKILINKS;
    // What closes each link or image that is open.
    let mut closers = Vec::new();
    let events = Parser::new_ext(text, options).map(|event| match event {
        Event::Start(Tag::Link {
            link_type,
            dest_url,
            ..
        }) => {
            let address = match link_type {
                LinkType::WikiLink { .. } => resolve(&dest_url).map(entry_address),
                LinkType::Email => Some(format!("mailto:{dest_url}")),
                _ => safe_address(&dest_url),
            };
            open_link(address, &dest_url, &mut closers)
        }
        Event::Start(Tag::Image { dest_url, .. }) => {
            closers.push("</span>");
            markup(format!(
                "<span class=\"image\" title=\"{}\">",
                escaped(&dest_url)
            ))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => markup(closers.pop().unwrap_or_default()),
        other => as_text(other),
    });
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    html! { div.prose dir="auto" { (PreEscaped(rendered)) } }
}

fn safe_address(target: &str) -> Option<String> {
    let lowercase = target.to_ascii_lowercase();
    let is_safe = SAFE_SCHEMES
        .iter()
        .any(|scheme| lowercase.starts_with(scheme));
    is_safe.then(|| target.into())
}

/// A link that leads nowhere safe keeps its words.
fn open_link(address: Option<String>, target: &str, closers: &mut Vec<&str>) -> Event<'static> {
    let Some(address) = address else {
        closers.push("</span>");
        return markup(format!(
            "<span class=\"unlinked\" title=\"{}\">",
            escaped(target)
        ));
    };
    closers.push("</a>");
    markup(format!(
        "<a href=\"{}\" rel=\"noreferrer\">",
        escaped(&address)
    ))
}

fn as_text(event: Event) -> Event {
    match event {
        Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
        // A language's name would become a class.
        Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
        // An entry's headings are no part of the page's outline.
        Event::Start(Tag::Heading { level, .. }) => markup(format!("<p class=\"title {level}\">")),
        Event::End(TagEnd::Heading(_)) => markup("</p>"),
        // Alignment would need a style attribute, which the page's policy forbids.
        Event::Start(Tag::Table(_)) => Event::Start(Tag::Table(Vec::new())),
        Event::TaskListMarker(is_done) => Event::Text(if is_done { "☑ " } else { "☐ " }.into()),
        other => other,
    }
}

fn markup(html: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(html.into().into())
}

fn escaped(text: &str) -> String {
    html! { (text) }.into_string()
}

#[cfg(test)]
mod tests {
    use super::render;

    #[test]
    fn markup_in_a_text_stays_text() {
        for text in [
            "<script>alert(1)</script>",
            "a <img src=x onerror=alert(1)> b",
            "[a](javascript:alert(1)) [b](JaVaScRiPt&#58;x) [c](data:text/html,x) <javascript:x>",
            "[a](//example.com) [b](do/forget) [[javascript:x]] [c](\"><script>)",
            "![a](https://example.com/a.png) ![[b.png]]",
            "| a |\n|:-:|\n| b |\n\n- [x] done\n\n```\"><script>\nc\n```",
        ] {
            let html = render(text).into_string();
            for unwanted in ["<script", "<img", "<a ", "<input", "style="] {
                assert!(!html.contains(unwanted), "{html}");
            }
        }
    }

    #[test]
    fn the_web_and_entries_are_linked() {
        let html = render("**a** [b](https://example.com/?x=\"1\") [[12]]").into_string();
        assert!(html.contains("<strong>a</strong>"), "{html}");
        assert!(
            html.contains("href=\"https://example.com/?x=&quot;1&quot;\""),
            "{html}"
        );
        assert!(html.contains("href=\"entry?id=12\""), "{html}");
    }
}
