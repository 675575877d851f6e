//! The different values of a sort field of numbers or dates, in ascending order. The first has place 1 in the field's sort
//! column. They are the plain bytes of an entry under [`super::keys::VALUES`]: a byte for the kind, and then an `f64` each.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// The time in UTC, as the number whose decimal digits are `YYYYMMDDhhmmss`. So the engine needs no calendar.
    Date,
}

pub fn write(kind: Kind, values: impl Iterator<Item = f64>) -> Vec<u8> {
    [kind as u8].into_iter().chain(values.flat_map(f64::to_le_bytes)).collect()
}

pub fn read(plain: &[u8]) -> (Kind, &[[u8; 8]]) {
    let (&kind, values) = plain.split_first().unwrap_or((&0, &[]));
    (if kind == Kind::Date as u8 { Kind::Date } else { Kind::Number }, values.as_chunks().0)
}
