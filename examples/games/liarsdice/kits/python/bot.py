"""A Liar's Dice bot for gavel. Edit choose(). Print to stderr to write to the replay's log."""

import json
import sys
from typing import Optional, TypedDict


class Bid(TypedDict):
    dice: int
    face: int
    seat: int


class State(TypedDict):
    cup: list[int]  # your own dice
    counts: list[int]  # how many dice each seat has
    bid: Optional[Bid]  # None at the start of a round


# EDIT HERE. This bids on its commonest face, until the bids pass a third of the dice.
def choose(state: State) -> dict[str, int]:
    bid, face = state["bid"], max(state["cup"], key=state["cup"].count)
    if bid is None:
        return {"dice": 1, "face": face}
    if 3 * bid["dice"] > sum(state["counts"]):
        return {"challenge": True}
    return {"dice": bid["dice"] + (face <= bid["face"]), "face": face}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({**choose(message["state"]), "turn": message["turn"]}), flush=True)
