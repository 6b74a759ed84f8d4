"""A referee for gavel. It answers each line of stdin with one step. Print to stderr to write to its log."""

import json
import random
import sys
from typing import Any

Json = dict[str, Any]


# EDIT HERE. These are the rules that RULES.md describes.
class Game:
    def __init__(self, start: Json) -> None:
        # All chance must come from the seed, so that a replay can be verified.
        chance = random.Random(start["seed"])
        self.row = [chance.randint(1, 9) for _ in range(start["rules"]["coins"])]
        self.scores = [0] * start["players"]

    def play(self, answer: Json) -> Json:
        """An answer has a "fault" if the bot gave no move. A move may hold anything."""
        seat, take = answer["seat"], answer.get("move", {}).get("take")
        step: Json = {"moves": [{"seat": seat, "move": {"take": take}}]}
        if take in ("left", "right"):
            self.scores[seat] += self.row.pop(0 if take == "left" else -1)
        else:
            self.row.pop(0)
            step = {"moves": [{"seat": seat, "move": {"pass": True}}]}
            if "fault" not in answer:
                step["illegal"] = [{"seat": seat, "detail": '"take" must be "left" or "right"'}]
        return {**step, **self.ask((seat + 1) % len(self.scores))}

    def ask(self, seat: int) -> Json:
        """Asks a seat for its move, or ends the game."""
        step = {"scores": self.scores, "picture": self.picture()}
        if not self.row:
            return {**step, "over": True}
        return {**step, "ask": [{"seat": seat, "state": {"row": self.row, "scores": self.scores}}]}

    def picture(self) -> Json:
        shapes: list[Json] = []
        for i, coin in enumerate(self.row):
            shapes.append({"circle": [10 * i + 5, 5, 4], "color": "#e0b000"})
            shapes.append({"text": str(coin), "at": [10 * i + 5, 5], "color": "#000000"})
        return {"size": [10 * max(len(self.row), 12), 10], "shapes": shapes}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        game = Game(message)
        # "reusable" lets the judge send this process the next game's start.
        step = {"reusable": True, **game.ask(0)}
    else:
        step = game.play(message["answers"][0])
    print(json.dumps(step), flush=True)
