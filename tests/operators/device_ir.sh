#!/bin/bash
# Usage: device_ir.sh LLVM_TOOLS ARCH PATTERN OBJECT...
#
# Fails if a line of the optimised IR that the objects hold for ARCH matches PATTERN, and names the
# functions. The build has compiled that IR already, so this takes seconds. It also fails for the
# fault of LLVM 19's that <sumac/detail/offload/team_memory.h> describes.
set -euo pipefail
tools=$1 arch=$2 pattern=$3
shift 3
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

for object; do
  "$tools/llvm-objcopy" --dump-section .llvm.offloading="$work/images" "$object" "$work/rest"
  "$tools/clang-offload-packager" "$work/images" --image="file=$work/device.bc,arch=$arch"
  "$tools/llvm-dis" "$work/device.bc" -o -
  rm "$work/device.bc"
done | awk -v pattern="$pattern" '
  /^source_filename/ { file = $3 }
  /^define/ { match($0, /@[^(]*/); name = substr($0, RSTART + 1, RLENGTH - 1); shown = 0 }
  /^define.*@__omp_offloading/ { kernels++ }
  /^define/ { match($0, / #[0-9]+/); group = / amdgpu_kernel / ? "" : substr($0, RSTART + 1, RLENGTH - 1) }
  /^  .*@sumac_team_bytes/ && group { users[name] = group }
  /^attributes.*"amdgpu-no-lds-kernel-id"/ { lacks_number[$2] = 1 }
  /^!.*clang version 19[.]/ {
    for (user in users)
      if (users[user] in lacks_number) {
        print file ", " user ": it uses team memory without sumac_need_team_memory()"
        failed = 1
      }
  }
  /^source_filename/ { delete users; delete lacks_number }
  # functions.c sends a local of its own to the heap on purpose.
  name ~ /_escape_/ && /@__kmpc_alloc_shared/ { next }
  /^  / && !shown && $0 ~ pattern { print file ", " name ":\n" $0; shown = failed = 1 }
  END {
    print "read " kernels + 0 " kernels"
    exit failed || !kernels
  }'
