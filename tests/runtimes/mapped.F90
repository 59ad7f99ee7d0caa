! Arrays that gfortran's OpenMP or OpenACC has mapped.
program mapped
#ifdef _OPENACC
  use openacc
#else
  use omp_lib
#endif
  use sumac
  implicit none
  real(8), allocatable :: u(:, :), rows(:)
  real(8) :: total
  integer :: devices, round

  allocate (u(100, 50), rows(100), source=1d0)
#ifdef _OPENACC
  devices = acc_get_num_devices(acc_device_nvidia)
#else
  devices = omp_get_num_devices()
#endif
  call sumac_sum(u, total)
  if (total /= 5000) error stop 'before the mapping'
  if (devices == 0) stop 77

  !$omp target enter data map(to: u, rows)
  !$acc enter data copyin(u, rows)
  do round = 2, 3
    call set_on_device(u, real(round, 8))
    u = 1
    call sumac_sum(u(2:99, 2:49), total)
    if (total /= round * 98 * 48) error stop 'the interior of a mapped array'
  end do
  call sumac_sum(u, total, queue=sumac_if_target(.false.))
  if (total /= 5000) error stop 'the copy on the host'
  call sumac_sum(u, rows, dim=2)
  if (any(rows /= 1)) error stop 'a mapped result was written on the host'
  !$omp target exit data map(from: rows) map(delete: u)
  !$acc exit data copyout(rows) delete(u)
  if (any(rows /= 150)) error stop 'a mapped result'
  call add_to_bins()

contains

  include 'sumac/bins_add.inc'

  subroutine add_to_bins()
    type(sumac_bins) :: bins
    real(8) :: sums(2)
    integer :: i

#ifdef WITH_KERNELS
    call sumac_bins_create(bins, 2, 0.5d0, 1d6)
    !$omp target teams distribute parallel do map(to: bins)
    !$acc parallel loop copyin(bins)
#else
    call sumac_bins_create(bins, 2, 0.5d0, 1d6, sumac_if_target(.false.))
    !$omp parallel do
#endif
    do i = 1, 100000
      call sumac_bins_add(bins, 1 + mod(i, 2), i - 50000.5d0)
    end do
    call sumac_bins_round(bins, sums)
    call sumac_bins_destroy(bins)
    if (any(sums /= [25000, -25000])) error stop 'bins'
  end subroutine

  subroutine set_on_device(x, value)
    real(8), intent(inout) :: x(5000)
    real(8), value :: value
#ifdef WITH_KERNELS
    integer :: i

    !$omp target teams distribute parallel do
    !$acc parallel loop present(x)
    do i = 1, 5000
      x(i) = value
    end do
#else
    x = value
    !$omp target update to(x)
    !$acc update device(x)
#endif
  end subroutine
end program
