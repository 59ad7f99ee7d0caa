! Scans against the intrinsics on each prefix.
subroutine test_scans()
  use checks
  implicit none
  integer, parameter :: n = 37, m = 4
  integer :: k(n, m), y(n, m), flat(n * m), totals(n), total, i, j
  real(real32) :: running(n)

  flat = numbers(n * m, 8)
  k = reshape(flat, shape(k))
  call sumac_inclusive_scan(k, y, total)
  call check([y] == [(sum(flat(:i)), i = 1, n * m)] .and. total == sum(k), 'array element order')
  call sumac_exclusive_scan(k, y, totals, dim=2, mask=k > 0)
  do j = 1, m
    call check(y(:, j) == sum(k(:, :j - 1), 2, k(:, :j - 1) > 0), 'along a dimension')
  end do
  call check(totals == sum(k, 2, k > 0), 'totals')

  y = k
  call sumac_exclusive_scan(y(:, 2), y(:, 2), initial=-7)
  call check(y(:, 2) == [(sum(k(:i - 1, 2)) - 7, i = 1, n)], 'in place, from an initial value')
  call sumac_inclusive_scan(real(k(:, 1)), running, op=SUMAC_BUILTIN_MAX, initial=-3.0)
  call check(running == [(max(-3, maxval(k(:i, 1))), i = 1, n)], 'running maximum')
  call sumac_inclusive_scan([1, 2, 3, 4, 5], y(:5, 1), offsets=[0_int64, 2_int64, 5_int64])
  call check(y(:5, 1) == [1, 3, 3, 7, 12], 'segments')
end subroutine
