//! A JSON object whose values stay as they were written.

use indexmap::IndexMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub const MAX_FIELDS: usize = 10_000;

pub type Fields<'a> = IndexMap<String, &'a RawValue>;

/// Reads a JSON object as far as one field past `MAX_FIELDS`, since a field takes ten times its
/// text in memory.
struct Bounded;

impl<'a> Visitor<'a> for Bounded {
    type Value = Fields<'a>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Fields<'a>, Map::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .take(MAX_FIELDS + 1)
            .collect()
    }
}

pub fn fields_of(json: &[u8]) -> serde_json::Result<Fields<'_>> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let fields = reader.deserialize_map(Bounded)?;
    reader.end().map(|()| fields)
}
