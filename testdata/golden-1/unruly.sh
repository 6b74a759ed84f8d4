#!/bin/sh
# Passes, but breaks the rules on turn 2, crashes on turn 4 and prints no move on turn 6.
while read -r line; do
  case $line in
  *'"type":"setup"'*) echo '{"ready":true,"futures":[{"source":0,"target":3}]}' ;;
  *'"turn":2,'*'"credit"'*) echo '{"claim":{"source":-1,"target":-2}}' ;;
  *'"turn":2,'*) echo '{"vertex":-1}' ;;
  *'"turn":4,'*) exit 3 ;;
  *'"turn":6,'*) echo '{"nothing":1}' ;;
  *'"type":"turn"'*) echo '{"pass":true,"note":"waiting"}' ;;
  esac
done
