"""A Connect Four bot for gavel. Edit choose(). Print to stderr to write to the replay's log."""

import json
import sys


# EDIT HERE. This takes the open column nearest to the middle.
def choose(board: list[str], seat: int) -> int:
    """board has the rows from the top: "." is empty, and a digit is that seat's disc."""
    top = board[0]
    return min((x for x in range(len(top)) if top[x] == "."), key=lambda x: abs(x - len(top) // 2))


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        seat = message["seat"]
        # "reusable" lets the judge send this process the next game's setup.
        print(json.dumps({"ready": True, "reusable": True}), flush=True)
    elif message["type"] == "turn":
        column = choose(message["state"]["board"], seat)
        print(json.dumps({"column": column, "turn": message["turn"]}), flush=True)
