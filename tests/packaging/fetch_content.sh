#!/usr/bin/env bash
# An outside project fetches Sumac from a git URL, and builds all of it with GCC.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs git gcc

# A repository of the files as they are now, committed or not.
git init --quiet origin
cp -r "$SOURCE"/{CMakeLists.txt,cmake,include,src,cpu,offload} origin
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign -m Sumac

# With no build type nothing is optimised, which keeps this second build of the library short.
CC=gcc cmake -S consumer -B build -G Ninja -DWITH_MPI="$WITH_MPI" -DSUMAC_WERROR=ON \
  -DSUMAC_URL="file://$work/origin" -DSUMAC_COMMIT="$(git -C origin rev-parse HEAD)"
cmake --build build
build/readme
build/operator without-kernels
((!WITH_MPI)) || build/ranks
