//! A Lambda Punter bot for gavel. Edit `choose`. `eprintln!` writes to the replay's log.
//!
//! Build it with: rustc -O --edition 2021 bot.rs

mod gavel;

use gavel::Json;
use std::collections::{BTreeMap, HashSet};

/// A river may be named in either direction.
fn key(a: u64, b: u64) -> (u64, u64) {
    (a.min(b), a.max(b))
}

struct Bot {
    seat: usize,
    /// The seats that hold each river: its owner, then whoever has an option on it.
    holders: BTreeMap<(u64, u64), Vec<usize>>,
    /// The mines, and the ends of our rivers.
    reached: HashSet<u64>,
}

impl Bot {
    /// One game. Do slow preparation here, because setup has more time than a turn.
    fn new(setup: &Json) -> Bot {
        let free = |r: &Json| (key(r["source"].get(), r["target"].get()), Vec::new());
        Bot {
            seat: setup["seat"].get(),
            holders: setup["map"]["rivers"].items.iter().map(free).collect(),
            reached: setup["map"]["mines"].items.iter().map(Json::get).collect(),
        }
    }

    /// EDIT HERE. This claims a river that leads on from a mine or from our own rivers.
    fn choose(&self) -> String {
        let mut best = None;
        for ((a, b), _) in self.holders.iter().filter(|(_, seats)| seats.is_empty()) {
            best = Some((a, b));
            if self.reached.contains(a) != self.reached.contains(b) {
                break;
            }
        }
        match best {
            Some((a, b)) => format!(r#""claim":{{"source":{a},"target":{b}}}"#),
            None => r#""pass":true"#.to_string(),
        }
    }

    /// Takes the new moves, including ours, and answers. After a restart it gets every move so far.
    fn play(&mut self, turn: &Json) -> String {
        for played in &turn["moves"].items {
            let (seat, made) = (played["seat"].get(), &played["move"]);
            let sites = made["splurge"]["route"].items.iter();
            let mut route: Vec<u64> = sites.map(Json::get).collect();
            for river in [&made["claim"], &made["option"]] {
                if !river.items.is_empty() {
                    route = vec![river["source"].get(), river["target"].get()];
                }
            }
            for ends in route.windows(2) {
                let river = key(ends[0], ends[1]);
                self.holders.entry(river).or_default().push(seat);
            }
            if seat == self.seat {
                self.reached.extend(route);
            }
        }
        self.choose()
    }
}

fn main() {
    gavel::serve(Bot::new, Bot::play);
}
