#!/usr/bin/env bash
# Programs that map data with GCC's runtime, against the installed package and the stand-in driver.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config gcc g++ gfortran

install_and_move
use_pkg_config "$prefix"
gfortran -c "$(pkg-config --variable=fortran_source sumac)"
for model in openmp openacc; do
  gcc -f$model -foffload=disable "$SOURCE/tests/runtimes/mapped.c" "${sumac_flags[@]}"
  LD_PRELOAD=$STAND_IN ./a.out
  gfortran -f$model -foffload=disable "$SOURCE/tests/runtimes/mapped.F90" sumac.o "${sumac_flags[@]}"
  LD_PRELOAD=$STAND_IN ./a.out
done
g++ -std=c++17 -fopenmp -foffload=disable "$SOURCE/tests/runtimes/gcc_lambda.cpp" "${sumac_flags[@]}"
LD_PRELOAD=$STAND_IN ./a.out
