#!/usr/bin/env bash
# Kernels survive in every kind of library, whichever compiler links them.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
needs gcc g++ gfortran pkg-config

install_and_move
cp -r "$here/libraries" .

configure() {
  FC=gfortran cmake -S libraries -B "$1" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_COMPILER="$2"
}

configure mixed g++
linked=(c_{static,object,static_of_object,static_over_static} cxx_static fortran_{static,own})
cmake --build mixed --target "${linked[@]}" c_shared c_shared_over_static
for file in "${linked[@]}" libshared.so libshared_over_static.so; do
  holds_kernel "mixed/$file" total_launch
done
for program in "${linked[@]}" c_shared c_shared_over_static; do
  "mixed/$program"
done

use_pkg_config "$prefix"
read -ra by_clang <<<"$(pkg-config --variable=kernel_libs sumac)"
read -ra by_others <<<"$(pkg-config --variable=kernel_foreign_libs sumac)"
"$CC" -c libraries/main.c
"$CC" main.o mixed/libstatic.a "${sumac_flags[@]}" "${by_clang[@]}" -o made_c
gfortran -fopenmp libraries/main.f90 mixed/libstatic.a "${sumac_flags[@]}" "${by_others[@]}"
for program in made_c a.out; do
  holds_kernel $program total_launch
  ./$program
done

# A region in C++ needs the compiler that the C files have.
build=mixed
if [[ $("$CC" --version) == *clang* ]]; then
  if cmake --build mixed --target cxx_region &>log; then
    echo "g++ dropped a region without a word."
    exit 1
  fi
  grep -E 'error: .*pragma omp target' log
  build=alike
  configure $build "$("$CC" -print-prog-name=clang++)"
fi
cmake --build $build --target cxx_region
holds_kernel $build/cxx_region main
$build/cxx_region
