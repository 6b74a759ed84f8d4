#!/bin/sh
# A game for tests. Each seat is shown a card and calls a number, which is its
# score. The lower call wins. A call of 13 makes the referee fail.
call() { echo "$line" | sed -n "s/.*\"seat\":$1[^}]*\"call\":\([0-9]*\).*/\1/p"; }

while read -r line; do
	case $line in
	*'"type":"start"'*)
		probe=${line#*'"probe":"'}
		seen=0
		if [ -e "${probe%%\"*}" ]; then seen=1; fi
		printf '{"reusable":true,"setup":["hand-0","hand-1"],"picture":{"grid":["whole-deal"]},'
		echo '"ask":[{"seat":0,"state":"card-0"},{"seat":1,"state":"card-1"}]}'
		;;
	*'"call":13'*)
		echo 'unlucky' >&2
		exit 3
		;;
	*)
		a=$(call 0) b=$(call 1)
		a=${a:-99} b=${b:-99}
		printf '{"moves":[{"seat":0,"move":"whisper-0","to":[0]},{"seat":1,"move":"whisper-1","to":[1]},{"seat":0,"move":"aloud"}],'
		echo "\"over\":true,\"scores\":[$a,$b],\"ranks\":[$((1 + (a > b))),$((1 + (b > a)))],\"stats\":{\"probe_seen\":$seen}}"
		;;
	esac
done
