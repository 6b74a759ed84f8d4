#!/bin/sh
# A referee in cg-brutaltester's old protocol. In each of three rounds a seat
# answers with two digits, one a line, and the highest sum wins. Any other
# answer puts it out. The argument "brittle" makes that a crash.
read -r _ seed
read -r _ seats
all=$(seq 0 $((seats - 1)))
for seat in $all; do
    eval "sum$seat=0"
    printf '###Input %s\n%s %s\n\n' "$seat" "$seat" "$seed"
done
sum=0
for round in 3 2 1; do
    for seat in $all; do
        eval "sum=\$sum$seat"
        [ "$sum" -lt 0 ] && continue
        printf '###Input %s\r\n%s\r\n###Output %s 2\r\n' "$seat" "$round" "$seat"
        read -r a
        read -r b
        case "$a,$b" in
        [0-9],[0-9]) eval "sum$seat=$((sum + a + b))" ;;
        *)
            [ "$1" = brittle ] && exit 3
            echo "###Error $seat InvalidInput two digits, please" >&2
            eval "sum$seat=-1"
            ;;
        esac
    done
done
end='###End'
for want in $(seq 54 -1 -1); do
    group=
    for seat in $all; do
        eval "sum=\$sum$seat"
        [ "$sum" = "$want" ] && group=$group$seat
    done
    end="$end${group:+ }$group"
done
echo "$end"
exec sleep 600
