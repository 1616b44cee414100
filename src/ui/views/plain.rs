//! Markdown as one run of words, for a title or a row of a list.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

/// Leaves out the marks, but for the backticks around code.
pub fn words_of(markdown: &str) -> String {
    let mut words = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_WIKILINKS) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => words += &text,
            Event::Code(code) => words += &format!("`{code}`"),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::End(TagEnd::Heading(_)) => words += ": ",
            Event::End(_) | Event::SoftBreak | Event::HardBreak => words += " ",
            _ => {}
        }
    }
    words.trim_end_matches([' ', ':']).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_words_are_left() {
        let markdown = "# Money\nIn **cents**, as `i64`;\nsee [[tax]] and <b>.";
        assert_eq!(
            super::words_of(markdown),
            "Money: In cents, as `i64`; see tax and <b>."
        );
    }
}
