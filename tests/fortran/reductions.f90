! Each reduction against the intrinsics.
subroutine test_reductions()
  use, intrinsic :: ieee_arithmetic
  use checks
  implicit none
  integer, parameter :: nx = 13, ny = 6, nz = 5
  integer(int32) :: k(nx, ny, nz)
  real(real64) :: x(nx, ny, nz), y(nx, ny, nz), s

  k = reshape(numbers(size(k), 5), shape(k))
  x = k
  y = reshape(numbers(size(y), 6), shape(y))
  call whole_arrays()
  call dimensions_and_masks()
  call types()
  call logicals_and_bits()
  call exact_sums()

contains

  subroutine whole_arrays()
    type(sumac_range_f64) :: range
    type(sumac_statistics_f64) :: statistics
    type(sumac_covariance_f64) :: joint
    real(real64) :: mean, squares, sums(3)

    mean = sum(x) / size(x)
    squares = sum((x - mean)**2)
    call sumac_prod(x(:5, 1, 1), s)
    call check(s == product(x(:5, 1, 1)), 'prod')
    call sumac_min(x, s)
    call check(s == minval(x), 'min')
    call sumac_max(x, s)
    call check(s == maxval(x), 'max')
    call sumac_minmax(x, range)
    call check(range%min == minval(x) .and. range%max == maxval(x), 'minmax')
    call sumac_absmax(x - 3, s)
    call check(s == maxval(abs(x - 3)), 'absmax')
    call sumac_asum(x, s)
    call check(s == sum(abs(x)), 'asum')
    call sumac_sumsq(x, s)
    call check(s == sum(x**2), 'sumsq')
    call sumac_nrm2(x, s)
    call check(near(s, norm2(x)), 'nrm2')
    call sumac_mean(x, s)
    call check(near(s, mean), 'mean')
    call sumac_variance(x, s, ddof=1)
    call check(near(s, squares / (size(x) - 1)), 'variance')
    call sumac_stddev(x, s, ddof=1)
    call check(near(s * s, squares / (size(x) - 1)), 'stddev')
    call sumac_covariance(x, -x, joint, ddof=1)
    call check(near(joint%covariance, -s * s) .and. near(joint%correlation, -1d0), 'covariance')
    call sumac_exact_mean(x, s, weights=x * x)
    call check(near(s, sum(x**3) / sum(x * x)), 'exact mean with weights')
    call sumac_logsumexp(x, s)
    call check(near(s, maxval(x) + log(sum(exp(x - maxval(x))))), 'logsumexp')
    call sumac_statistics(x, statistics)
    call check(statistics%count == size(x) .and. statistics%max == maxval(x), 'statistics')
    call check(near(statistics%variance, squares / size(x)), 'variance of statistics')
    call sumac_sum(x, s, weights=y)
    call check(s == sum(x * y), 'weights')
    call sumac_dot(x(:, 2, 2), y(:, 3, 3), s)
    call check(s == dot_product(x(:, 2, 2), y(:, 3, 3)), 'dot')
    call sumac_distance_l1(x, y, s)
    call check(s == sum(abs(x - y)), 'distance_l1')
    call sumac_distance_sq(x, y, s)
    call check(s == sum((x - y)**2), 'distance_sq')
    call sumac_distance_max(x, y, s)
    call check(s == maxval(abs(x - y)), 'distance_max')
    call sumac_sum(x(:, 1, 1), sums, offsets=[0_int64, 4_int64, 4_int64, 13_int64])
    call check(sums == [sum(x(:4, 1, 1)), 0.0_real64, sum(x(5:, 1, 1))], 'segments')
    call sumac_max([1.0_real64, ieee_value(s, ieee_quiet_nan), 2.0_real64], s, skip_nan=.true.)
    call check(s == 2, 'skip_nan')
  end subroutine

  subroutine dimensions_and_masks()
    real(real64), allocatable :: expected(:, :), actual(:, :)
    type(sumac_range_i32) :: ranges(ny, nz)
    integer :: dim

    do dim = 1, 3
      expected = sum(x, dim, y > 0)
      actual = expected + 1
      call sumac_sum(x, actual, dim=dim, mask=y > 0)
      call check(actual == expected, 'sum along a dimension')
    end do
    call sumac_minmax(k, ranges, dim=1)
    call check(ranges%min == minval(k, 1) .and. ranges%max == maxval(k, 1), 'ranges')
    call sumac_sum(x(:, 1, 1), s, dim=1)
    call check(s == sum(x(:, 1, 1)), 'the only dimension')
    call sumac_min(x, s, mask=x > 7)
    call check(s == minval(x, x > 7), 'mask')
    call sumac_sum(x, s, mask=.true.)
    call check(s == sum(x), 'a true scalar mask')
    call sumac_sum(x, s, mask=.false.)
    call check(s == 0, 'a false scalar mask')
  end subroutine

  subroutine types()
    complex(real64) :: z(nx), w(nx), c
    complex(real32) :: c32
    real(real32) :: s32
    integer(int8) :: i8
    integer(int16) :: i16
    integer(int32) :: i32
    integer(int64) :: i64

    call sumac_sum(real(x, real32), s32)
    call check(s32 == sum(k), 'real32')
    call sumac_sum([2.0**24, 1.0], s)
    call check(s == 2.0_real64**24 + 1, 'real32 to real64')
    call sumac_min(int(k, int8), i8)
    call check(i8 == minval(k), 'int8')
    call sumac_sum(int(k, int16), i16)
    call check(i16 == sum(k), 'int16')
    call sumac_sum(k, i32)
    call check(i32 == sum(k), 'int32')
    call sumac_sum([huge(i32), huge(i32)], i64)
    call check(i64 == 2_int64 * huge(i32), 'int32 to int64')
    call sumac_absmax(int(k, int64) - 3, i64)
    call check(i64 == maxval(abs(k - 3)), 'int64')
    call sumac_mean(k, s)
    call check(near(s, sum(x) / size(x)), 'mean of integers')

    z = cmplx(x(:, 1, 1), y(:, 1, 1), real64)
    w = cmplx(x(:, 2, 1), y(:, 2, 1), real64)
    call sumac_sum(cmplx(z, kind=real32), c32)
    call check(c32 == sum(z), 'complex(real32)')
    call sumac_dotc(z, w, c)
    call check(c == dot_product(z, w), 'dotc')
    call sumac_dotu(z, w, c)
    call check(c == sum(z * w), 'dotu')
    call sumac_nrm2(z, s)
    call check(near(s, norm2(abs(z))), 'nrm2 of complex')
  end subroutine

  subroutine logicals_and_bits()
    logical :: answers(nx, nz), answer
    integer(int32) :: n, counts(nx, ny)

    call sumac_any(x > 40, answers, dim=2)
    call check(answers .eqv. any(x > 40, 2), 'any')
    call sumac_all(x > -40, answers, dim=2)
    call check(answers .eqv. all(x > -40, 2), 'all')
    call sumac_all(x < 51, answer)
    call check(answer, 'all of a whole array')
    call sumac_count(x > 0, counts, dim=3)
    call check(counts == count(x > 0, 3), 'count')
    call sumac_and(k, n, mask=k > 47)
    call check(n == iall(k, k > 47), 'and')
    call sumac_or(k, n, mask=k > 47)
    call check(n == iany(k, k > 47), 'or')
    call sumac_xor(k, n)
    call check(n == iparity(k), 'xor')
  end subroutine

  subroutine exact_sums()
    real(real64), parameter :: big = 2.0_real64**200, ulp = epsilon(big)
    real(real64) :: layers(2)

    call sumac_exact_sum(reshape([big, 1 / big, -big, 3 * big, 7 / big, -3 * big], [3, 2]), &
      layers, dim=1)
    call check(layers == [1 / big, 7 / big], 'exact_sum')
    call sumac_exact_dot([1 + ulp, -1.0_real64], [1 - ulp, 1.0_real64], s)
    call check(s == -ulp**2, 'exact_dot')
    call sumac_exact_asum(x, s)
    call check(s == sum(abs(x)), 'exact_asum')
    call sumac_exact_sumsq(x, s, mask=y > 0)
    call check(s == sum(x**2, y > 0), 'exact_sumsq')
  end subroutine
end subroutine
