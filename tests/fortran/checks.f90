! What the Fortran tests share. Their data are small whole numbers, so that sums are exact in any
! order and can be compared with the intrinsics' for equality.
module checks
  use, intrinsic :: iso_fortran_env
  use sumac
  implicit none

contains

  impure elemental subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (holds) return
    write (error_unit, '(4a)') 'failed: ', what, '; the last error was: ', sumac_last_error()
    error stop 1
  end subroutine

  subroutine check_refused(stat, expected, words)
    integer, intent(in) :: stat
    integer(kind(SUMAC_OK)), intent(in) :: expected
    character(*), intent(in) :: words

    call check(stat == expected, 'status of the refusal: ' // words)
    call check(index(sumac_last_error(), words) > 0, 'message of the refusal: ' // words)
  end subroutine

  elemental logical function near(value, expected)
    real(real64), intent(in) :: value, expected

    near = abs(value - expected) <= 1e-12_real64 * abs(expected)
  end function

  ! n numbers from -50 to 50, with many ties, and the same for the same seed.
  function numbers(n, seed)
    integer, intent(in) :: n, seed
    integer :: numbers(n), i
    integer(int64) :: state

    state = seed
    do i = 1, n
      state = mod(state * 48271, 2147483647_int64)
      numbers(i) = int(mod(state, 101_int64)) - 50
    end do
  end function
end module
