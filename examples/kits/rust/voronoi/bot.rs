//! A Voronoi bot for gavel. Edit `choose`. `eprintln!` writes to the replay's log.
//!
//! Build it with: rustc -O --edition 2021 bot.rs

mod gavel;

use gavel::Json;
use std::collections::{BTreeMap, HashSet};

struct Bot {
    values: BTreeMap<u64, f64>,
    /// From each vertex, its neighbours and their distances.
    neighbours: BTreeMap<u64, Vec<(u64, f64)>>,
}

impl Bot {
    /// One game. Do slow preparation here, because setup has more time than a turn.
    fn new(setup: &Json) -> Bot {
        let mut values = BTreeMap::new();
        for vertex in &setup["map"]["vertices"].items {
            values.insert(vertex["id"].get(), vertex["value"].get());
        }
        let mut neighbours: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for edge in &setup["map"]["edges"].items {
            let (a, b) = (edge["source"].get(), edge["target"].get());
            let distance = edge["distance"].get();
            neighbours.entry(a).or_default().push((b, distance));
            neighbours.entry(b).or_default().push((a, distance));
        }
        Bot { values, neighbours }
    }

    /// EDIT HERE. This takes the free vertex with the most value on and around it.
    fn choose(&self, taken: &HashSet<u64>) -> u64 {
        let (mut best, mut best_worth) = (0, f64::NEG_INFINITY);
        for (id, value) in &self.values {
            let mut worth = *value;
            for (next, distance) in self.neighbours.get(id).into_iter().flatten() {
                if !taken.contains(next) {
                    worth += self.values[next] / (1.0 + distance);
                }
            }
            if !taken.contains(id) && worth > best_worth {
                (best, best_worth) = (*id, worth);
            }
        }
        best
    }

    /// The state's lists are by seat.
    fn play(&mut self, turn: &Json) -> String {
        let seats = turn["state"]["tokens"].items.iter();
        let taken = seats.flat_map(|seat| &seat.items).map(Json::get).collect();
        format!(r#""vertex":{}"#, self.choose(&taken))
    }
}

fn main() {
    gavel::serve(Bot::new, Bot::play);
}
