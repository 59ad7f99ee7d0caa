#!/usr/bin/env bash
# Usage: check.sh SUMAC_INFO FAULTS EMULATED
#
# The check passes on a sound library, and names exactly the kinds that faults.c spoils.
set -euo pipefail
info=$1 faults=$2 emulated=$3
unset SUMAC_ISA

# run STATUS COMMAND...: sets `report`, and fails unless the command exits with that status.
run() {
  local status=0
  report=$("${@:2}" 2>&1) || status=$?
  echo "$report"
  ((status == $1))
}

says() { grep -qE "$1" <<<"$report" || { echo "Missing: $1" && false; }; }

for arguments in --chek '--check 10' '--check 30000x' '--check 30000 1'; do
  # shellcheck disable=SC2086  # they are several words
  run 2 "$info" $arguments
  says '^usage: '
done
SUMAC_WAIT=never run 1 "$info" --check 20000
says 'SUMAC_WAIT: unknown value'

if ! run 0 "$info" --check 20000; then
  says 'nothing to compare'
  echo "Skipped: this CPU has one ISA, and there is no device."
  exit 77
fi
says '^Sumac [0-9]'
says '^exact sum +ref +[0-9.]+( +pass +[0-9.]+)+$'
says '^Check: [1-9][0-9]+ passed, 0 failed, 0 skipped$'
if ((emulated)); then
  says 'device 0 +device 1 +device 2 +device 3$'
  says '^stencil +ref +[0-9.]+( +pass +[0-9.]+){4,}$'
fi
compared=$(grep '^sum  ' <<<"$report" | grep -o pass | wc -l)

run 1 env LD_PRELOAD="$faults" "$info" --check 20000
says '^FAIL: variance on .*: f64 result 0 of 1 is '
says '^FAIL: exact sum on .*: f64 result 0 of 1 is '
says '^FAIL: exact sums of rows on .*: f64 result 539 of 540 is '
says '^FAIL: selection on .*: i64 result 0 of 1 is '
says '^FAIL: shared pass on .*: its process died: Killed'
says '^FAIL: histogram on .*: i64 result 0 of 200 is '
says "^Check: [1-9][0-9]+ passed, $((6 * compared)) failed, 0 skipped$"
