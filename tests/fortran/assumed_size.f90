! An assumed-size array is refused wherever it stands, and a section of it is not.
subroutine test_assumed_size()
  use checks
  implicit none
  real(real64) :: a(12), b(12)
  integer(int64) :: places(12)
  logical :: flags(12)

  a = 1
  b = -1
  places = -1
  flags = .true.
  call as_inputs(a, a, a, flags)
  call as_outputs(b, places)
  call check(b == -1 .and. places == -1, 'outputs of refused calls')

contains

  subroutine refused(stat)
    integer, intent(in) :: stat

    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'assumed-size')
  end subroutine

  subroutine as_inputs(x, from_zero, table, mask)
    real(real64), intent(in) :: x(*), from_zero(0:*), table(3, 5:*)
    logical, intent(in) :: mask(*)
    real(real64) :: s, rows(3)
    integer :: stat, n

    call sumac_sum(x, s, stat=stat)
    call refused(stat)
    call sumac_max(from_zero, s, stat=stat)
    call refused(stat)
    call sumac_sum(table, rows, dim=2, stat=stat)
    call refused(stat)
    call sumac_dot(x, x, s, stat=stat)
    call refused(stat)
    call sumac_dot(a, x, s, stat=stat)
    call refused(stat)
    call sumac_sum(a, s, weights=x, stat=stat)
    call refused(stat)
    call sumac_sum(a, s, mask=mask, stat=stat)
    call refused(stat)
    call sumac_count(mask, n, stat=stat)
    call refused(stat)
    call sumac_sum(x, rows(:1), offsets=[0_int64, 0_int64], stat=stat)
    call refused(stat)
    call sumac_argmin(x, n, stat=stat)
    call refused(stat)
    call sumac_argmin(table, places(:3), dim=2, stat=stat)
    call refused(stat)
    call sumac_top_k(x, 3, rows, stat=stat)
    call refused(stat)
    call sumac_inclusive_scan(x, b, stat=stat)
    call refused(stat)

    call sumac_sum(table(:, 5:8), s)
    call check(s == 12, 'section of an assumed-size array')
  end subroutine

  subroutine as_outputs(y, locations)
    real(real64), intent(inout) :: y(*)
    integer(int64), intent(inout) :: locations(*)
    integer :: stat

    call sumac_sum(a, y, stat=stat)
    call refused(stat)
    call sumac_exclusive_scan(a, y, stat=stat)
    call refused(stat)
    call sumac_argmax(a, locations, stat=stat)
    call refused(stat)
    call sumac_argmax(a, places(1), y, stat=stat)
    call refused(stat)
    call sumac_top_k(a, 3, locations=locations, stat=stat)
    call refused(stat)
  end subroutine
end subroutine
