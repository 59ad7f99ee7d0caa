#!/usr/bin/env bash
# Clang 22 compiles the kernels, and a user's operator, for the GPUs that only it knows. Debian's has
# no device runtime, so nothing is linked.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs clang-22

# Its own omp.h cannot be installed beside that of 19.
mkdir borrowed
cp "$("$CC" -print-file-name=include/omp.h)" borrowed

compile() {
  clang-22 -std=gnu11 -O2 -Wall -Wextra -Werror -fopenmp -fopenmp-extensions -fno-math-errno \
    --offload-device-only --offload-arch="$arch" -DSUMAC_KERNEL_ARCHS="$arch" -nogpulib \
    -idirafter borrowed "-I$SOURCE/include" "-I$SOURCE" -o "$arch.out" "$@"
}

# Between them these types have every template. The optimiser would take minutes over them.
kernels=("$SOURCE"/offload/{bins,copy,pass,quantiles,segments,select,topk}/*.c
  "$SOURCE"/src/ops/kernels/{f64,i32,f16,cf32}.c)
for arch in sm_120 gfx950; do
  for file in "${kernels[@]}"; do
    compile -c -emit-llvm -Xclang -disable-llvm-passes "$file"
  done
  compile -S "$SOURCE/src/info/own_kernels.c"
  grep -q '__omp_offloading_.*checksum' "$arch.out"
done
