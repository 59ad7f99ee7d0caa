// Timing a call beside its peer, and what the peers share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <functional>
#include <sumac/sumac.h>
#include <vector>

constexpr int threads = 256;

inline void require(bool condition, const char *complaint) {
  if (!condition) {
    std::fprintf(stderr, "%s\n", complaint);
    std::exit(1);
  }
}
inline void check(sumac_status status) { require(status == SUMAC_OK, sumac_last_error()); }
inline void check(cudaError_t error) { require(error == cudaSuccess, cudaGetErrorString(error)); }

// The argument counts the calls, so that each can have another shape.
using Call = std::function<void(int)>;

inline double median_microseconds(const Call &call) {
  static int calls;
  std::vector<double> samples;
  for (int i = 0; i < 201; i++) {
    const auto start = std::chrono::steady_clock::now();
    call(calls++);
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    samples.push_back(time.count());
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

// The sides take turns, and each keeps its least median.
inline void compare(const char *name, const Call &own, const char *peer_name, const Call &peer,
                    int calls, double most_ratio, double most_microseconds = 0) {
  double times[2] = {INFINITY, INFINITY};
  for (int turn = 0; turn < 6; turn++)
    times[turn % 2] = std::min(times[turn % 2], median_microseconds(turn % 2 ? peer : own) / calls);
  const double ratio = times[0] / times[1];
  std::printf("| %s | %.1f | %s | %.1f | %.2f | %.1f%s | %s |\n", name, times[0], peer_name,
              times[1], ratio, most_ratio + most_microseconds, most_ratio ? "" : " µs",
              (most_ratio ? ratio <= most_ratio : times[0] <= most_microseconds) ? "met"
                                                                                 : "missed");
}

// A block adds its sum to a total that has been cleared, so the bits vary from run to run.
__device__ inline void add_to(double *total, double term) {
  using Block = cub::BlockReduce<double, threads>;
  __shared__ Block::TempStorage room;
  const double sum = Block(room).Sum(term);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}
