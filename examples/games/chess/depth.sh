#!/bin/sh
# depth.sh N ENGINE... runs an engine, and makes each of its searches one to depth N.
# The game's own option "depth" holds for both seats. This holds for one entrant.
depth=$1
shift
while IFS= read -r line; do
  case $line in "go "*) line="go depth $depth" ;; esac
  printf '%s\n' "$line"
done | "$@"
