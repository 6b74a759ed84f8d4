#!/bin/sh
# A bot that always makes one call. Tests replace CALL.
while read -r line; do
	case $line in
	*'"type":"setup"'*) echo '{"ready":true}' ;;
	*'"type":"turn"'*) echo "{\"call\":${1:-CALL},\"why\":\"reason-${1:-CALL}\"}" ;;
	esac
done
