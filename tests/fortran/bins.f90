! Reductions by index against the intrinsics with a mask, and bins against those.
subroutine test_bins()
  use checks
  implicit none
  integer, parameter :: n = 200, m = 7
  real(real64), parameter :: big = 2.0_real64**200
  real(real64) :: x(n), forces(3, n), sums(m), rounded(m), totals(3, m), halo(-1:m - 2)
  integer :: cells(n), counts(m + 1), stat, b, i
  integer(int64) :: places(m + 1)
  logical :: has_large(m)
  type(sumac_bins) :: bins

  x = numbers(n, 3)
  cells = 1 + modulo(numbers(n, 4), m)
  forces = reshape(numbers(3 * n, 5), shape(forces))
  call sumac_reduce_by_index(x, cells, sums)
  call check(sums == [(sum(x, cells == b), b = 1, m)], 'sums by index')
  call sumac_reduce_by_index(x, int(cells - 2, int64), halo, first=-1, y=x, op=SUMAC_BUILTIN_DOT)
  call check(halo == [(sum(x**2, cells == b), b = 1, m)], 'dots, from another first index')
  totals = 1
  call sumac_reduce_by_index(forces, cells, totals, mask=x > 0, weights=x, initial=totals)
  do i = 1, 3
    call check(totals(i, :) == [(1 + sum(forces(i, :) * x, cells == b .and. x > 0), b = 1, m)], 'rows')
  end do
  call sumac_reduce_by_index(x, cells, places, op=SUMAC_BUILTIN_ARGMAX)
  call check(places == [(maxloc(x, mask=cells == b), b = 1, m + 1)], 'locations by index')
  call sumac_reduce_by_index(x > 45, cells, has_large, op=SUMAC_BUILTIN_ANY)
  call check(has_large .eqv. [(any(x > 45 .and. cells == b), b = 1, m)], 'any by index')
  call sumac_count_by_index(cells, counts)
  call check(counts == [(count(cells == b), b = 1, m + 1)], 'counts by index')
  call sumac_reduce_by_index([1.0_real64, 2.0_real64], [1, 0], sums, stat=stat)
  call check_refused(stat, SUMAC_ERROR_DATA, 'position 1 ')

  call sumac_histogram(x, [-10.0_real64, 0.0_real64, 50.0_real64], counts(:2))
  call check(counts(:2) == [count(x >= -10 .and. x < 0), count(x >= 0)], 'a histogram')
  call sumac_histogram(cells, [1, 2, 4], rounded(:2), weights=x)
  call check(rounded(:2) == [sums(1), sum(sums(2:4))], 'a weighted histogram')

  call sumac_bins_create(bins, m, 0.1_real64, 100 * big, sumac_if_target(.false.))
  do i = 1, 3 * n
    associate (k => 1 + mod(i, n))
      call sumac_bins_add(bins, cells(k), x(k) * merge(0.1_real64, big * merge(1, -1, i > n), i > 2 * n))
    end associate
  end do
  call sumac_bins_round(bins, rounded)
  call sumac_reduce_by_index(x * 0.1_real64, cells, sums)
  call check(rounded == sums, 'bins')
  call sumac_bins_add(bins, 1, 1e-3_real64 / 3)
  call sumac_bins_round(bins, rounded, stat=stat)
  call check_refused(stat, SUMAC_ERROR_DATA, 'the term 0.000333')
  call sumac_bins_clear(bins)
  call sumac_bins_add(bins, 0, 1.0_real64)
  call sumac_bins_round(bins, rounded, stat=stat)
  call check_refused(stat, SUMAC_ERROR_DATA, 'index -1')
  call sumac_bins_destroy(bins)

contains

  include 'sumac/bins_add.inc'
end subroutine
