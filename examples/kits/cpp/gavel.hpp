// gavel's protocol: one JSON object a line, on stdin and stdout.
#pragma once

#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

// Just enough JSON to read the judge's messages. What is missing reads as empty.
struct Json {
  std::string key;          // its name, if it is a member of an object
  std::string text;         // a string with its escapes as written, or a number, true, false or null
  std::vector<Json> items;  // a list's elements, or an object's members

  const Json& operator[](const std::string& name) const {
    static const Json missing;
    for (const Json& member : items) {
      if (member.key == name) return member;
    }
    return missing;
  }

  long long whole() const { return std::stoll(text); }
  double number() const { return std::strtod(text.c_str(), nullptr); }

  // Reads the value at `at`, and moves `at` past it.
  static Json read(const std::string& line, std::size_t& at) {
    const auto peek = [&] { return line.at(at = line.find_first_not_of(" ,:", at)); };
    Json json;
    const char first = peek();
    const std::size_t start = at++;
    if (first == '{' || first == '[') {
      while (peek() != '}' && peek() != ']') {
        const std::string name = first == '{' ? read(line, at).text : "";
        json.items.push_back(read(line, at));
        json.items.back().key = name;
      }
      at++;
    } else if (first == '"') {
      while (line.at(at) != '"') at += line[at] == '\\' ? 2 : 1;
      json.text = line.substr(start + 1, at - start - 1);
      at++;
    } else {
      at = line.find_first_of(" ,]}", at);
      json.text = line.substr(start, at - start);
    }
    return json;
  }
};

// Makes a Bot from each setup. Its play() returns a move, as a member of a JSON object.
template <typename Bot>
void serve() {
  std::ios::sync_with_stdio(false);
  std::optional<Bot> bot;
  for (std::string line; std::getline(std::cin, line);) {
    std::size_t at = 0;
    const Json message = Json::read(line, at);
    if (message["type"].text == "setup") {
      bot.emplace(message);
      // "reusable" lets the judge send this process the next game's setup. std::endl flushes.
      std::cout << R"({"ready":true,"reusable":true})" << std::endl;
    } else if (message["type"].text == "turn") {
      const std::string move = bot.value().play(message);
      std::cout << "{" << move << R"(,"turn":)" << message["turn"].text << "}" << std::endl;
    }
  }
}
