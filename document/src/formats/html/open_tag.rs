//! Counts the attributes of a tag that has not ended yet. The tokenizer tells nothing of it until then.

#[derive(Default)]
pub struct OpenTag {
    state: State,
    pub attributes: usize,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Start,
    Comment,
    Between,
    Name,
    AfterName,
    BeforeValue,
    Value,
    Quoted(u8),
}

impl OpenTag {
    /// Takes the next bytes since the last token.
    pub fn read(&mut self, bytes: &[u8]) {
        use State::*;
        if matches!(self.state, Quoted(quote) if !bytes.contains(&quote)) {
            return;
        }
        for &byte in bytes {
            self.state = match (self.state, if byte.is_ascii_whitespace() { b' ' } else { byte }) {
                (Start, b'!' | b'?') | (Comment, _) => Comment,
                (Start, b'<') => Start,
                (Quoted(quote), _) if byte != quote => Quoted(quote),
                (BeforeValue, b'"' | b'\'') => Quoted(byte),
                (BeforeValue, b' ') | (Name | AfterName, b'=') => BeforeValue,
                (Name | AfterName, b' ') => AfterName,
                (Quoted(_), _) | (_, b' ') => Between,
                (BeforeValue | Value, _) => Value,
                (_, b'/') => Between,
                (Start | Name, _) => Name,
                (Between | AfterName, _) => {
                    self.attributes += 1;
                    Name
                }
            };
        }
    }
}
