"""The game's own bots. The argument names one: random or greedy."""

import json
import random
import sys


def choose(row: list[int]) -> str:
    if sys.argv[1] == "greedy":
        return "left" if row[0] >= row[-1] else "right"
    return random.choice(["left", "right"])


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        random.seed(message["seed"])
        print(json.dumps({"ready": True, "reusable": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"take": choose(message["state"]["row"])}), flush=True)
