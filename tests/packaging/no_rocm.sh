#!/usr/bin/env bash
# Without ROCm's device libraries the kernel flags still build for AMD. A plug-in that lacked that
# code would make libomptarget abort in the next built-in call.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config
[[ $STAND_IN ]] || { echo "Skipped: there is no stand-in HSA runtime." && exit 77; }

cmake -S "$SOURCE" -B build -G Ninja -DSUMAC_{MPI,BUILD_TESTS,BUILD_BENCH}=OFF \
  -DSUMAC_GPU_ARCHS="$ARCHS" -DSUMAC_CUDA_PATH="$CUDA" -DSUMAC_ROCM_DEVICE_LIBS="$work" &>log
grep 'no ROCm device libraries for gfx' log

flags() { pkg-config --define-variable=libdir="$BUILD" --variable="$1" build/sumac.pc; }
read -ra compile <<<"$(flags kernel_cflags)"
read -ra link <<<"$(flags kernel_libs)"
sumac=("-L$BUILD" -lsumac "-Wl,-rpath,$BUILD")

"$CC" -fPIC -c "$here/late/plug_in.c" "${compile[@]}"
"$CC" -shared -o plug_in.so plug_in.o "${link[@]}" "${sumac[@]}"
"$CC" -o loader "$here/late/loader.c" "-I$SOURCE/include" "${sumac[@]}"
LD_LIBRARY_PATH=$STAND_IN STAND_IN_GPUS=$(grep -om1 'gfx[0-9a-f]*' <<<"$ARCHS" | sed -n 1p) \
  CUDA_VISIBLE_DEVICES=-1 ./loader ./plug_in.so
