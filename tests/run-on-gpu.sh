#!/usr/bin/env bash
# Runs the conformance and hardening suites from a copied build folder, on a node without CTest.
#   tests/run-on-gpu.sh BUILD [GROUP...]
# Groups: gpu (the default), cpu (each ISA), large (past 2^32 elements; 17 GiB on the device),
# soak (about two minutes; fills the device), memcheck and racecheck (compute-sanitizer).
# Each job's output goes to a file in LOGS, by default a new temporary folder.
set -uo pipefail
(($# >= 1)) || { sed -n '2,6s/^# //p' "$0" >&2; exit 2; }
conformance=$1/tests/conformance/conformance
hardening=$1/tests/hardening/hardening
allocation=$1/tests/hardening/allocation
shift
logs=${LOGS:-$(mktemp -d)}
mkdir -p "$logs"
failures=$(mktemp)

# job NAME [VARIABLE=VALUE...] COMMAND...
job() {
  local log=$logs/$1.log start=$SECONDS verdict=FAILED
  timeout "${JOB_SECONDS:-240}" env "${@:2}" >"$log" 2>&1
  case $? in
  0) verdict=passed ;;
  77) verdict=skipped ;;
  *) echo "$1" >>"$failures" ;;
  esac
  echo "$1: $verdict in $((SECONDS - start)) s"
  [[ $verdict != FAILED ]] || grep -v '^\[ *\(RUN\|OK\) *\]' "$log" | head -n 12
}

device=SUMAC_EXECUTOR=device
# The reference takes most of the time, so these parts of the suite run side by side.
parts=('flat*' 'views* axes*' 'rows* columns* parts*' 'segments* keys*' 'scan_flat* scan_sums*'
  'scan_views* scan_axis*' 'scan_segments* exact*' 'top_k* select* many*')

# in_parts NAME SUFFIX [VARIABLE=VALUE...]: starts the tests whose names end in SUFFIX.
in_parts() {
  local part chosen others=()
  for part in "${parts[@]}"; do
    read -ra chosen <<<"$part"
    others+=("${chosen[@]/#/-}")
    job "$1.${part%%\**}" "${@:3}" "$conformance" "${chosen[@]/%/$2}" &
  done
  [[ $2 ]] || job "$1.others" "${@:3}" "$conformance" "${others[@]}" &
}

gpu() {
  in_parts tuned "" $device
  job directive $device SUMAC_ENGINE=directive "$conformance" 'flat*' 'views*' 'one_liners*' \
    'examples*' 'accuracy*' &
  job automatic TEST_SCALE=0.1 "$conformance" 'placement*' '*.small' '*.medium' &
  job one_small_team $device TEST_SCALE=0.05 OMP_NUM_TEAMS=1 OMP_TEAMS_THREAD_LIMIT=1 \
    "$conformance" '*.medium' '*.large' &
  job odd_teams $device TEST_SCALE=0.05 OMP_NUM_TEAMS=3 OMP_TEAMS_THREAD_LIMIT=50 \
    "$conformance" '*.medium' '*.large' &
  job hardening $device "$hardening" '-soak*' &
  job allocation $device "$allocation" 'memory*' &
}

cpu() {
  local isa
  for isa in portable avx2 avx512; do
    job $isa SUMAC_EXECUTOR=cpu SUMAC_ISA=$isa OMP_NUM_THREADS=5 "$conformance" &
  done
}

large() {
  in_parts huge .huge $device TEST_LARGE=1
  job past_32_bits $device TEST_LARGE=1 "$conformance" 'past_32_bits*' &
}

soak() {
  local engine
  for engine in tuned directive; do
    job threads.$engine $device SUMAC_ENGINE=$engine TEST_SOAK=60 "$hardening" 'soak*' &
  done
  wait
  job million_calls $device TEST_SOAK=1 "$allocation" soak_with_a_million_calls
  job nearly_full $device TEST_SOAK=1 "$allocation" soak_with_the_device_nearly_full
}

# The library asks the driver about plain host pointers, and an API error is the answer.
# libomptarget starts CUDA as the library loads, which must be after the sanitizer has: libraries
# start in the reverse of their order in LD_PRELOAD.
sanitize() {
  local tier
  # shellcheck disable=SC2016
  local start='LD_PRELOAD=libsumac.so.1:$LD_PRELOAD exec "$@"'
  for tier in small medium large; do
    job "$1.$tier" $device TEST_SCALE="$2" compute-sanitizer --tool "$1" --error-exitcode 1 \
      --report-api-errors no sh -c "$start" sh "$conformance" "*.$tier" &
  done
}

for group in "${@:-gpu}"; do
  case $group in
  gpu) gpu ;;
  cpu) cpu ;;
  large) large ;;
  soak) soak ;;
  memcheck) sanitize memcheck 0.1 ;;
  racecheck) sanitize racecheck 0.02 ;;
  *) echo "unknown group: $group" | tee -a "$failures" >&2 ;;
  esac
  wait
done
count=$(wc -l <"$failures")
rm "$failures"
echo "$count failed; the logs are in $logs"
((count == 0))
