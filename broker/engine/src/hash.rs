//! Hashes that are the same on every machine and with every compiler, since replicas share them.

use siphasher::sip::SipHasher13;
use std::hash::Hasher;

/// A hash that tells `["ab", "c"]` from `["a", "bc"]`.
pub fn digest(parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        let length = part.len() as u64;
        hasher.update(&length.to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

/// The first 16 hexadecimal digits of a hash.
pub fn short_hex(hash: impl Into<blake3::Hash>) -> String {
    hash.into().to_hex()[..16].into()
}

/// A quick hash for telling pages apart. Its byte layout is part of the history entry's format.
#[derive(Default)]
pub(crate) struct Fingerprint(SipHasher13);

impl Fingerprint {
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.write(text.as_bytes());
        // No UTF-8 holds this byte, so it ends the text.
        self.0.write(&[0xff]);
        self
    }

    pub fn count(&mut self, count: usize) -> &mut Self {
        self.0.write(&(count as u64).to_le_bytes());
        self
    }

    pub fn code(&mut self, code: u32) -> &mut Self {
        self.0.write(&code.to_le_bytes());
        self
    }

    pub fn flags<const N: usize>(&mut self, flags: [bool; N]) -> &mut Self {
        self.0.write(&flags.map(u8::from));
        self
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}
