#!/bin/bash
# Usage: pointers_in_memory.sh COMPILER FLAG...
#
# Fails if Clang keeps one of the kernel templates' pointers to locals in memory, where LLVM 19's
# OpenMP pass can miscompile loads through it. The cure is SUMAC_IN_REGISTERS.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# These point to device or team memory.
harmless='^(layout|plan|space|geometry|slots|shared|words|round|x|out|initial|reader|partials|scratch|tile|tiling|carry|box|path|lambda|warps|levels|state)$'

for file in {scalars,structs,expressions,exact,predicates}.c ../cpp/lambdas.cpp ../bins/test_expressions.c; do
  (cd "$work" && "$@" -w --offload-device-only -S -emit-llvm -fno-discard-value-names \
    -Xclang -disable-llvm-passes "$here/$file")
done
cat "$work"/* | awk -v harmless="$harmless" '
  /^define/ { match($0, /@[^(]*/); name = substr($0, RSTART + 1, RLENGTH - 1); delete moved }
  /= call .*@__kmpc_alloc_shared\(i64 8\)/ { moved[$1 ","] = 1 }
  $1 == "store" && $2 == "ptr" && ($5 in moved) {
    seen++
    pointer = $5
    gsub(/^%|[0-9]*,$/, "", pointer)
    if (pointer !~ harmless) { print name ": " pointer " is kept in memory"; failed = 1 }
  }
  END {
    if (!seen) print "not even a harmless pointer was found, so this check needs mending"
    exit failed || !seen
  }'
