//! Packs and unpacks the variant of LZSS in which fields are stored.

use std::collections::HashMap;

use crate::formats::reader::{Append, Reader};
use crate::formats::{Result, limits};

/// A match names a position in a ring buffer of this many bytes.
const RING: usize = 4096;
/// Writing starts this far before the ring's end.
const RING_LEAD: usize = 18;
const SHORTEST_MATCH: usize = 3;
const LONGEST_MATCH: usize = 18;
/// The game's own streams reach no further back, so its decoder is known to cope with this.
const FURTHEST_MATCH: usize = RING - RING_LEAD;
/// The most earlier places that are tried for one match. This bounds the time that packing takes.
const MOST_TRIES: usize = 256;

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
                for _ in 0..usize::from(second & 15) + SHORTEST_MATCH {
                    out.push(out.len().checked_sub(back).map_or(0, |source| out[source]));
                }
            }
        }
        limits::check("unpacked bytes", out.len(), limits::UNPACKED_FIELD_BYTES)?;
    }
    Ok(out)
}

/// Packs bytes into a stream that starts with its length word. It takes the longest match at each place.
pub fn pack(plain: &[u8]) -> Vec<u8> {
    let mut history = MatchFinder { plain, latest: HashMap::new(), earlier: vec![None; RING] };
    let mut out = vec![0; 4];
    let mut at = 0;
    while at < plain.len() {
        let flags = out.len();
        out.push(0);
        for item in 0..8 {
            let length = if let Some((source, length)) = history.longest_match(at) {
                let position = (source + RING - RING_LEAD) % RING;
                out.extend([position as u8, (position >> 8 << 4 | (length - SHORTEST_MATCH)) as u8]);
                length
            } else if let Some(&literal) = plain.get(at) {
                out[flags] |= 1 << item;
                out.push(literal);
                1
            } else {
                break;
            };
            for place in at..at + length {
                history.note(place);
            }
            at += length;
        }
    }
    let length = out.len() as u32 - 4;
    out.overwrite(0, length);
    out
}

/// Chains together the places that start with the same three bytes, the latest first.
struct MatchFinder<'a> {
    plain: &'a [u8],
    latest: HashMap<&'a [u8], usize>,
    /// The next link of each place's chain, by its position in the ring.
    earlier: Vec<Option<usize>>,
}

impl MatchFinder<'_> {
    fn note(&mut self, place: usize) {
        if let Some(start) = self.plain.get(place..place + SHORTEST_MATCH) {
            self.earlier[place % RING] = self.latest.insert(start, place);
        }
    }

    /// The place and the length of the longest earlier run that the bytes at `at` repeat.
    fn longest_match(&self, at: usize) -> Option<(usize, usize)> {
        let wanted = &self.plain[at..self.plain.len().min(at + LONGEST_MATCH)];
        let latest = self.latest.get(wanted.get(..SHORTEST_MATCH)?).copied();
        let chain = std::iter::successors(latest, |&place| self.earlier[place % RING]);
        let mut longest: Option<(usize, usize)> = None;
        for source in chain.take_while(|&source| at - source <= FURTHEST_MATCH).take(MOST_TRIES) {
            let length = wanted.iter().zip(&self.plain[source..]).take_while(|(a, b)| a == b).count();
            if longest.is_none_or(|(_, most)| length > most) {
                longest = Some((source, length));
            }
            if length == wanted.len() {
                break;
            }
        }
        longest
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::kit::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        /// Few values give many matches, and the longer inputs go round the ring.
        #[test]
        fn packed_bytes_unpack_to_the_same(seed: u64, length in 0..3 * RING, values in prop_oneof![1..4u8, 4..255u8]) {
            let mut random = fastrand::Rng::with_seed(seed);
            let plain: Vec<u8> = (0..length).map(|_| random.u8(..values)).collect();
            let packed = pack(&plain);
            prop_assert_eq!(&packed[..4], (packed.len() as u32 - 4).to_le_bytes());
            prop_assert_eq!(unpack(&packed, usize::MAX)?, plain);
        }
    }

    #[test]
    fn repeats_are_packed_as_matches_that_reach_no_further_than_the_games() {
        assert_eq!(pack(b"ABABABAB"), [5, 0, 0, 0, 0x03, 0x41, 0x42, 0xee, 0xf3]);
        let apart = |distance: usize| pack(&[&b"XYZ"[..], &vec![0; distance - 3], b"XYZ"].concat());
        assert!(apart(FURTHEST_MATCH).ends_with(&[0xee, 0xf0]) && apart(FURTHEST_MATCH + 1).ends_with(b"Z"));
    }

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
