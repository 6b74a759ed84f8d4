"""A bot for gavel. Edit choose(). Print to stderr to write to the replay's log."""

import json
import sys


# EDIT HERE. This always takes the coin at the left end.
def choose(row: list[int]) -> str:
    return "left"


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"take": choose(message["state"]["row"]), "turn": message["turn"]}), flush=True)
