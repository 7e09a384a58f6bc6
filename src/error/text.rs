//! Users' text, as it is shown in messages and tables.

/// Names that a note lists before it only counts the rest.
const MAX_LISTED: usize = 12;

/// `text` without the control characters that would break a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The names with commas between, if there are any.
pub(crate) fn listing(names: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    Some(list(names.map(|it| printable(it.as_ref())), MAX_LISTED)).filter(|it| !it.is_empty())
}

fn list(mut names: impl Iterator<Item = String>, most: usize) -> String {
    let listed = names.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// As much of `text` as a message can show.
#[cfg(feature = "io")]
pub(crate) fn excerpt(text: &str) -> String {
    /// Characters of a file's text that a message shows: enough to recognise it.
    const MAX_SHOWN_CHARS: usize = 60;
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The names in quotes, as many as an error can show.
#[cfg(feature = "io")]
pub(crate) fn quoted_listing(names: &[String]) -> String {
    /// A user who mistyped a name wants to see those on offer.
    const MAX_OFFERED: usize = 50;
    list(
        names.iter().map(|name| format!("{:?}", excerpt(name))),
        MAX_OFFERED,
    )
}
