#!/bin/sh
while read -r line; do
  case $line in
  *'"setup"'*) echo '{"ready":true}' ;;
  *'"turn"'*) echo '{"vertex":4}' ;;
  esac
done
