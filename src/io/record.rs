//! The fields of one record, in one buffer.

use std::ops::Index;

#[derive(Default)]
pub(super) struct Fields {
    text: String,
    starts: Vec<usize>,
}

impl Fields {
    pub fn clear(&mut self) {
        self.text.clear();
        self.starts.clear();
    }

    /// Starts another field.
    pub fn open(&mut self) {
        self.starts.push(self.text.len());
    }

    /// Adds text to the last field.
    pub fn append(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let end = self
            .starts
            .get(index + 1)
            .map_or(self.text.len(), |&next| next);
        Some(&self.text[*self.starts.get(index)?..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn trimmed(&self) -> Self {
        let mut trimmed = Self::default();
        for field in self.iter() {
            trimmed.open();
            trimmed.append(field.trim());
        }
        trimmed
    }
}

impl Index<usize> for Fields {
    type Output = str;

    fn index(&self, index: usize) -> &str {
        self.get(index).expect("the record has this field")
    }
}
