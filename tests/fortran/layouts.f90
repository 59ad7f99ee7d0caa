! Every way of naming an array reaches the right elements.
subroutine test_layouts()
  use checks
  implicit none
  type :: particle
    real(real64) :: mass, charge
    integer :: id
  end type
  real(real64), target :: x(12, 9), deep(2, 3, 2, 2, 3, 2, 2, 3)
  real(real64), allocatable :: shifted(:, :)
  real(real64), pointer :: every_other(:, :), charges(:)
  type(particle), target :: particles(7)
  complex(real64) :: z(7)
  real(real64) :: s, table(3, 9)
  integer :: stat, last

  x = reshape(numbers(size(x), 1), shape(x))
  call sumac_sum(x(2:11, 2:8), s)
  call check(s == sum(x(2:11, 2:8)), 'interior')
  call sumac_dot(x(11:2:-3, 9:1:-2), x(1:4, 1:5), s)
  call check(s == sum(x(11:2:-3, 9:1:-2) * x(1:4, 1:5)), 'negative strides')
  call sumac_sum(x(4, :), s)
  call check(s == sum(x(4, :)), 'row')
  call sumac_sum(x(4:4, 3:7), s)
  call check(s == sum(x(4, 3:7)), 'extent of 1')
  call sumac_sum(x(4, 5), s)
  call check(s == x(4, 5), 'scalar')
  call sumac_sum(x(5:4, :), s)
  call check(s == 0, 'empty')
  last = 2
  s = 1
  call sumac_dot(x(:, 3:last), 2 * x(:, 3:last), s, mask=x(:, 3:last) > 0)
  call check(s == 0, 'empty expressions beside x')
  ! gfortran describes some of these exactly as it does an assumed-size array.
  do last = 0, 2
    s = 1
    call sumac_sum(2 * x(:, 3:last), s, stat=stat)
    if (stat /= SUMAC_OK) call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'assumed-size')
    call check(s == merge(0, 1, stat == SUMAC_OK), 'empty expression')
  end do
  call sumac_sum(2 * x + 1, s)
  call check(s == sum(2 * x + 1), 'expression')
  call sumac_dot(transpose(x(1:9, :)), x(2:10, :), s)
  call check(s == sum(transpose(x(1:9, :)) * x(2:10, :)), 'transpose')
  call sumac_sum(x([1, 7, 7, 3], 2), s)
  call check(s == sum(x([1, 7, 7, 3], 2)), 'vector subscript')

  allocate (shifted(-3:8, 0:8), source=x)
  call sumac_sum(shifted, s)
  call check(s == sum(x), 'lower bounds')
  every_other => x(::2, ::2)
  call sumac_sum(every_other, s)
  call check(s == sum(x(::2, ::2)), 'pointer')

  deep = reshape(numbers(size(deep), 2), shape(deep))
  call sumac_sum(deep(:, 2:, :, :, ::2, :, :, 3:1:-2), s)
  call check(s == sum(deep(:, 2:, :, :, ::2, :, :, 3:1:-2)), 'rank 8')

  particles%mass = 1000
  particles%charge = numbers(7, 3)
  call sumac_sum(particles%charge, s)
  call check(s == sum(numbers(7, 3)), 'component')
  charges => particles%charge
  call sumac_sum(charges, s)
  call check(s == sum(numbers(7, 3)), 'pointer to a component')
  call sumac_sum(x(:, :7), particles%charge, dim=1)
  call check(particles%charge == sum(x(:, :7), 1) .and. particles%mass == 1000, 'component result')
  z = cmplx(1000, numbers(7, 4), real64)
  call sumac_sum(aimag(z), s)
  call check(s == sum(numbers(7, 4)), 'imaginary parts')

  table = -1
  call sumac_max(x, table(2, 9:1:-1), dim=1)
  call check(table(2, 9:1:-1) == maxval(x, 1), 'strided result')
  call check(table(1:3:2, :) == -1, 'around a strided result')

  ! Only if neither section is copied can the library see that they overlap.
  call sumac_inclusive_scan(x(1:9:2, 1), x(3:11:2, 1), stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'overlap')
end subroutine
