//! Compresses to PXA, by a shortest path through the ways to spell the code.
//!
//! What a character costs depends on the characters spelled out before it, so the path is not provably the shortest:
//! each position keeps only the [`Recency`] of its cheapest way in.

use super::bits::BitWriter;
use super::pxa::{FAR, FULL_PART, LENGTH_WIDTH, MIDDLE, NEAR, RANK_WIDTH, Recency, SHORTEST_REFERENCE, first_rank};

/// How many earlier places are tried as the start of a match.
const MAX_CANDIDATES: usize = 4096;
/// A match this long is taken without a look at its insides, which keeps repetitive code from taking quadratic time.
const OBVIOUS_MATCH: usize = 512;
/// The marker of a block of plain bytes, and the NUL that ends it.
const PLAIN_OVERHEAD: u32 = 3 + MIDDLE + 8;
/// Costs are in quarters of a bit.
const UNIT: u32 = 4;
/// A character spelled out makes its next use cheaper, which a path cannot see. These handicaps, on a reference and
/// on a plain byte, make up for it; the best pair differs from cart to cart.
const HANDICAPS: [(u32, u32); 8] = [(0, 0), (0, 16), (2, 2), (2, 16), (4, 0), (4, 16), (6, 8), (10, 16)];

#[derive(Clone, Copy)]
enum Step {
    Character,
    Reference { distance: usize },
    Plain,
}

/// The cheapest known way to a position.
#[derive(Clone, Copy)]
struct Arrival {
    cost: u32,
    from: usize,
    step: Step,
}

/// The longest match within reach of one width of distance.
#[derive(Clone, Copy, Default)]
struct Match {
    distance: usize,
    length: usize,
}

const WIDTHS: [u32; 3] = [NEAR, MIDDLE, FAR];

/// The stream for `code`, which has no NUL.
pub fn compress(code: &[u8]) -> Vec<u8> {
    let matches = find_matches(code);
    let streams = HANDICAPS.map(|handicap| write(code, &shortest_path(code, &matches, handicap)));
    streams.into_iter().min_by_key(Vec::len).unwrap_or_default()
}

/// For each position, its matches by [`WIDTHS`]; `None` inside an obvious match.
fn find_matches(code: &[u8]) -> Vec<Option<[Match; 3]>> {
    let mut places = std::collections::HashMap::<&[u8], Vec<usize>>::new();
    let mut matches = vec![Some([Match::default(); 3]); code.len()];
    for (position, start) in code.windows(SHORTEST_REFERENCE).enumerate() {
        let earlier = places.entry(start).or_default();
        if let Some(found) = &mut matches[position] {
            let mut longest = 0;
            for &place in earlier.iter().rev().take(MAX_CANDIDATES) {
                let distance = position - place;
                let Some(reach) = WIDTHS.iter().position(|width| distance < 1 << width) else { break };
                if code.get(position + longest) == Some(&code[place + longest]) {
                    let length = code[place..].iter().zip(&code[position..]).take_while(|(a, b)| a == b).count();
                    if length > longest {
                        longest = length;
                        found[reach] = Match { distance, length };
                    }
                }
            }
            if longest >= OBVIOUS_MATCH {
                matches[position + 1..position + longest].fill(None);
            }
        }
        earlier.push(position);
    }
    matches
}

fn shortest_path(
    code: &[u8],
    matches: &[Option<[Match; 3]>],
    (reference_handicap, plain_handicap): (u32, u32),
) -> Vec<Arrival> {
    let mut arrivals = vec![Arrival { cost: u32::MAX, from: 0, step: Step::Plain }; code.len() + 1];
    arrivals[0].cost = 0;
    let mut recencies: Vec<Recency> = Vec::with_capacity(code.len());
    // The cheapest block of plain bytes that is open here.
    let mut plain = Arrival { cost: PLAIN_OVERHEAD * UNIT, from: 0, step: Step::Plain };

    for (from, &character) in code.iter().enumerate() {
        let here = arrivals[from];
        let mut recency = recencies.get(here.from).cloned().unwrap_or_else(Recency::new);
        if let Step::Character = here.step {
            recency.take(recency.rank(code[here.from]));
        }
        let mut offer = |to: usize, arrival: Arrival| {
            if arrival.cost < arrivals[to].cost {
                arrivals[to] = arrival;
            }
        };

        let cost = here.cost + character_bits(recency.rank(character)) * UNIT;
        offer(from + 1, Arrival { cost, from, step: Step::Character });
        if here.cost + PLAIN_OVERHEAD * UNIT < plain.cost {
            plain = Arrival { cost: here.cost + PLAIN_OVERHEAD * UNIT, from, step: Step::Plain };
        }
        plain.cost += 8 * UNIT + plain_handicap;
        offer(from + 1, plain);
        let mut shortest = SHORTEST_REFERENCE;
        for (Match { distance, length: longest }, width) in matches[from].into_iter().flatten().zip(WIDTHS) {
            for length in shortest..=longest {
                let cost = here.cost + reference_bits(width, length) * UNIT + reference_handicap;
                offer(from + length, Arrival { cost, from, step: Step::Reference { distance } });
            }
            shortest = shortest.max(longest + 1);
        }
        recencies.push(recency);
    }
    arrivals
}

fn rank_width(rank: usize) -> u32 {
    (rank + (1 << RANK_WIDTH)).ilog2()
}

fn character_bits(rank: usize) -> u32 {
    let width = rank_width(rank);
    2 + (width - RANK_WIDTH) + width
}

fn reference_bits(width: u32, length: usize) -> u32 {
    let parts = (length - SHORTEST_REFERENCE) / FULL_PART + 1;
    (if width == FAR { 2 } else { 3 }) + width + parts as u32 * LENGTH_WIDTH
}

fn write(code: &[u8], arrivals: &[Arrival]) -> Vec<u8> {
    let ends: Vec<usize> =
        std::iter::successors(Some(code.len()), |&end| Some(arrivals[end].from)).take_while(|&end| end > 0).collect();
    let (mut bits, mut recency) = (BitWriter::default(), Recency::new());
    for &end in ends.iter().rev() {
        let Arrival { from, step, .. } = arrivals[end];
        match step {
            Step::Character => {
                let rank = recency.rank(code[from]);
                recency.take(rank);
                let width = rank_width(rank);
                (RANK_WIDTH..=width).for_each(|_| bits.bit(true));
                bits.bit(false);
                bits.number(rank - first_rank(width), width);
            }
            Step::Reference { distance } => {
                write_distance(
                    &mut bits,
                    WIDTHS.into_iter().find(|width| distance < 1 << width).unwrap_or(FAR),
                    distance,
                );
                let extra = end - from - SHORTEST_REFERENCE;
                (0..extra / FULL_PART).for_each(|_| bits.number(FULL_PART, LENGTH_WIDTH));
                bits.number(extra % FULL_PART, LENGTH_WIDTH);
            }
            Step::Plain => {
                write_distance(&mut bits, MIDDLE, 1);
                code[from..end].iter().chain(&[0]).for_each(|&byte| bits.number(byte.into(), 8));
            }
        }
    }
    bits.into_bytes()
}

fn write_distance(bits: &mut BitWriter, width: u32, distance: usize) {
    bits.bit(false);
    bits.bit(width != FAR);
    if width != FAR {
        bits.bit(width == NEAR);
    }
    bits.number(distance - 1, width);
}
