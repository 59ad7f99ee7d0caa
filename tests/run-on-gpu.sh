#!/usr/bin/env bash
# Runs the tests from a copied build folder, on a node without CTest.
#   tests/run-on-gpu.sh BUILD [GROUP...]
# Groups: gpu (conformance and hardening; the default), programs (the other suites, the examples,
# the CUDA caller, and MPI through MPIRUN or mpirun), streams (NVIDIA's), cpu (each ISA), large (past 2^32 elements;
# 17 GiB on the device), soak (about two minutes; fills the device), memcheck and racecheck
# (compute-sanitizer), ptx (in place of the first three, where the GPU is newer than the build).
# On NVIDIA, run gpu, programs and streams again with SUMAC_RUNTIME=openmp, which is AMD's path.
# Each job's output goes to a file in LOGS, by default a new temporary folder.
set -uo pipefail
(($# >= 1)) || { sed -n '2,9s/^# //p' "$0" >&2; exit 2; }
build=$1
conformance=$build/tests/conformance/conformance
hardening=$build/tests/hardening/hardening
allocation=$build/tests/hardening/allocation
operators=$build/tests/operators/test_operators
exact=$build/tests/exact/test_exact
bins=$build/tests/bins/test_bins
quantiles=$build/tests/quantiles/test_quantiles
warp=$build/tests/warp/test_warp
warp_suites=(collectives builtins items team)
shift
logs=${LOGS:-$(mktemp -d)}
mkdir -p "$logs"
failures=$(mktemp)
skips=$(mktemp)

# skip NAME REASON
skip() { echo "$1: skipped, since $2" | tee -a "$skips"; }

# job NAME [VARIABLE=VALUE...] COMMAND...: succeeds if the command passed.
job() {
  local log=$logs/$1.log start=$SECONDS verdict=FAILED
  timeout "${JOB_SECONDS:-240}" env "${@:2}" >"$log" 2>&1
  case $? in
  0) verdict=passed ;;
  77)
    verdict=skipped
    echo "$1" >>"$skips"
    ;;
  *) echo "$1" >>"$failures" ;;
  esac
  echo "$1: $verdict in $((SECONDS - start)) s"
  [[ $verdict != FAILED ]] || grep -v '^\[ *\(RUN\|OK\) *\]' "$log" | head -n 12
  # A program passes even if some of its tests skip.
  grep '^skipped: ' "$log" | sort -u | sed "s/^/$1: /"
  [[ $verdict == passed ]]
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

programs() {
  local name mpirun=${MPIRUN:-mpirun}
  # Several of these choose a device themselves, and would pass on the CPU if there were none. This
  # test passes only where both Sumac and a plain target region run on a GPU.
  if ! job gpu_found $device "${warp}_builtins" works_in_a_standard_target_region; then
    skip programs "the first of them did not pass on a GPU"
    return
  fi
  for name in "${warp_suites[@]}"; do
    job "warp.$name" $device "${warp}_$name" &
  done
  job operators $device "$operators" &
  job operators.directive $device SUMAC_ENGINE=directive "$operators" checksum_in_reductions \
    histogram_in_reductions 'a_static_*' 'functions_*' &
  job operators.O0 $device TEST_SCALE=0.5 "${operators}_O0" &
  job operators.pragmas $device "$build/tests/operators/test_operator_pragmas" &
  job exact.operators $device "${exact}_mpfr" 'operators_*' &
  job bins $device "$bins" '-past_*' &
  job bins.own $device "$build/tests/bins/test_own_bins" &
  job quantiles $device TEST_SCALE=4 "$quantiles" '-past_*' &
  job exact.kernels "${exact}_kernels" &
  for name in shapes scans by-index statistics quantiles recipes; do
    job "docs.$name" $device "$build/tests/docs/docs_$name" &
  done
  for name in bounding_box matrix_product time_step update_and_dot warp_spmv; do
    job "example.$name" $device "$build/examples/$name" &
  done
  job example.summary "$build/examples/summary" &
  job check "$build/sumac-info" --check &

  if [[ -x ${operators}_gcc ]]; then
    job operators.gcc $device "${operators}_gcc" &
  else
    skip operators.gcc "the build had no GCC"
  fi
  # Nothing is forced on the rest: they test Sumac's own choice, or mix CPU and GPU ranks.
  if [[ -x $build/tests/packaging/caller_cuda ]]; then
    job cuda_caller "$build/tests/packaging/caller_cuda" &
  else
    skip cuda_caller "the build had no nvcc"
  fi
  for name in cpp/test_cpp_{calls,lambdas} fortran/test_fortran \
    runtimes/test_{gcc,gfortran}_open{mp,acc}; do
    if [[ -x $build/tests/$name ]]; then
      job "${name#*/test_}" "$build/tests/$name" &
    else
      skip "${name#*/test_}" "the build had no compiler for it"
    fi
  done
  if [[ -x $build/tests/mpi/test_mpi ]] && command -v "$mpirun" >/dev/null; then
    local ranks=(OMP_NUM_THREADS=1 OMPI_MCA_rmaps_base_oversubscribe=1)
    job mpi "${ranks[@]}" "$mpirun" -n 7 "$build/tests/mpi/test_mpi" &
    for name in heat deposit; do
      job "example.$name" "${ranks[@]}" "$(dirname "$0")/../examples/mpi/same-history.sh" \
        "$mpirun" "$build/examples/mpi/$name" &
    done
  else
    skip mpi "the build or this node has no MPI"
  fi
}

