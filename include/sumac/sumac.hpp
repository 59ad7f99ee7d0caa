// Sumac for C++17: typed calls, and loops whose bodies are lambdas. docs/cpp.md is the manual.
//
// Every call may take a queue first. A call that fails throws a sumac::error.
#ifndef SUMAC_SUMAC_HPP
#define SUMAC_SUMAC_HPP

#include <sumac/detail/cpp/bins.hpp>
#include <sumac/detail/cpp/builtins.hpp>
#include <sumac/detail/cpp/calls.hpp>
#include <sumac/detail/cpp/quantiles.hpp>
// nvcc cannot compile the kernel templates.
#ifndef __CUDACC__
#include <sumac/detail/cpp/lambdas.hpp>
#endif

#endif
