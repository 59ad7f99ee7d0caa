#!/usr/bin/env bash
# The manual's C++ program builds in a project that has only C++, with Clang and with GCC.
# shellcheck source=tests/packaging/common.sh
. "$(dirname "$0")/common.sh"
clang='clang++-19'
((!OFFLOAD)) || clang=$(dirname "$(realpath "$CC")")/clang++
needs g++ "$clang"

install_and_move
mkdir project
first_block cpp docs/cpp.md >project/demo.cpp
{
  echo 'cmake_minimum_required(VERSION 3.25)'
  echo 'project(demo LANGUAGES CXX)'
  first_block cmake docs/cpp.md
} >project/CMakeLists.txt

compilers=("$clang")
((OFFLOAD)) || compilers+=(g++)
for compiler in "${compilers[@]}"; do
  rm -rf build
  CXX=$compiler cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build build
  build/demo | grep -x '3.75 at 2; 2000 and 1000'
done
# Emulated kernels are host code.
((EMULATED)) || holds_kernel build/demo lambda_line_kernel
