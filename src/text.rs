//! Users' text, as it is shown in messages and tables.

/// Names that a note lists before it only counts the rest.
const MAX_LISTED: usize = 12;

/// `text` without the control characters that would break a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The names with commas between, if there are any.
pub(crate) fn listing(mut names: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    let listed: Vec<String> = names
        .by_ref()
        .take(MAX_LISTED)
        .map(|it| printable(it.as_ref()))
        .collect();
    (!listed.is_empty()).then(|| match names.count() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    })
}
