use std::{ops::Not, str::FromStr};

use dohyo_game::Seat;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    #[serde(rename = "Player-α")]
    Alpha,
    #[serde(rename = "Player-β")]
    Beta,
}

impl Player {
    pub const BOTH: [Player; 2] = [Player::Alpha, Player::Beta];

    pub fn name(self) -> &'static str {
        match self {
            Player::Alpha => "Player-α",
            Player::Beta => "Player-β",
        }
    }

    pub fn seat(self) -> Seat {
        Seat::new(self.name())
    }
}

impl Not for Player {
    type Output = Player;

    fn not(self) -> Player {
        match self {
            Player::Alpha => Player::Beta,
            Player::Beta => Player::Alpha,
        }
    }
}

impl FromStr for Player {
    type Err = String;

    fn from_str(name: &str) -> Result<Player, String> {
        match name.to_lowercase().trim_start_matches("player-") {
            "alpha" | "α" | "a" => Ok(Player::Alpha),
            "beta" | "β" | "b" => Ok(Player::Beta),
            _ => Err(format!("{name:?} is not a player; use alpha or beta")),
        }
    }
}
