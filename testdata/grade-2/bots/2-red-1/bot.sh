#!/bin/sh
while read -r line; do
  case $line in
  *'"setup"'*) echo '{"ready":true}' ;;
  *'"turn"'*) echo '{"pass":true}' ;;
  esac
done
