# shellcheck shell=bash
# Sourced by each packaging test, which then works in an empty folder outside the checkout.
# CTest supplies SOURCE, BUILD, CC, and as 0 or 1 OFFLOAD, EMULATED and WITH_MPI.
set -euxo pipefail

here=$SOURCE/tests/packaging
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset LD_LIBRARY_PATH

cp -r "$here/consumer" .

# first_block LANGUAGE PAGE: prints the page's first code block in that language.
first_block() {
  awk -v fence='```'"$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$SOURCE/$2"
}
first_block c README.md >consumer/readme.c

# Skips the test unless all these programs are there.
needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || { echo "Skipped: there is no $program." && exit 77; }
  done
}

# Sets `prefix` to a Sumac that was installed elsewhere and then moved.
install_and_move() {
  prefix=$work/moved
  cmake --install "$BUILD" --prefix "$work/first" >/dev/null
  mv "$work/first" "$prefix"
}

# Points pkg-config at the Sumac under this prefix, and sets `sumac_flags` to compile and link.
use_pkg_config() {
  PKG_CONFIG_PATH=$(dirname "$(find "$1" -name sumac.pc)")
  export PKG_CONFIG_PATH
  read -ra sumac_flags <<<"$(pkg-config --cflags --libs sumac)"
  sumac_flags+=("-Wl,-rpath,$(pkg-config --variable=libdir sumac)")
}

# holds_kernel FILE NAME: where there is no device to run it on, a kernel whose function has NAME in
# its name must at least be in the file's device code.
holds_kernel() {
  ((OFFLOAD)) || return 0
  objcopy --dump-section .llvm.offloading=images "$1" rest
  grep -qa "__omp_offloading_[0-9A-Za-z_$]*$2" images
}

# Runs consumer/operator.c as built with the kernel flags.
run_operator_with_kernels() {
  holds_kernel "$1" span_launch
  "$1" with-kernels
}
