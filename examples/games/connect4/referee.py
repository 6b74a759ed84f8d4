"""The referee of Connect Four. RULES.md describes the game."""

import json
import sys
from typing import Any

Json = dict[str, Any]


class Game:
    def __init__(self, rules: Json) -> None:
        self.width, self.height = rules["width"], rules["height"]
        if self.width < 4 or self.height < 4:
            sys.exit("width and height must be at least 4")
        self.discs: dict[tuple[int, int], int] = {}  # the seat at (column, row), with row 0 at the top

    def board(self) -> list[str]:
        return ["".join(str(self.discs.get((x, y), ".")) for x in range(self.width)) for y in range(self.height)]

    def ask(self, seat: int) -> Json:
        return {"ask": [{"seat": seat, "state": {"board": self.board()}}]}

    def has_four(self, seat: int) -> bool:
        return any(
            all(self.discs.get((x + i * dx, y + i * dy)) == seat for i in range(4))
            for x, y in self.discs
            for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        )

    def play(self, answer: Json) -> Json:
        seat = answer["seat"]
        lost = {"over": True, "scores": [seat, 1 - seat]}
        if "fault" in answer:
            return {**lost, "reason": f"seat {seat} did not move"}
        column = answer["move"].get("column")
        if type(column) is not int or not 0 <= column < self.width or (column, 0) in self.discs:
            detail = f'"column" must be a column from 0 to {self.width - 1} that is not full'
            return {**lost, "reason": f"seat {seat} broke the rules", "illegal": [{"seat": seat, "detail": detail}]}
        row = max(y for y in range(self.height) if (column, y) not in self.discs)
        self.discs[column, row] = seat
        step = {"moves": [{"seat": seat, "move": {"column": column}}]}
        if self.has_four(seat):
            return {**step, "over": True, "scores": [1 - seat, seat], "reason": "four in a row"}
        if len(self.discs) == self.width * self.height:
            return {**step, "over": True, "scores": [0, 0], "reason": "the board is full"}
        return {**step, **self.ask(1 - seat)}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        game = Game(message["rules"])
        step = {"reusable": True, **game.ask(0)}
    else:
        step = game.play(message["answers"][0])
    print(json.dumps({**step, "picture": {"grid": game.board()}}), flush=True)
