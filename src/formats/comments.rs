//! How the formats spell a pattern's name, author and comments.

use crate::board::Notes;

/// How a format starts the lines for the name, the author and a comment.
pub type Tags = [&'static str; 3];

/// The tags of RLE and macrocell files.
pub const LETTER_TAGS: Tags = ["#N ", "#O ", "#C "];

impl Notes {
    /// Takes in a line that starts with `#`.
    pub(super) fn add_tagged(&mut self, line: &str) {
        let tagged = |tag: &str| line.strip_prefix(tag).map(str::trim);
        match (tagged("#N "), tagged("#O ")) {
            (Some(name), _) if self.name.is_empty() => self.name = name.into(),
            (_, Some(author)) if self.author.is_empty() => self.author = author.into(),
            (Some(more), _) | (_, Some(more)) => self.add_comment(more),
            _ if ["#N", "#O"].contains(&line) => {}
            _ => {
                let comment = line[1..].strip_prefix(['C', 'c', 'D']).unwrap_or(&line[1..]);
                self.add_comment(comment);
            }
        }
    }

    /// Takes in a comment that may start with `Name:` or `Author:`.
    pub(super) fn add_labelled(&mut self, comment: &str) {
        let labelled = |label: &str| comment.trim_start().strip_prefix(label).map(str::trim);
        match (labelled("Name:"), labelled("Author:")) {
            (Some(name), _) if self.name.is_empty() => self.name = name.into(),
            (_, Some(author)) if self.author.is_empty() => self.author = author.into(),
            _ => self.add_comment(comment),
        }
    }

    /// One space is the gap after the tag. Any more are indentation, and stay.
    fn add_comment(&mut self, comment: &str) {
        self.comments += comment.strip_prefix(' ').unwrap_or(comment);
        self.comments.push('\n');
    }

    /// The lines of a file, without their ends.
    pub(super) fn lines(&self, [name, author, comment]: Tags) -> impl Iterator<Item = String> {
        let fields = [(name, &*self.name), (author, &*self.author)];
        let fields = fields.into_iter().filter(|(_, text)| !text.is_empty());
        fields.chain(self.comments.lines().map(move |text| (comment, text))).map(|(tag, text)| {
            let gap = if text.starts_with(' ') && !tag.ends_with(' ') { " " } else { "" };
            format!("{tag}{gap}{text}").trim_end().into()
        })
    }
}
