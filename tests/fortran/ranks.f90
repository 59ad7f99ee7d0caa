! Every rank knows the whole field, holds some of its columns, and checks what the others add.
program ranks
  use mpi_f08
  use checks
  implicit none
  integer, parameter :: n = 11, m = 8
  real(real64), parameter :: big = 2.0_real64**200
  real(real64) :: field(n, m), scanned(n, m), rows(n), s
  real(real64), asynchronous :: later
  type(sumac_comm) :: world
  type(sumac_request) :: request
  integer :: rank, rank_count, first, last, cell(2), columns(n), stat, device, i, j
  logical :: done
  external :: test_tiles

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, rank_count)
  world = sumac_mpi_comm(MPI_COMM_WORLD%MPI_VAL)
  ! Uneven parts; of three ranks, the first has no columns.
  first = m * rank**2 / rank_count**2 + 1
  last = m * (rank + 1)**2 / rank_count**2
  field = reshape(numbers(n * m, 10), shape(field))
  field(4, m - 1) = 99

  associate (mine => field(:, first:last))
    call sumac_sum(mine, rows, dim=2, mask=mine > 0, comm=world)
    call check(rows == sum(field, 2, field > 0), 'sums of rows')
    call sumac_dot(mine, mine, s, comm=world)
    call check(s == sum(field**2), 'dot')
    call sumac_argmax(mine, cell, s, comm=world)
    call check(all(cell == maxloc(field)) .and. s == 99, 'argmax')
    call sumac_argmin(mine, columns, dim=2, comm=world)
    call check(columns == minloc(field, 2), 'argmin along the divided dimension')

    cell = -1
    call sumac_argmax(mine, cell, comm=sumac_mpi_comm(MPI_COMM_WORLD%MPI_VAL, root=0))
    call check(cell == merge(maxloc(field), -1, rank == 0), 'root')

    call sumac_max(mine, later, comm=world, request=request)
    call sumac_min(mine, s, comm=world, request=request, stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'still under way')
    call sumac_mpi_wait(request)
    call check(later == 99, 'wait')
    call sumac_min(mine, later, comm=world, request=request)
    done = .false.
    do while (.not. done)
      call sumac_mpi_test(request, done)
    end do
    call check(later == minval(field), 'test')

    call sumac_exclusive_scan(mine, scanned(:, first:last), s, comm=world)
    call check(s == sum(field), 'total of a scan')
    do j = first, last
      call check(scanned(:, j) == [(sum(field(:, :j - 1)) + sum(field(:i - 1, j)), i = 1, n)], 'scan')
    end do
    call sumac_inclusive_scan([1], cell(:1), comm=world)
    call check(cell(1) == rank + 1, 'inclusive scan')
    block
      integer(int64) :: places(2)

      call sumac_exclusive_scan([rank, -1], places, op=SUMAC_BUILTIN_ARGMAX, comm=world)
      call check(places == [max(0, 2 * rank - 1), 2 * rank + 1], 'scanned locations')
    end block

    call sumac_sum(mine, rows, dim=merge(3, 2, rank == 0), comm=world, stat=stat)
    call check(stat == merge(SUMAC_ERROR_ARGUMENT, SUMAC_ERROR_REMOTE, rank == 0), 'one bad rank')
    call sumac_argmin(mine, columns, dim=merge(3, 2, rank == 0), comm=world, stat=stat)
    call check(stat == merge(SUMAC_ERROR_ARGUMENT, SUMAC_ERROR_REMOTE, rank == 0), 'its locations')

    field(1, [1, m]) = 0
    s = sum(field)
    field(1, [1, m]) = [big, -big]
    call sumac_exact_sum(mine, later, comm=world)
    call check(later == s, 'exact sum')
    block
      type(sumac_exact) :: totals(n)
      real(real64), asynchronous :: both(2)

      do j = first, last
        call sumac_exact_add(totals, field(:, j:j), dim=2)
      end do
      call sumac_exact_merge(totals, world)
      call sumac_exact_round(totals, rows)
      call check(sum(rows) == s, 'accumulators')
      call sumac_exact_merge(totals(::2), world, stat)
      call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'contiguous')

      call sumac_exact_sum(mine, later, dims=[1, 2], comm=world)
      call check(later == s, 'dims')
      call sumac_reduce_many([sumac_term(SUMAC_BUILTIN_EXACT_SUM, 1), sumac_term(SUMAC_BUILTIN_MAX, 1)], &
        both, mine, comm=world, request=request)
      call sumac_mpi_wait(request)
      call check(both == [s, big], 'several results')
      call sumac_max(mine, later, comm=sumac_mpi_comm(int(MPI_COMM_WORLD%MPI_VAL, int64), root=0_int64))
      call check(later == big .or. rank /= 0, 'wide integers')
    end block
  end associate

  call test_tiles(world, rank, rank_count)

  device = -1
  call sumac_mpi_pick_device(device, world, stat)
  call check(merge(device >= 0, stat == SUMAC_ERROR_UNAVAILABLE, stat == SUMAC_OK), 'pick_device')
  call test_bins_across()
  call test_quantiles_across()
  call MPI_Finalize()

contains

  include 'sumac/bins_add.inc'

  subroutine test_bins_across()
    type(sumac_bins) :: bins
    real(real64) :: sums(2)
    integer :: counts(2)

    call sumac_reduce_by_index([big * (rank - 1), 1.0_real64], [1, 1 + mod(rank, 2)], sums, comm=world)
    call check(sums == [2, 1], 'sums by index')
    call sumac_histogram([rank], [0, 1, 2], counts, comm=world)
    call check(counts == [1, 2], 'a histogram')
    call sumac_bins_create(bins, 2, 1.0_real64, big, sumac_if_target(.false.))
    call sumac_bins_add(bins, 2, big * (rank - 1))
    call sumac_bins_add(bins, 2, 1.0_real64)
    call sumac_bins_merge(bins, world)
    call sumac_bins_round(bins, sums)
    call check(sums == [0, 3], 'merged bins')
    call sumac_bins_destroy(bins)
  end subroutine

  subroutine test_quantiles_across()
    real(real64) :: median
    integer :: ends(2)

    call sumac_median([rank, 10 * rank + 5], median, comm=world)
    call check(median == 3.5_real64, 'a median')
    call sumac_quantiles([rank], [0.9_real64, 0.1_real64], ends, method=SUMAC_LOWER, comm=world)
    call check(ends == [1, 0], 'quantiles')
  end subroutine
end program
