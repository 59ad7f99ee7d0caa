#!/usr/bin/env bash
# The tarball and the .deb each run the README's example, and the .deb names what it needs.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs pkg-config dpkg-deb dpkg-shlibdeps file

run_readme_example() {
  use_pkg_config "$1"
  cc -o readme consumer/readme.c "${sumac_flags[@]}"
  ./readme
  "$(find "$1" -name sumac-info)"
}

cpack --config "$BUILD/CPackConfig.cmake" -B packages
mkdir tarball
tar -C tarball -xf packages/sumac-*.tar.gz
run_readme_example "$work/tarball"
dpkg-deb --extract packages/sumac_*.deb deb
run_readme_example "$work/deb"

# Each library that ours load must come from a package that the .deb depends on.
depends=$(dpkg-deb --field packages/sumac_*.deb Depends)
for library in "$(pkg-config --variable=libdir sumac)"/libsumac*.so; do
  for needed in $(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^libsumac/ { print $2 }'); do
    grep -qwFf <(dpkg-query --search "*/$needed" | cut -d: -f1) <<<"$depends"
  done
done
