#!/usr/bin/env python3
import json
import sys

for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "setup":
        players = m["players"]
        print('{"ready":true,"reusable":true}', flush=True)
    elif m["type"] == "turn":
        bid = int(open("data/bid.txt").read())
        print(json.dumps({"bid": int(bid), "turn": m["turn"], "note": "mine"}), flush=True)
