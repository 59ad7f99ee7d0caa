#!/usr/bin/env bash
# A Makefile builds and runs against a moved installation, through pkg-config.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config make gcc

install_and_move
use_pkg_config "$prefix"
cd consumer
make readme operator operator_gcc
./readme
run_operator_with_kernels ./operator
./operator_gcc without-kernels
if ((WITH_MPI)); then
  make ranks
  ./ranks
fi
