//! Messages, clients and servers for the protobuf package `decision_broker.v1`.

mod codec;

/// The generated code.
#[allow(clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("decision_broker.v1");
}

/// The encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
