# Its arguments are its bids, of which the last is repeated. x is a crash.
import json
import sys

for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "setup":
        players = m["players"]
        print('{"ready":true,"reusable":true}', flush=True)
    elif m["type"] == "turn":
        bid = sys.argv[min(1 + m["turn"] // players, len(sys.argv) - 1)]
        print(json.dumps({"bid": int(bid), "turn": m["turn"], "note": "mine"}), flush=True)
