//! The order of a study's matches. Wherever it stops, no pairing is more than one match ahead of another.

use crate::ids::draw;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub players: [usize; 2],
    /// Which motion or word.
    pub item: usize,
    pub repeat: usize,
}

/// Each model is first in about half of its pairings, and stays so when models are added.
pub(super) fn pairings(players: &[usize], play_alone: bool, self_pairs: bool) -> Vec<[usize; 2]> {
    let all = players.iter().flat_map(|&one| players.iter().map(move |&other| [one, other]));
    let is_wanted = |&[one, other]: &[usize; 2]| match one == other {
        true => play_alone || self_pairs,
        false => !play_alone && (one < other) == (one.abs_diff(other) % 2 == 1),
    };
    all.filter(is_wanted).collect()
}

pub(crate) fn cells(pairings: &[[usize; 2]], items: usize, repeats: usize, seed: u64) -> Vec<Cell> {
    let round = |(repeat, item): (usize, usize)| {
        let mut round: Vec<Cell> = pairings.iter().map(|&players| Cell { players, item, repeat }).collect();
        round.sort_by_cached_key(|cell| {
            draw(seed, "order", &[repeat, item, cell.players[0], cell.players[1]].map(|it| it as u64))
        });
        round
    };
    (0..repeats).flat_map(|repeat| (0..items).map(move |item| (repeat, item))).flat_map(round).collect()
}
