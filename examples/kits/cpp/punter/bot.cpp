// A Lambda Punter bot for gavel. Edit choose(). std::cerr writes to the replay's log.
//
// Build it with: g++ -O2 -std=c++17 -o bot bot.cpp
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gavel.hpp"

using Site = long long;
using River = std::pair<Site, Site>;

// A river may be named in either direction.
River key(Site a, Site b) { return a < b ? River{a, b} : River{b, a}; }

struct Bot {
  long long seat;
  std::map<River, std::vector<long long>> holders;  // the owner, then whoever has an option
  std::set<Site> reached;                           // the mines, and the ends of our rivers

  // One game. Do slow preparation here, because setup has more time than a turn.
  explicit Bot(const Json& setup) : seat(setup["seat"].whole()) {
    for (const Json& river : setup["map"]["rivers"].items) {
      holders[key(river["source"].whole(), river["target"].whole())] = {};
    }
    for (const Json& mine : setup["map"]["mines"].items) reached.insert(mine.whole());
  }

  // EDIT HERE. This claims a river that leads on from a mine or from our own rivers.
  std::string choose() const {
    std::optional<River> best;
    for (const auto& [river, seats] : holders) {
      if (!seats.empty()) continue;
      best = river;
      if (reached.count(river.first) != reached.count(river.second)) break;
    }
    if (!best) return R"("pass":true)";
    return R"("claim":{"source":)" + std::to_string(best->first) + R"(,"target":)" + std::to_string(best->second) + "}";
  }

  // Takes the new moves, including ours, and answers. After a restart it gets every move so far.
  std::string play(const Json& turn) {
    for (const Json& played : turn["moves"].items) {
      const Json& move = played["move"];
      std::vector<Site> route;
      for (const Json& site : move["splurge"]["route"].items) route.push_back(site.whole());
      for (const char* kind : {"claim", "option"}) {
        if (!move[kind].items.empty()) route = {move[kind]["source"].whole(), move[kind]["target"].whole()};
      }
      for (std::size_t i = 1; i < route.size(); i++) {
        holders[key(route[i - 1], route[i])].push_back(played["seat"].whole());
      }
      if (played["seat"].whole() == seat) reached.insert(route.begin(), route.end());
    }
    return choose();
  }
};

int main() { serve<Bot>(); }
