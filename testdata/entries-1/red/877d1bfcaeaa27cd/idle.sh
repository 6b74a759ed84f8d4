#!/bin/sh
# Passes on every turn.
while read -r line; do
  case $line in
  *\"setup\"*) echo '{"ready":true}' ;;
  *\"type\":\"turn\"*) echo '{"pass":true}' ;;
  esac
done
