//! The order of a study's matches. Wherever it stops, no pairing is more than one match ahead of another.

use crate::ids::draw;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub players: [usize; 2],
    /// Which motion or word.
    pub item: usize,
    pub repeat: usize,
}

impl Cell {
    /// The opener changes with every repeat, and the seats with every second.
    pub(super) fn duel_arrangement(&self) -> usize {
        [0, 1, 3, 2][self.repeat % 4]
    }

    /// The sides change with every repeat and every motion, and the opening side so that any four are balanced.
    pub(super) fn debate_arrangement(&self) -> usize {
        (self.repeat + self.item) % 2 + 2 * ((self.repeat / 2 + self.item + self.item / 2) % 2)
    }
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

pub(super) fn cells(pairings: &[[usize; 2]], items: usize, repeats: usize, seed: u64) -> Vec<Cell> {
    let round = |(repeat, item): (usize, usize)| {
        let mut round: Vec<Cell> = pairings.iter().map(|&players| Cell { players, item, repeat }).collect();
        round.sort_by_cached_key(|cell| {
            draw(seed, "order", &[repeat, item, cell.players[0], cell.players[1]].map(|it| it as u64))
        });
        round
    };
    (0..repeats).flat_map(|repeat| (0..items).map(move |item| (repeat, item))).flat_map(round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_debates_have_each_arrangement_however_they_are_made_up() {
        for (items, repeats) in [(1, 4), (2, 2), (4, 1)] {
            let mut arrangements: Vec<usize> =
                cells(&[[0, 1]], items, repeats, 1).iter().map(Cell::debate_arrangement).collect();
            arrangements.sort_unstable();
            assert_eq!(arrangements, [0, 1, 2, 3], "{items} motions, {repeats} repeats");
        }
    }
}
