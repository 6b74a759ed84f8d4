#!/bin/sh
# A Voronoi bot that takes the lowest free vertex. Tests replace of-red.
while read -r line; do
	case $line in
	*'"type":"setup"'*)
		echo 'log-of-red' >&2
		echo '{"ready":true}'
		;;
	*'"type":"turn"'*)
		taken=${line#*'"tokens":[['}
		vertex=0
		while :; do
			case ",${taken%%]]*}," in
			*[!0-9]"$vertex"[!0-9]*) vertex=$((vertex + 1)) ;;
			*) break ;;
			esac
		done
		echo "{\"vertex\":$vertex,\"note\":\"note-of-red\"}"
		;;
	esac
done
