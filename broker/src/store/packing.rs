//! A step's page and menu, compressed. Most of a page is what the last step saw, so that serves as
//! the dictionary.

use decision_broker_proto::v1::TraceStep;
use prost::Message;
use std::collections::HashMap;
use std::io::{self, Read};
use zstd::{bulk::Compressor, stream::read::Decoder, zstd_safe::CParameter};

const LEVEL: i32 = 3;
const MAX_UNPACKED_BYTES: u64 = 16 << 20;
/// What an open attempt may hold for the sake of its next step.
const MAX_DICTIONARY_BYTES: usize = 128 << 10;

pub struct PackedStep {
    /// The step without what is packed.
    pub outline: TraceStep,
    pub packed: Vec<u8>,
    /// The number of the step whose page and menu are the dictionary.
    pub packed_on: Option<u32>,
}

/// Packs the steps of one stream.
#[derive(Default)]
pub struct Packer {
    last: Option<(u32, Vec<u8>)>,
}

fn compress(bulk: &[u8], dictionary: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = Compressor::new(LEVEL)?;
    // So that a dictionary which has since been replaced gives no page, and never a wrong one.
    compressor.set_parameter(CParameter::ChecksumFlag(true))?;
    compressor.compress_with_prefix(bulk, dictionary)
}

fn decompress(packed: &[u8], dictionary: &[u8]) -> io::Result<Vec<u8>> {
    let decoder = Decoder::with_ref_prefix(packed, dictionary)?;
    let mut bulk = Vec::new();
    decoder.take(MAX_UNPACKED_BYTES).read_to_end(&mut bulk)?;
    Ok(bulk)
}

impl Packer {
    pub fn pack(&mut self, mut outline: TraceStep) -> PackedStep {
        if outline.page.is_empty() {
            return PackedStep::plain(outline);
        }
        let bulk = TraceStep {
            page: std::mem::take(&mut outline.page),
            menu: std::mem::take(&mut outline.menu),
            ..TraceStep::default()
        };
        let bytes = bulk.encode_to_vec();
        let (packed_on, dictionary) = self.last.take().unzip();
        let Ok(packed) = compress(&bytes, &dictionary.unwrap_or_default()) else {
            return PackedStep::plain(joined(outline, bulk));
        };
        self.last = (bytes.len() <= MAX_DICTIONARY_BYTES).then_some((outline.number, bytes));
        PackedStep {
            outline,
            packed,
            packed_on,
        }
    }
}

impl PackedStep {
    fn plain(outline: TraceStep) -> Self {
        PackedStep {
            outline,
            packed: Vec::new(),
            packed_on: None,
        }
    }

    pub fn count_bytes(&self) -> usize {
        self.outline.encoded_len() + self.packed.len()
    }
}

fn joined(outline: TraceStep, TraceStep { page, menu, .. }: TraceStep) -> TraceStep {
    TraceStep {
        page,
        menu,
        ..outline
    }
}

/// A step whose dictionary was lost keeps its outline.
pub fn unpack(steps: Vec<PackedStep>) -> Vec<TraceStep> {
    let mut followers: HashMap<Option<u32>, Vec<&PackedStep>> = HashMap::new();
    for step in steps.iter().filter(|step| !step.packed.is_empty()) {
        followers.entry(step.packed_on).or_default().push(step);
    }
    let mut bulks = HashMap::new();
    let mut dictionaries = vec![(None, Vec::new())];
    while let Some((packed_on, dictionary)) = dictionaries.pop() {
        for step in followers.remove(&packed_on).unwrap_or_default() {
            let Ok(bytes) = decompress(&step.packed, &dictionary) else {
                continue;
            };
            let number = step.outline.number;
            bulks.extend(TraceStep::decode(&*bytes).ok().map(|bulk| (number, bulk)));
            dictionaries.push((Some(number), bytes));
        }
    }
    let whole = |PackedStep { outline, .. }| match bulks.remove(&outline.number) {
        Some(bulk) => joined(outline, bulk),
        None => outline,
    };
    steps.into_iter().map(whole).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn steps_of(pages: &[String]) -> Vec<TraceStep> {
        let step = |(number, page): (u32, &String)| TraceStep {
            number,
            page: page.clone(),
            description: format!("Step {number}"),
            ..TraceStep::default()
        };
        (1..).zip(pages).map(step).collect()
    }

    fn packed(steps: &[TraceStep]) -> Vec<PackedStep> {
        let mut packer = Packer::default();
        steps.iter().map(|step| packer.pack(step.clone())).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn steps_come_back_whole_in_any_order(pages in prop::collection::vec("(ab😀|cd\n){0,40}", 0..6)) {
            let mut steps = steps_of(&pages);
            let mut stored = packed(&steps);
            stored.reverse();
            steps.reverse();
            prop_assert_eq!(unpack(stored), steps);
        }
    }

    #[test]
    fn a_step_whose_dictionary_was_replaced_has_no_page_rather_than_a_wrong_one() {
        let page = |total| {
            format!("The order of three pens and one pad comes to {total} in all, with tax")
        };
        let mut stored = packed(&steps_of(&[page(10), page(10)]));
        stored[0] = packed(&steps_of(&[page(99)])).remove(0);
        let steps = unpack(stored);
        assert_eq!(steps[0].page, page(99));
        assert_eq!((&*steps[1].page, &*steps[1].description), ("", "Step 2"));
    }
}
