//! The pages of `docs/` that the site shows too, so that the text has one source.

use model::GameKind;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd, html};

use crate::boards::{Line, look, still};
use crate::reads::Chapter;

macro_rules! chapters {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../docs/", $name, ".md")))),*] };
}

const CHAPTERS: &[(&str, &str)] = chapters![
    "guide",
    "tutorial",
    "agents",
    "api",
    "improving",
    "duel-api",
    "rooms",
    "cups",
    "ladder",
    "playing",
    "operating",
    "deploying",
    "scaling",
    "agent-protocol",
    "programs",
    "sandbox",
    "match",
    "connect",
    "records",
    "review",
    "engine",
    "donations",
    "games/othello",
    "games/tictactoe",
    "games/trap-gomoku",
    "games/xgame",
    "games/tessella",
    "games/baseball"
];

/// `name` is the file's, without its folder and ending.
pub fn chapter(name: &str) -> Option<Chapter> {
    let text = CHAPTERS.iter().find(|chapter| chapter.0.rsplit('/').next() == Some(name))?.1;
    let (title, body) = text.strip_prefix("# ")?.split_once('\n')?;
    let mut page = String::new();
    html::push_html(
        &mut page,
        for_the_site(Parser::new_ext(body, Options::ENABLE_TABLES).collect()).into_iter(),
    );
    // What may scroll sideways must be within reach of the keyboard.
    let html =
        page.replace("<pre>", "<pre tabindex=\"0\">").replace("<table>", "<table tabindex=\"0\">");
    Some(Chapter { title: title.trim().into(), html })
}

fn for_the_site(events: Vec<Event>) -> Vec<Event> {
    let (mut page, mut rest) = (Vec::new(), &events[..]);
    let mut in_kept_link = true;
    while let [event, after @ ..] = rest {
        rest = after;
        let words = |end: fn(&TagEnd) -> bool| {
            let inside =
                after.iter().take_while(|event| !matches!(event, Event::End(tag) if end(tag)));
            inside
                .filter_map(|event| {
                    if let Event::Text(text) | Event::Code(text) = event {
                        Some(&**text)
                    } else {
                        None
                    }
                })
                .collect::<String>()
        };
        match event.clone() {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if let Some(board) = diagram(&info, &words(|end| *end == TagEnd::CodeBlock)) =>
            {
                page.push(Event::Html(board.into()));
                rest = &after[after
                    .iter()
                    .take_while(|event| matches!(event, Event::Text(_)))
                    .count()
                    + 1..];
            }
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                let id = Some(anchor(&words(|end| matches!(end, TagEnd::Heading(_)))).into());
                page.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let address = address(&dest_url);
                in_kept_link = address.is_some();
                page.extend(
                    address
                        .map(|dest_url| Event::Start(Tag::Link { link_type, dest_url, title, id })),
                );
            }
            Event::End(TagEnd::Link) if !in_kept_link => {}
            event => page.push(event),
        }
    }
    page
}

/// A block that is named after a game holds `moves:` and perhaps `options:`.
fn diagram(info: &str, block: &str) -> Option<String> {
    let field = |name| block.lines().find_map(|line| line.strip_prefix(name));
    let line = Line {
        moves: field("moves:")?.split_whitespace().map(str::to_owned).collect(),
        options: field("options:")
            .and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or_default(),
    };
    Some(format!("<figure>{}</figure>", still(look(info.parse().ok()?)?, &line)))
}

/// As code hosts make them, so that one link serves both.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

/// Where a link leads on the site. One to a file that only the repository has is dropped.
fn address(link: &str) -> Option<CowStr<'static>> {
    if link.starts_with("https://") || link.starts_with('#') {
        return Some(link.to_owned().into());
    }
    let (file, section) = link.split_once(".md")?;
    let name = file
        .rsplit('/')
        .next()
        .filter(|name| CHAPTERS.iter().any(|chapter| chapter.0.rsplit('/').next() == Some(name)))?;
    let has_page = name.parse::<GameKind>().ok().and_then(look).is_some();
    Some(format!("/{}/{name}{section}", if has_page { "rules" } else { "docs" }).into())
}