streams() {
  local campaigns=('*.small' '*.medium' '*.large' '*.staged' '*.resumed')
  job streams "$build/tests/streams/test_streams" &
  job variables "$build/tests/streams/test_variables" &
  job on_stream $device TEST_QUEUE=stream TEST_SCALE=0.2 "$conformance" "${campaigns[@]}" &
  if [[ ${SUMAC_RUNTIME:-} == openmp ]]; then
    skip graphs "calls go through libomptarget"
    return
  fi
  job in_graph $device TEST_QUEUE=graph TEST_SCALE=0.2 "$conformance" "${campaigns[@]}" '-parts*' \
    '-exact*' &
  job guest "$build/tests/streams/test_guest" '-cpu_only*' &
  job example.conjugate_gradient "$build/examples/cuda/conjugate_gradient" &
}

# What needs no `target` region of its own, since libomptarget cannot load PTX.
ptx() {
  local mapped=("$device" "LD_PRELOAD=$build/tests/runtimes/cuda_mappings.module")
  # shellcheck disable=SC2016
  job ptx.found sh -c '"$0" | grep "through PTX"' "$build/sumac-info" || return
  in_parts ptx "" "${mapped[@]}"
  job ptx.check "$build/sumac-info" --check &
  job ptx.hardening "${mapped[@]}" "$hardening" '-soak*' '-process_logs_*' &
  job ptx.operators "${mapped[@]}" "$operators" '-an_operator_serves_*' &
  job ptx.exact "${mapped[@]}" "${exact}_mpfr" 'operators_*' &
  job ptx.bins "${mapped[@]}" "$bins" '-past_*' &
  job ptx.quantiles "${mapped[@]}" "$quantiles" '-past_*' &
  job ptx.streams "$build/tests/streams/test_streams" &
  job ptx.guest "$build/tests/streams/test_guest" '-cpu_only*' &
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
  job bins.large $device "$bins" 'past_*' &
  job quantiles.large $device "$quantiles" 'past_*' &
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
# The tests have device code, so libomptarget starts CUDA as they load. That must be after the
# sanitizer has: libraries start in the reverse of their order in LD_PRELOAD.
sanitize() {
  local name
  # shellcheck disable=SC2016
  local start='LD_PRELOAD=$0:$LD_PRELOAD exec "$@"'
  local checked=("$device" TEST_SCALE="$2" compute-sanitizer --tool "$1" --error-exitcode 1
    --report-api-errors no sh -c "$start" "$build/tests/libtest_offloading.so")
  for name in small medium large; do
    job "$1.$name" "${checked[@]}" "$conformance" "*.$name" &
  done
  for name in "${warp_suites[@]}"; do
    job "$1.warp.$name" "${checked[@]}" "${warp}_$name" &
  done
  job "$1.operators" "${checked[@]}" "$operators" 'matrices_in_*' 'exact_*' 'a_location_*' &
  job "$1.bins" "${checked[@]}" "$bins" '*_match_*' &
  job "$1.quantiles" "${checked[@]}" "$quantiles" '*_lines' 'lines_*' &
  job "$1.exact" "${checked[@]}" "${exact}_mpfr" 'operators_*' &
}

for group in "${@:-gpu}"; do
  case $group in
  gpu) gpu ;;
  programs) programs ;;
  streams) streams ;;
  ptx) ptx ;;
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
echo "$count failed and $(wc -l <"$skips") skipped; the logs are in $logs"
rm "$failures" "$skips"
((count == 0))
