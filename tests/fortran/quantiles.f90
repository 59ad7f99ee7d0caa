! Medians and quantiles of small arrays whose order is known.
subroutine test_quantiles()
  use checks
  implicit none
  real(real64), parameter :: fractions(4) = [1.0_real64, 0.25_real64, 0.0_real64, 0.5_real64]
  real(real32) :: a(3, 2), median, medians(3)
  real(real64) :: by_column(2, 4), wide
  integer :: picked(2), stat

  a = reshape([5, 1, 3, 40, 20, 60], shape(a))
  call sumac_median(a, median)
  call check(median == 12.5, 'the median of a whole array')
  call sumac_median(a, medians, dim=2)
  call check(medians == [22.5, 10.5, 31.5], 'medians along a dimension')
  call sumac_median(nint(a), wide, mask=a > 1)
  call check(wide == 20, 'the median of masked integers')
  call sumac_quantiles(a, fractions, by_column, dim=1)
  call check([by_column] == [5, 60, 2, 30, 1, 20, 3, 40], 'the fractions are the last dimension')
  call sumac_quantiles(nint(a), fractions(2::2), picked, method=SUMAC_LOWER)
  call check(picked == [3, 5], 'lower elements')
  call sumac_quantiles(nint(a), fractions(2::2), picked, dims=[1, 2], method=SUMAC_HIGHER)
  call check(picked == [5, 20], 'higher elements')

  call sumac_quantiles(nint(a), fractions(:2), picked, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'SUMAC_LOWER')
  call sumac_quantiles(a, [1.5_real64], median, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'fractions')
  call sumac_quantiles(a, [0.5_real64], median, method=1_int32, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'method')
end subroutine
