#!/usr/bin/env bash
# The installed headers and library serve strict C11 and C++17, from GCC and from Clang.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config gcc g++ clang-19 clang++-19

install_and_move
use_pkg_config "$prefix"
strict=(-Wall -Wextra -pedantic-errors -Werror)
for compiler in gcc clang-19; do
  $compiler -std=c11 "${strict[@]}" -o caller "$here/c11.c" "${sumac_flags[@]}"
  ./caller
done
for compiler in g++ clang++-19; do
  $compiler -std=c++17 "${strict[@]}" -o caller "$here/cxx17.cpp" "${sumac_flags[@]}"
  ./caller
done
for program in calls lambdas; do
  g++ -std=c++17 -O1 "${strict[@]}" -o caller "$SOURCE/tests/cpp/$program.cpp" "${sumac_flags[@]}"
  ./caller
done
gcc -fopenmp -o caller "$SOURCE/tests/runtimes/gcc_threads.c" "${sumac_flags[@]}"
OMP_PROC_BIND=true ./caller

libdir=$(pkg-config --variable=libdir sumac)
if nm --dynamic --defined-only --format=just-symbols "$libdir"/libsumac*.so |
  grep -vE '^(sumac_|SUMAC_2|$)|:$'; then
  echo "The libraries export those names."
  exit 1
fi
