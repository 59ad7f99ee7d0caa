// The calls of a solver's loop, each beside its peer and its target. Prints a Markdown table, and
// exits with 1 if an answer is wrong.
#include "compare.cuh"
#include "expression.h"
#include "iteration.h"
#include "long_calls.cuh"

#include <cub/device/device_reduce.cuh>

namespace {

constexpr int chain = 100, side = 512, cells = side * side, longest = 1 << 16;
constexpr size_t scratch_bytes = 1 << 20;

cudaStream_t stream;
sumac_queue *queue;
float *ones, *on_device;
void *scratch;

// Between 2^10 and 2^11 elements, in more shapes than the library keeps plans for.
int width_of(int call) { return 32 + call % 7; }
int height_of(int call) { return 32 + call % 19; }
int length_of(int call) { return width_of(call) * height_of(call); }

void require_sum(sumac_status status, const float &sum, int expected) {
  check(status);
  require(sum == static_cast<float>(expected), "a sum is wrong");
}

float fetch(const float *address) {
  float value = 0;
  check(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

void changing_shapes() {
  float sum = 0;
  const Call flat = [&](int call) {
    require_sum(sumac_sum_f32(nullptr, ones, length_of(call), &sum), sum, length_of(call));
  };
  const auto against_flat = [&](const char *name, const Call &own) {
    compare(name, own, "flat sum", flat, 1, 1.3);
  };
  against_flat("dot", [&](int call) {
    const int n = length_of(call);
    require_sum(sumac_dot_f32(nullptr, ones, ones + 4096, n, &sum), sum, n);
  });
  against_flat("box", [&](int call) {
    require_sum(sumac_sum_2d_f32(nullptr, ones, width_of(call), height_of(call), 64, &sum), sum,
                length_of(call));
  });
  int width = 0;
  against_flat("axis", [&](int call) {
    const int64_t extents[] = {height_of(call), width = width_of(call)};
    sumac_options options = {sizeof options};
    options.axis_count = options.axes[0] = 1;
    check(sumac_reduce(nullptr, SUMAC_SUM, sumac_row_major(ones, SUMAC_F32, 2, extents),
                       sumac_vector(on_device, SUMAC_F32, extents[0]), &options));
  });
  require_sum(SUMAC_OK, fetch(on_device), width);
  against_flat("exact sum", [&](int call) {
    require_sum(sumac_exact_sum_f32(nullptr, ones, length_of(call), &sum), sum, length_of(call));
  });
  against_flat("expression", [&](int call) {
    const int n = length_of(call), factor = call % 101;
    require_sum(bench_scaled_sum(ones, n, static_cast<float>(factor), &sum), sum, n * factor);
  });
}

Call on_stream(const std::function<void()> &submit) {
  return [submit](int) {
    for (int i = 0; i < chain; i++)
      submit();
    check(cudaStreamSynchronize(stream));
  };
}

Call in_graph(const std::function<void()> &submit) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < chain; i++)
    submit();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&executable, graph, 0));
  return [executable](int) {
    check(cudaGraphLaunch(executable, stream));
    check(cudaStreamSynchronize(stream));
  };
}

void chains(const char *name_on_stream, const char *name_in_graph, int n) {
  const auto own = [n] { check(sumac_sum_f32(queue, ones, n, on_device)); };
  const auto cub = [n] {
    size_t bytes = scratch_bytes;
    check(cub::DeviceReduce::Sum(scratch, bytes, ones, on_device + 1, n, stream));
  };
  compare(name_on_stream, on_stream(own), "CUB", on_stream(cub), chain, 0, 4.5);
  check(cudaMemsetAsync(on_device, 0, sizeof *on_device, stream));
  compare(name_in_graph, in_graph(own), "CUB", in_graph(cub), chain, 0, 2.5);
  require_sum(SUMAC_OK, fetch(on_device), n);
}

// The iteration as a CUDA program would have it.
__global__ void apply(solver s) {
  const int i = blockIdx.x * threads + threadIdx.x, row = i / side, column = i % side;
  const double *p = s.p + i;
  const double ap = 4 * *p - (column > 0 ? p[-1] : 0) - (column + 1 < side ? p[1] : 0) -
                    (row > 0 ? p[-side] : 0) - (row + 1 < side ? p[side] : 0);
  add_to(s.pap, *p * ap);
  s.ap[i] = ap;
  if (i == 0)
    *s.next_rr = 0;
}

__global__ void step(solver s) {
  const int i = blockIdx.x * threads + threadIdx.x;
  const double alpha = *s.rr / *s.pap;
  const double x = s.x[i] + alpha * s.p[i], r = s.r[i] - alpha * s.ap[i];
  s.x[i] = x;
  s.r[i] = r;
  add_to(s.next_rr, r * r);
}

__global__ void turn(solver s) {
  const int i = blockIdx.x * threads + threadIdx.x;
  s.p[i] = s.r[i] + *s.next_rr / *s.rr * s.p[i];
  if (i == 0)
    *s.pap = 0;
}

__global__ void restart(solver s) {
  const int i = blockIdx.x * threads + threadIdx.x;
  s.x[i] = 0;
  s.r[i] = s.p[i] = 1;
  if (i == 0) {
    *s.rr = cells;
    *s.pap = 0;
  }
}

void solver_iterations() {
  double *memory = nullptr;
  check(cudaMalloc(&memory, sizeof(double[4 * cells + 3])));
  double *const scalars = memory + 4 * cells;
  solver s = {memory,  memory + cells, memory + 2 * cells, memory + 3 * cells,
              scalars, scalars + 1,    scalars + 2,        side};
  const auto own = [&] { check(iterate(queue, &s)); };
  const auto cuda = [&] {
    apply<<<cells / threads, threads, 0, stream>>>(s);
    step<<<cells / threads, threads, 0, stream>>>(s);
    turn<<<cells / threads, threads, 0, stream>>>(s);
    std::swap(s.rr, s.next_rr);
  };
  const auto afresh = [&](const Call &iterations) -> Call {
    return [&s, iterations](int call) {
      restart<<<cells / threads, threads, 0, stream>>>(s);
      iterations(call);
    };
  };
  const auto residual_of = [&](const Call &solve) {
    double rr = 0;
    solve(0);
    check(cudaMemcpy(&rr, s.rr, sizeof rr, cudaMemcpyDeviceToHost));
    return rr;
  };
  const Call peer = afresh(on_stream(cuda));
  const Call ways[] = {afresh(on_stream(own)), afresh(in_graph(own))};
  for (const Call &way : ways)
    require(std::abs(residual_of(way) / residual_of(peer) - 1) < 1e-6, "a residual is wrong");
  compare("solver iteration on a stream", ways[0], "CUDA on a stream", peer, chain, 1.3);
  compare("solver iteration in a graph", ways[1], "CUDA on a stream", peer, chain, 1.3);
}

} // namespace

int main() {
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(sumac_queue_on_stream(stream, &queue));
  check(cudaMalloc(&ones, longest * sizeof *ones));
  check(cudaMalloc(&on_device, 1024));
  check(cudaMalloc(&scratch, scratch_bytes));
  const std::vector<float> host(longest, 1);
  check(cudaMemcpy(ones, host.data(), longest * sizeof *ones, cudaMemcpyHostToDevice));
  std::puts("| Call | µs | Against | µs | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|");
  changing_shapes();
  chains("sum of 2^10 on a stream", "sum of 2^10 in a graph", 1 << 10);
  chains("sum of 2^16 on a stream", "sum of 2^16 in a graph", longest);
  solver_iterations();
  compare_long_calls();
}
