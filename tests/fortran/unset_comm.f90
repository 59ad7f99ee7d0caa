! A communicator that was never set is refused by every kind of routine.
subroutine test_unset_comm()
  use checks
  implicit none
  type(sumac_comm) :: unset
  type(sumac_request) :: request
  real(real64) :: x(3), y(3), s
  integer :: stats(6), n

  x = 1
  call sumac_sum(x, s, comm=unset, stat=stats(1))
  call sumac_dot(x, x, s, comm=unset, request=request, stat=stats(2))
  call sumac_argmax(x, n, comm=unset, stat=stats(3))
  call sumac_argmax(x, n, dim=1, comm=unset, stat=stats(4))
  call sumac_inclusive_scan(x, y, comm=unset, stat=stats(5))
  call sumac_mpi_pick_device(n, unset, stats(6))
  call check(stats == SUMAC_ERROR_ARGUMENT, 'an unset comm')
  call check_refused(stats(6), SUMAC_ERROR_ARGUMENT, 'comm was never set')
  call sumac_mpi_wait(request)
end subroutine
