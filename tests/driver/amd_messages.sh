#!/usr/bin/env bash
# Usage: amd_messages.sh SUMAC_INFO STAND_IN ARCHITECTURE OTHER_CODE LLVM_MAJOR
#
# What sumac-info says of an AMD GPU that cannot be used. OTHER_CODE is a library with device code
# for another GPU alone.
set -euo pipefail
info=$1 stand_in=$2 arch=$3 other_code=$4 llvm=$5

# says PATTERN [VARIABLE=VALUE...] COMMAND...
says() {
  local report
  report=$(env "${@:2}" 2>&1 || echo "It exited with $?.")
  grep -qPz "(?s)$1" <<<"$report" || { printf '%s\nMissing: %s\n' "$report" "$1" && false; }
}

export STAND_IN_GPUS=$arch
unusable="Devices: none\nStand-in 0 \($arch\) is present but unusable:"

says "Devices:\n  0: Stand-in 0, $arch," "$info"
says 'Rebuild with gfx701 in SUMAC_GPU_ARCHS' STAND_IN_GPUS=gfx701 "$info"
says "$unusable the program has device code of its own" LD_PRELOAD="$other_code" "$info"

# The stand-in puts the generic ISA last, as ROCm does.
if ((llvm == 19)); then
  says "$unusable this ROCm lists a generic ISA.*Use ROCm 6.2" \
    STAND_IN_GPUS="$arch/gfx9-4-generic" "$info"
else
  says "Devices:\n  0: Stand-in 0, $arch," STAND_IN_GPUS="$arch/gfx9-4-generic" "$info"
fi

if /sbin/ldconfig -p | grep 'libhsa-runtime64[.]so '; then
  echo "Skipped a case, since this machine has a libhsa-runtime64.so."
else
  says "$unusable libomptarget opens libhsa-runtime64.so," \
    LD_LIBRARY_PATH= LD_PRELOAD="$stand_in" "$info"
fi

# No kernel runs on the stand-in, so no kind may pass there. It ends the process on a bad launch.
says '\A(?!.*(pass +[0-9.]+\n|process died)).*FAIL: stencil on device 0.*exited with 1' \
  "$info" --check 20000
