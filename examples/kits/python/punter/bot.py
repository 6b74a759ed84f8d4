"""A Lambda Punter bot for gavel. Edit choose(). Print to stderr to write to the replay's log."""

import json
import sys
from typing import TypedDict


class River(TypedDict):
    source: int
    target: int


class Map(TypedDict):
    rivers: list[River]
    mines: list[int]


class Splurge(TypedDict):
    route: list[int]


# A move has one of these keys.
Move = TypedDict("Move", {"claim": River, "option": River, "splurge": Splurge, "pass": bool}, total=False)


def key(a: int, b: int) -> tuple[int, int]:
    """A river may be named in either direction."""
    return min(a, b), max(a, b)


class Bot:
    """One game. Do slow preparation here, because setup has more time than a turn."""

    def __init__(self, seat: int, board: Map) -> None:
        self.seat = seat
        # The seats that hold each river: its owner, then whoever has an option on it.
        self.holders: dict[tuple[int, int], list[int]] = {key(r["source"], r["target"]): [] for r in board["rivers"]}
        # The mines, and the ends of our rivers.
        self.reached = set(board["mines"])

    # EDIT HERE. This claims a river that leads on from a mine or from our own rivers.
    def choose(self) -> Move:
        move: Move = {"pass": True}
        for (a, b), holders in self.holders.items():
            if not holders:
                move = {"claim": {"source": a, "target": b}}
                if (a in self.reached) != (b in self.reached):
                    break
        return move

    def note(self, seat: int, move: Move) -> None:
        """Records any seat's move, including ours. After a restart it gets every move so far."""
        route = move["splurge"]["route"] if "splurge" in move else []
        if river := move.get("claim") or move.get("option"):
            route = [river["source"], river["target"]]
        for i in range(1, len(route)):
            self.holders[key(route[i - 1], route[i])].append(seat)
        if seat == self.seat:
            self.reached.update(route)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "setup":
            bot = Bot(message["seat"], message["map"])
            # "futures" would go here. "reusable" lets the judge send this process the next game's setup.
            print(json.dumps({"ready": True, "reusable": True}), flush=True)
        elif message["type"] == "turn":
            for played in message["moves"]:
                bot.note(played["seat"], played["move"])
            print(json.dumps({**bot.choose(), "turn": message["turn"]}), flush=True)


if __name__ == "__main__":
    main()
