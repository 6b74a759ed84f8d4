"""The referee of Liar's Dice. RULES.md describes the game."""

import json
import random
import sys
from typing import Any, NamedTuple, Optional

Json = dict[str, Any]


class Bid(NamedTuple):
    dice: int
    face: int
    seat: int


class Game:
    def __init__(self, start: Json) -> None:
        self.most = start["rules"]["dice"]
        if not 1 <= self.most <= 20:
            sys.exit("dice must be from 1 to 20")
        self.chance = random.Random(start["seed"])
        self.counts: list[int] = [self.most] * start["players"]
        self.scores = [0] * len(self.counts)  # how many seats each has outlasted
        self.cups: list[list[int]] = []
        self.bid: Optional[Bid] = None
        self.rounds = 0

    def roll(self, first: int) -> Json:
        """Starts a round. Each roll is addressed to its own seat, so the judge tells no other."""
        self.cups = [sorted(self.chance.randint(1, 6) for _ in range(count)) for count in self.counts]
        self.bid, self.rounds = None, self.rounds + 1
        rolls = [{"seat": seat, "move": {"roll": cup}, "to": [seat]} for seat, cup in enumerate(self.cups) if cup]
        return {"moves": rolls, **self.ask(first)}

    def ask(self, seat: int) -> Json:
        """Asks that seat, or the next that has dice."""
        while not self.counts[seat % len(self.counts)]:
            seat += 1
        seat %= len(self.counts)
        state = {"cup": self.cups[seat], "counts": self.counts, "bid": self.bid._asdict() if self.bid else None}
        return {"ask": [{"seat": seat, "state": state}]}

    def play(self, answer: Json) -> Json:
        seat = answer["seat"]
        if "fault" in answer:
            return self.end_round(seat, {"pass": True}, loser=seat)
        move = answer["move"]
        if move.get("challenge") is True and self.bid:
            held = sum(cup.count(self.bid.face) for cup in self.cups) >= self.bid.dice
            return self.end_round(seat, {"challenge": True}, loser=seat if held else self.bid.seat)
        if detail := self.objection(move):
            return {"illegal": [{"seat": seat, "detail": detail}], **self.end_round(seat, {"pass": True}, loser=seat)}
        self.bid = Bid(move["dice"], move["face"], seat)
        return {"moves": [{"seat": seat, "move": {"dice": move["dice"], "face": move["face"]}}], **self.ask(seat + 1)}

    def objection(self, move: Json) -> str:
        dice, face = move.get("dice"), move.get("face")
        if move.get("challenge") is True:
            return "there is no bid to challenge"
        if type(dice) is not int or type(face) is not int:
            return 'a move is as in {"dice":2,"face":5}, or {"challenge":true}'
        if not (1 <= dice <= sum(self.counts) and 1 <= face <= 6):
            return f'"dice" must be from 1 to {sum(self.counts)}, and "face" from 1 to 6'
        if self.bid and (dice, face) <= (self.bid.dice, self.bid.face):
            return "a bid needs more dice than the last, or as many of a higher face"
        return ""

    def end_round(self, seat: int, move: Json, loser: int) -> Json:
        shown = {"seat": seat, "move": {**move, "cups": self.cups, "loser": loser}}
        self.counts[loser] -= 1
        alive = [s for s, count in enumerate(self.counts) if count]
        for s in alive:
            self.scores[s] = len(self.counts) - len(alive)
        if len(alive) == 1:
            reason = f"only seat {alive[0]} has dice left"
            return {"moves": [shown], "over": True, "reason": reason, "stats": {"rounds": self.rounds}}
        step = self.roll(first=loser)
        return {**step, "moves": [shown, *step["moves"]]}

    def picture(self) -> Json:
        """Shows every cup: pictures are for the viewer, and no bot is sent one."""
        width = max(self.most, 5)
        says = f"seat {self.bid.seat} bids {self.bid.dice} × {self.bid.face}" if self.bid else f"round {self.rounds}"
        shapes: list[Json] = [{"text": says, "at": [5 * width + 1, 6]}]
        for seat, cup in enumerate(self.cups):
            for i, face in enumerate(cup[: self.counts[seat]]):
                x, y = 10 * i + 2, 10 * seat + 12
                shapes.append({"rect": [x, y, 8, 8], "seat": seat, "label": f"a {face}"})
                shapes.append({"text": str(face), "at": [x + 4, y + 4], "color": "#ffffff"})
        return {"size": [10 * width + 2, 10 * len(self.cups) + 12], "shapes": shapes}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        game = Game(message)
        step = {"reusable": True, **game.roll(first=0)}
    else:
        step = game.play(message["answers"][0])
    print(json.dumps({**step, "scores": game.scores, "picture": game.picture()}), flush=True)
