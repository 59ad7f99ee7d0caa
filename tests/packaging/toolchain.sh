#!/usr/bin/env bash
# Configuring refuses a toolchain that could not reach the GPU, and names the cure.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs gcc

# refused PATTERN ARGUMENT...: configuring with these arguments fails with that message.
refused() {
  if cmake -S "$SOURCE" -B build -G Ninja -DSUMAC_{MPI,BUILD_TESTS,BUILD_BENCH}=OFF "${@:2}" &>log; then
    echo "That was accepted."
    exit 1
  fi
  grep -E "$1" <(tr -s ' \n' ' ' <log)
}

mkdir -p cuda/{bin,include,nvvm/libdevice}
printf '#!/bin/sh\necho "Cuda compilation tools, release 13.0, V13.0.88"\n' >cuda/bin/ptxas
chmod +x cuda/bin/ptxas
touch cuda/bin/nvlink

refused 'is CUDA 13.*see no GPU.*scripts/setup --cuda' -DSUMAC_GPU_ARCHS=sm_90 -DSUMAC_CUDA_PATH="$work/cuda"
rmdir cuda/include
refused 'lacks one of' -DSUMAC_GPU_ARCHS=sm_90
refused 'Give native, none, host' -DSUMAC_GPU_ARCHS=h100
refused 'Give native, none, host' -DSUMAC_GPU_ARCHS=host,sm_90
refused 'cannot build for gfx950.*take Clang 22' -DSUMAC_GPU_ARCHS=gfx950
refused 'always a shared library' -DSUMAC_GPU_ARCHS=none -DBUILD_SHARED_LIBS=OFF
CC=gcc refused 'needs Clang 19' --fresh -DSUMAC_GPU_ARCHS=gfx90a
