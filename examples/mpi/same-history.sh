#!/bin/sh
# usage: same-history.sh MPIRUN PROGRAM
# Checks that an example prints the same on 1, 2, 3 and 7 ranks, on the CPU and on devices.
set -eu
mpirun=$1
program=$2

expected=$("$mpirun" -n 1 "$program" none)
for run in 1:all 2:all 3:even 7:none 7:even; do
  history=$("$mpirun" -n "${run%:*}" "$program" "${run#*:}")
  if [ "$history" != "$expected" ]; then
    printf 'One CPU rank gave:\n%s\nbut %s gave:\n%s\n' "$expected" "$run" "$history"
    exit 1
  fi
done
echo "Every run gave these last lines, and the same ones before them:"
echo "$expected" | tail -n 2
