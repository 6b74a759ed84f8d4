"""The baselines of Connect Four. The argument names one: random or lookahead."""

import json
import random
import sys

Board = list[str]


def open_columns(board: Board) -> list[int]:
    return [x for x, cell in enumerate(board[0]) if cell == "."]


def landing_row(board: Board, x: int) -> int:
    return sum(row[x] == "." for row in board) - 1


def wins(board: Board, x: int, seat: int) -> bool:
    y = landing_row(board, x)

    def run(dx: int, dy: int) -> int:
        length, u, v = 0, x + dx, y + dy
        while 0 <= v < len(board) and 0 <= u < len(board[v]) and board[v][u] == str(seat):
            length, u, v = length + 1, u + dx, v + dy
        return length

    return any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)])


def lookahead(board: Board, seat: int) -> int:
    def worth(x: int) -> tuple[bool, bool, float]:
        after, y = board.copy(), landing_row(board, x)
        after[y] = after[y][:x] + str(seat) + after[y][x + 1 :]
        safe = not any(wins(after, reply, 1 - seat) for reply in open_columns(after))
        return wins(board, x, seat), safe, 3 * random.random() - abs(x - len(board[0]) // 2)

    return max(open_columns(board), key=worth)


def any_column(board: Board, seat: int) -> int:
    return random.choice(open_columns(board))


choose = {"random": any_column, "lookahead": lookahead}[sys.argv[1]]
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        seat = message["seat"]
        random.seed(message["seed"])
        print(json.dumps({"ready": True, "reusable": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"column": choose(message["state"]["board"], seat)}), flush=True)
