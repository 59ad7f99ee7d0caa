#!/usr/bin/env bash
# An outside project builds and runs against a moved installation, through find_package().
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"

install_and_move
"$prefix/bin/sumac-info"
if grep -rlF -e "$SOURCE" -e "$work/first" "$prefix" --include='*.cmake' --include='*.pc'; then
  echo "Those files name the checkout or the first prefix."
  exit 1
fi

# With no build type, kernels are compiled at -O0.
cmake -S consumer -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DWITH_MPI="$WITH_MPI"
cmake --build build
build/readme
run_operator_with_kernels build/operator
((!WITH_MPI)) || build/ranks
