# shellcheck shell=bash
# Sourced by each packaging test, which then works in an empty folder outside the checkout.
# CTest supplies SOURCE, BUILD, CC, OFFLOAD (0 or 1) and WITH_MPI (0 or 1).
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

# Runs consumer/operator.c as built with the kernel flags. Where there is no device to run it on,
# the device code must at least be in the program.
run_operator_with_kernels() {
  ((!OFFLOAD)) || grep -qF .llvm.offloading <(readelf --sections --wide "$1")
  "$1" with-kernels
}
