// A Voronoi bot for gavel. Edit choose(). std::cerr writes to the replay's log.
//
// Build it with: g++ -O2 -std=c++17 -o bot bot.cpp
#include <limits>
#include <map>
#include <set>
#include <string>

#include "gavel.hpp"

using Id = long long;

struct Bot {
  std::map<Id, double> values;
  std::map<Id, std::map<Id, double>> neighbours;  // from each vertex, the distance to each

  // One game. Do slow preparation here, because setup has more time than a turn.
  explicit Bot(const Json& setup) {
    for (const Json& vertex : setup["map"]["vertices"].items) {
      values[vertex["id"].whole()] = vertex["value"].number();
    }
    for (const Json& edge : setup["map"]["edges"].items) {
      const Id source = edge["source"].whole(), target = edge["target"].whole();
      neighbours[source][target] = neighbours[target][source] = edge["distance"].number();
    }
  }

  // EDIT HERE. This takes the free vertex with the most value on and around it.
  Id choose(const std::set<Id>& taken) {
    Id best = -1;
    double best_worth = std::numeric_limits<double>::lowest();
    for (const auto& [id, value] : values) {
      double worth = value;
      for (const auto& [next, distance] : neighbours[id]) {
        if (!taken.count(next)) worth += values[next] / (1 + distance);
      }
      if (!taken.count(id) && worth > best_worth) {
        best = id;
        best_worth = worth;
      }
    }
    return best;
  }

  // The state's lists are by seat.
  std::string play(const Json& turn) {
    std::set<Id> taken;
    for (const Json& tokens : turn["state"]["tokens"].items) {
      for (const Json& token : tokens.items) taken.insert(token.whole());
    }
    return R"("vertex":)" + std::to_string(choose(taken));
  }
};

int main() { serve<Bot>(); }
