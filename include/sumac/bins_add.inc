! sumac_bins_add() of <sumac/bins.h>, for Fortran. Include it after the `contains` of a module or a
! program: it is then compiled with your own flags, which is what makes its additions atomic.
subroutine sumac_bins_add(bins, index, term)
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int64_t
  use sumac, only: sumac_bins
  !$omp declare target
  !$acc routine seq
  type(sumac_bins), intent(in) :: bins
  integer, value :: index
  real(c_double), value :: term
  integer, parameter :: wide = c_int64_t, stray_term = 1, stray_index = 2, header = 2
  integer(wide), pointer, contiguous :: words(:)
  integer(wide) :: bits, mantissa, digit, next, old, at, last
  integer :: field, shift

  call c_f_pointer(bins%words, words, [header + int(bins%count, wide) * bins%depth])
  if (index < 1 .or. index > bins%count) then
    ! As C numbers it, which is never zero.
    !$omp atomic write
    !$acc atomic write
    words(stray_index) = index - 1_wide
    return
  end if
  bits = transfer(term, bits)
  field = int(ibits(bits, 52, 11))
  mantissa = ibits(bits, 0, 52)
  if (field > 0) mantissa = ibset(mantissa, 52)
  if (mantissa == 0) return
  shift = max(field, 1) - bins%lowest
  if (field > bins%highest .or. trailz(mantissa) < -shift) then
    !$omp atomic write
    !$acc atomic write
    words(stray_term) = bits
    return
  end if
  mantissa = shiftr(mantissa, max(-shift, 0))
  shift = max(shift, 0)
  if (bits < 0) mantissa = -mantissa
  digit = shiftl(mantissa, mod(shift, 64))
  next = shifta(shifta(mantissa, 1), 63 - mod(shift, 64)) + shiftr(digit, 63)
  last = header + int(index, wide) * bins%depth
  do at = last - bins%depth + 1 + shift / 64, last
    if (digit /= 0) then
      !$omp atomic capture
      !$acc atomic capture
      old = words(at)
      words(at) = words(at) + digit
      !$acc end atomic
      !$omp end atomic
      if (digit > 0) then
        if (old > huge(old) - digit) next = next + 1
      else if (old < not(huge(old)) - digit) then
        next = next - 1
      end if
    end if
    if (next == 0) return
    digit = next
    next = 0
  end do
end subroutine
