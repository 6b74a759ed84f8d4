//! gavel's protocol: one JSON object a line, on stdin and stdout.

use std::io::stdin;
use std::ops::Index;
use std::str::FromStr;

/// Just enough JSON to read the judge's messages. What is missing reads as empty.
pub struct Json {
    /// Its name, if it is a member of an object.
    key: String,
    /// A string with its escapes as written, or a number, true, false or null.
    pub text: String,
    /// A list's elements, or an object's members.
    pub items: Vec<Json>,
}

const EMPTY: Json = Json {
    key: String::new(),
    text: String::new(),
    items: Vec::new(),
};
static MISSING: Json = EMPTY;

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        self.items.iter().find(|m| m.key == key).unwrap_or(&MISSING)
    }
}

impl Json {
    /// Reads a number or a bool, and panics if this is not one.
    pub fn get<T: FromStr>(&self) -> T {
        match self.text.parse() {
            Ok(value) => value,
            Err(_) => panic!("cannot read {:?} as that type", self.text),
        }
    }

    /// Reads the value that `rest` starts with, and moves `rest` past it.
    fn read(rest: &mut &str) -> Json {
        let mut json = EMPTY;
        *rest = rest.trim_start_matches([' ', ',', ':']);
        let bytes = rest.as_bytes();
        let mut end = 1;
        if let first @ (b'{' | b'[') = bytes[0] {
            *rest = &rest[1..];
            while !rest.trim_start().starts_with(['}', ']']) {
                let key = (first == b'{').then(|| Json::read(rest).text);
                let mut item = Json::read(rest);
                item.key = key.unwrap_or_default();
                json.items.push(item);
            }
            *rest = rest.trim_start();
        } else if bytes[0] == b'"' {
            while bytes[end] != b'"' {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            json.text = rest[1..end].to_string();
            end += 1;
        } else {
            end = rest.find([' ', ',', ']', '}']).unwrap_or(rest.len());
            json.text = rest[..end].to_string();
        }
        *rest = &rest[end..];
        json
    }
}

/// Makes a bot from each setup. `play` returns a move, as a member of a JSON object.
pub fn serve<Bot>(new: fn(&Json) -> Bot, play: fn(&mut Bot, &Json) -> String) {
    let mut bot = None;
    for line in stdin().lines().map_while(Result::ok) {
        let message = Json::read(&mut line.as_str());
        match (message["type"].text.as_str(), &mut bot) {
            ("setup", _) => {
                bot = Some(new(&message));
                // "reusable" lets the judge send this process the next game's setup.
                println!(r#"{{"ready":true,"reusable":true}}"#);
            }
            ("turn", Some(bot)) => {
                let answer = play(bot, &message);
                println!(r#"{{{answer},"turn":{}}}"#, message["turn"].text);
            }
            _ => {}
        }
    }
}
