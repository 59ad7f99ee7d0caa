! Exact accumulators give the true sum, however the terms are dealt to them.
subroutine test_accumulators()
  use checks
  implicit none
  real(real64) :: h(6, 4, 3), expected(3), layers(3), s
  real(real32) :: narrow
  type(sumac_exact) :: totals(3), others(3), one, loaded
  integer(int8), allocatable :: bytes(:)
  integer :: stat

  h = reshape(numbers(size(h), 5), shape(h))
  h(1, [1, 4], :) = 0
  expected = sum(sum(h, 1), 1)
  h(1, 1, :) = 1e200_real64
  h(1, 4, :) = -1e200_real64
  call sumac_exact_add(totals, h(:3, :2, :), dims=[1, 2])
  call sumac_exact_add(totals, h(4:, :2, :), dims=[1, 2])
  call sumac_exact_add(others, h(:, 3:, :), dims=[1, 2])
  call sumac_exact_merge(totals, others)
  call sumac_exact_round(totals, layers)
  call check(layers == expected, 'tiles of layers')

  call sumac_exact_add(one, 1e30_real32)
  call sumac_exact_add(one, [0.5_real64, 3.0_real64], y=[0.5_real64, 1.0_real64])
  call sumac_exact_add(one, [2.0, 7.0], op=SUMAC_BUILTIN_EXACT_SUMSQ, mask=[.true., .false.])
  call sumac_exact_save(one, bytes)
  call sumac_exact_load(loaded, bytes)
  call sumac_exact_add(loaded, -1e30_real32)
  call sumac_exact_round(loaded, narrow)
  call check(narrow == 7.25, 'saved and loaded')
  call sumac_exact_load(loaded, bytes(2:), stat)
  call check(stat == SUMAC_ERROR_DATA, 'damaged bytes')
  call sumac_exact_add(loaded, h, op=SUMAC_BUILTIN_SUM, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'accumulators')
  call sumac_exact_round(loaded, s)
  call check(s == 7.25, 'a refusal changes nothing')
end subroutine
