# The seats bid at once. Each has a secret, and hears only its own bids. Whoever
# bids 9 wins on the spot, whatever the scores.
import json
import sys

for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "start":
        seats, left = range(m["players"]), m["rules"]["rounds"]
        scores = [0 for _ in seats]
        step = {"reusable": True, "setup": [f"secret-{s}" for s in seats], "stats": {"rounds": left}}
    else:
        left -= 1
        step = {"moves": [], "illegal": []}
        for a in m["answers"]:
            seat, bid = a["seat"], a.get("move", {}).get("bid", 0)
            if bid == 9:
                step.update(over=True, ranks=[1 if s == seat else 2 for s in seats], reason="a nine")
            elif bid in (0, 1, 2):
                scores[seat] += bid
                step["moves"].append({"seat": seat, "move": {"own": f"bid-{seat}"}, "to": [seat]})
            else:
                step["illegal"].append({"seat": seat, "detail": "bid 0, 1, 2 or 9"})
        step["moves"].append({"seat": 0, "move": {"left": left}})
    step.update(scores=scores, picture={"grid": [str(s) * scores[s] + "." for s in seats]})
    if left == 0:
        step["over"] = True
    if "over" not in step:
        step["ask"] = [{"seat": s, "state": f"hand-{s}"} for s in seats]
    print(json.dumps(step), flush=True)
