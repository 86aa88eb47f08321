//! Unpacks the variant of LZSS in which fields are stored.

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// A match names a position in a ring buffer of this many bytes.
const RING: usize = 4096;
/// Writing starts this far before the ring's end.
const RING_LEAD: usize = 18;

/// Unpacks a stream that starts with its length word, and stops once it has `enough` bytes. A stream may end anywhere.
pub fn unpack(packed: &[u8], enough: usize) -> Result<Vec<u8>> {
    let mut reader = Reader::new(packed);
    let length = reader.u32()? as usize;
    let mut input = reader.rest().iter().copied().take(length);
    let mut out = Vec::new();
    while let Some(flags) = input.next().filter(|_| out.len() < enough) {
        for item in 0..8 {
            let Some(first) = input.next() else { break };
            if flags >> item & 1 == 1 {
                out.push(first);
            } else if let Some(second) = input.next() {
                let position = usize::from(first) | usize::from(second >> 4) << 8;
                // The output stands in for the ring, so the position becomes a distance back from its end.
                let back = (out.len() + 2 * RING - RING_LEAD - position - 1) % RING + 1;
                for _ in 0..(second & 15) + 3 {
                    out.push(out.len().checked_sub(back).map_or(0, |source| out[source]));
                }
            }
        }
        limits::check("unpacked bytes", out.len(), limits::UNPACKED_FIELD_BYTES)?;
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_may_run_into_its_own_output_or_start_before_it() {
        assert_eq!(unpack(&[5, 0, 0, 0, 0x03, 0x41, 0x42, 0xee, 0xf3], usize::MAX).unwrap(), b"ABABABAB");
        assert_eq!(unpack(&[4, 0, 0, 0, 0x02, 0, 0, 0x58], usize::MAX).unwrap(), b"\0\0\0X");
    }

    #[test]
    fn a_stream_that_unpacks_past_the_limit_is_refused() {
        let group = [&[0][..], &[0x0f; 16]].concat();
        let packed = [vec![0xff; 4], group.repeat(limits::UNPACKED_FIELD_BYTES / 144 + 2)].concat();
        assert!(unpack(&packed, usize::MAX).unwrap_err().to_string().contains("over the limit"));
    }
}
