"""The baselines of Liar's Dice. The argument names one: random or odds."""

import json
import math
import random
import sys
from typing import Any

Json = dict[str, Any]
CHALLENGE = {"challenge": True}


def lowest_bids(state: Json) -> list[Json]:
    """Returns the lowest legal bid on each face."""
    last = state["bid"] or {"dice": 0, "face": 6}
    bids = [{"dice": last["dice"] + (face <= last["face"]), "face": face} for face in range(1, 7)]
    return [bid for bid in bids if bid["dice"] <= sum(state["counts"])]


def any_move(state: Json) -> Json:
    bids = lowest_bids(state)
    return CHALLENGE if not bids or state["bid"] and random.random() < 0.25 else random.choice(bids)


def likeliest(state: Json) -> Json:
    unseen = sum(state["counts"]) - len(state["cup"])

    def chance(move: Json) -> float:
        if move is CHALLENGE:
            return 1 - chance(state["bid"])
        needed = max(0, move["dice"] - state["cup"].count(move["face"]))
        ways: int = sum(math.comb(unseen, n) * 5 ** (unseen - n) for n in range(needed, unseen + 1))
        return float(ways / 6**unseen)

    return max(lowest_bids(state) + ([CHALLENGE] if state["bid"] else []), key=chance)


choose = {"random": any_move, "odds": likeliest}[sys.argv[1]]
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        random.seed(message["seed"])
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps(choose(message["state"])), flush=True)
