"""A Voronoi bot for gavel. Edit choose(). Print to stderr to write to the replay's log."""

import json
import sys
from typing import TypedDict


class Vertex(TypedDict):
    id: int
    value: int


class Edge(TypedDict):
    source: int
    target: int
    distance: float


class Map(TypedDict):
    vertices: list[Vertex]
    edges: list[Edge]


class State(TypedDict):
    left: int  # how many turns you have left, including this one
    tokens: list[list[int]]  # by seat
    scores: list[int]  # by seat


class Bot:
    """One game. Do slow preparation here, because setup has more time than a turn."""

    def __init__(self, seat: int, board: Map) -> None:
        self.seat = seat
        self.values = {v["id"]: v["value"] for v in board["vertices"]}
        self.neighbours: dict[int, list[tuple[int, float]]] = {v: [] for v in self.values}
        for edge in board["edges"]:
            self.neighbours[edge["source"]].append((edge["target"], edge["distance"]))
            self.neighbours[edge["target"]].append((edge["source"], edge["distance"]))

    # EDIT HERE. This takes the free vertex with the most value on and around it.
    def choose(self, state: State) -> int:
        taken = {v for tokens in state["tokens"] for v in tokens}

        def worth(v: int) -> float:
            around = (self.values[u] / (1 + d) for u, d in self.neighbours[v] if u not in taken)
            return self.values[v] + sum(around)

        return max((v for v in self.values if v not in taken), key=worth)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "setup":
            bot = Bot(message["seat"], message["map"])
            # "reusable" lets the judge send this process the next game's setup.
            print(json.dumps({"ready": True, "reusable": True}), flush=True)
        elif message["type"] == "turn":
            answer = {"vertex": bot.choose(message["state"]), "turn": message["turn"]}
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
