//! Prost's codec, with a bound on what a message may decode to. An empty node is two bytes on the
//! wire and nearly 300 in memory, so a limit on the wire alone would let one message take
//! gigabytes.

use prost::bytes::Buf;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost::{Message, Name};
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{FieldDescriptorProto, FileDescriptorSet};
use std::{collections::HashMap, marker::PhantomData, sync::LazyLock};
use tonic::Status;
use tonic::codec::{BufferSettings, DecodeBuf, Decoder};
use tonic_prost::{ProstCodec, ProstEncoder};

const MAX_ITEMS: usize = 500_000;
/// A text in a list takes about this much less memory than a message does.
const TEXTS_PER_ITEM: usize = 8;
/// Too short to be worth a look.
const SMALL_BYTES: usize = 64 << 10;

/// Each message's fields, by its full name.
static FIELDS: LazyLock<HashMap<String, Vec<FieldDescriptorProto>>> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(crate::DESCRIPTORS)
        .unwrap_or_default()
        .file
        .into_iter();
    files
        .flat_map(|file| {
            let package = file.package().to_owned();
            file.message_type
                .into_iter()
                .map(move |message| (format!("{package}.{}", message.name()), message.field))
        })
        .collect()
});

/// Adds up the message's lists, in texts. It stops where the bytes are malformed, as decoding will.
fn weigh(name: &str, mut bytes: &[u8], texts: &mut usize) -> Option<()> {
    // A map's entry is a nested type, and holds no list.
    let Some(fields) = FIELDS.get(name) else {
        return Some(());
    };
    while !bytes.is_empty() && *texts <= MAX_ITEMS * TEXTS_PER_ITEM {
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        let field = fields.iter().find(|field| field.number() as u32 == number);
        let Some(field) = field.filter(|_| wire_type == WireType::LengthDelimited) else {
            skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?;
            continue;
        };
        let (length, inner);
        length = decode_varint(&mut bytes).ok()?;
        (inner, bytes) = bytes.split_at_checked(length.try_into().ok()?)?;
        let is_message = field.r#type() == Type::Message;
        if field.label() == Label::Repeated {
            *texts += if is_message { TEXTS_PER_ITEM } else { 1 };
        }
        if is_message {
            weigh(field.type_name().trim_start_matches('.'), inner, texts)?;
        }
    }
    Some(())
}

/// A quarter of the default, since every open attempt holds two.
fn buffers() -> BufferSettings {
    BufferSettings::new(2048, 32 << 10)
}

#[derive(Default)]
pub struct Codec<Out, In>(PhantomData<(Out, In)>);

impl<Out: Message + Default + 'static, In: Name + Default + 'static> tonic::codec::Codec
    for Codec<Out, In>
{
    type Encode = Out;
    type Decode = In;
    type Encoder = ProstEncoder<Out>;
    type Decoder = Self;

    fn encoder(&mut self) -> Self::Encoder {
        ProstCodec::<Out, In>::raw_encoder(buffers())
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Out, In: Name + Default> Decoder for Codec<Out, In> {
    type Item = In;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<In>, Status> {
        let mut texts = 0;
        if bytes.remaining() > SMALL_BYTES {
            weigh(&In::full_name(), bytes.chunk(), &mut texts);
        }
        if texts > MAX_ITEMS * TEXTS_PER_ITEM {
            return Err(Status::out_of_range(format!(
                "the message's lists hold more than {MAX_ITEMS} items"
            )));
        }
        In::decode(bytes)
            .map(Some)
            .map_err(|error| Status::invalid_argument(error.to_string()))
    }

    fn buffer_settings(&self) -> BufferSettings {
        buffers()
    }
}
