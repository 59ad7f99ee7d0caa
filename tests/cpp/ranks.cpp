// <sumac/mpi.hpp>, on three ranks. The middle one has no points.
#include "expect.hpp"
#include <sumac/mpi.hpp>

int main() {
  MPI_Init(nullptr, nullptr);
  const int status = run([] {
    MPI_Comm world = MPI_COMM_WORLD;
    int rank = 0;
    MPI_Comm_rank(world, &rank);
    const double parts[3][2] = {{1e30, 3}, {}, {-1e30, 4}};
    const double *x = parts[rank];
    const int n = rank == 1 ? 0 : 2;
    const auto element = [=](int64_t i) { return x[i]; };
    EXPECT(sumac::transform_allreduce(world, n, sumac::exact_sum<>(), element) == 7);
    EXPECT(sumac::transform_allreduce(world, n, sumac::min<>(), element) == -1e30);
    EXPECT(sumac::transform_allreduce(world, n, sumac::argmin<>(), element).index == 2);
    const auto places = sumac::transform_allreduce(
        world, n, sumac::argmax<>(), [=](int64_t i) { return std::array{x[i], -x[i]}; });
    EXPECT(places[0].index == 0 && places[1].index == 2);
    EXPECT(
        sumac::merge(world, sumac::accumulate(sumac::exact_sum(), sumac::array(x, n))).rounded() ==
        7);
    int64_t count = 0;
    sumac::allreduce(world, sumac::count(), sumac::array(x, n), count);
    EXPECT(count == 4);
    const int indices[] = {0, 1};
    const double edges[] = {0, 3.5, 5};
    double sums[2];
    int counts[2];
    sumac::allreduce_by_index(world, sumac::sum(), sumac::array(x, n), sumac::array(indices, n),
                              sums);
    sumac::allreduce_histogram(world, sumac::array(x, n), edges, counts);
    EXPECT(sums[0] == 0 && sums[1] == 7 && counts[0] == 1 && counts[1] == 1);
    EXPECT(sumac::allreduce_median(world, sumac::array(x, n)) == 3.5);
    sumac::allreduce_quantiles(world, sumac::array(x, n), {1.0, 0.0}, sums);
    EXPECT(sums[0] == 1e30 && sums[1] == -1e30);
    const sumac::bins bins(sumac::if_target(false), 2, 1, 1e30);
    bins.adder().add(rank % 2, rank);
    sumac::merge(world, bins);
    bins.round(sums);
    EXPECT(sums[0] == 2 && sums[1] == 1);
  });
  MPI_Finalize();
  return status;
}
