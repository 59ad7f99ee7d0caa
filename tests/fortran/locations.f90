! Locations count as minloc's do, and break ties as it does.
subroutine test_locations()
  use checks
  implicit none
  real(real64) :: x(-2:20, 7, 0:5), value, largest(3)
  real(real32), allocatable :: values(:, :)
  integer, allocatable :: expected(:, :), actual(:, :)
  integer(int64) :: wide(2), places(3)
  integer(int8) :: smallest
  integer :: cell(3), position, dim

  x = reshape(numbers(size(x), 7), shape(x))
  call sumac_argmin(x, cell, value)
  call check(all(cell == minloc(x)) .and. value == minval(x), 'argmin')
  call sumac_argmax(x(19:0:-1, 2:, ::2), cell, mask=x(19:0:-1, 2:, ::2) < 30)
  call check(cell == maxloc(x(19:0:-1, 2:, ::2), x(19:0:-1, 2:, ::2) < 30), 'argmax of a section')
  call sumac_argabsmax(x(:, :, 1) - 3, wide, value)
  call check(all(wide == maxloc(abs(x(:, :, 1) - 3))), 'argabsmax')
  call check(value == maxval(abs(x(:, :, 1) - 3)), 'value of argabsmax')
  call sumac_argmin(int(x(3, :, 1), int8), position, smallest)
  call check(position == minloc(x(3, :, 1), 1) .and. smallest == minval(x(3, :, 1)), 'rank 1')
  call sumac_argmin(x, cell, mask=x > 50)
  call check(cell == 0, 'all masked out')
  cell = 1
  call sumac_argmin(x(:, 2:1, :), cell)
  call check(cell == 0, 'empty')

  do dim = 1, 3
    expected = maxloc(x, dim, x < -20)
    actual = expected + 1
    values = actual
    call sumac_argmax(real(x, real32), actual, values, dim=dim, mask=x < -20)
    call check(actual == expected, 'argmax along a dimension')
    call check(values == maxval(x, dim, x < -20) .or. expected == 0, 'values along a dimension')
  end do

  call sumac_top_k(real([4, 9, 1, 9, 7], real64), 3, largest, places)
  call check(largest == [9, 9, 7] .and. places == [2, 4, 5], 'top_k')
  call sumac_bottom_k([4, 9, 1, 9, 7], 3, locations=places)
  call check(places == [3, 1, 5], 'bottom_k')
  call sumac_top_k([4, 9, 1], 3, locations=places, mask=[.true., .false., .true.])
  call check(places == [1, 3, 0], 'an empty slot')
  call check_scanned_locations()
  call check_many_locations(300, 301)
  call check_many_locations(70001, 2)

contains

  ! More than are found at once.
  subroutine check_many_locations(n, m)
    integer, intent(in) :: n, m
    real(real32), allocatable :: field(:, :, :)

    allocate (field(n, 3, m))
    field(:, :, :) = reshape(numbers(n * 3 * m, n), [n, 3, m])
    expected = minloc(field, 2, field > 0)
    actual = expected + 1
    values = actual
    call sumac_argmin(field, actual(n:1:-1, :), values, dim=2, mask=field > 0)
    call check(actual(n:1:-1, :) == expected, 'many locations')
    call check(values == minval(field, 2, field > 0) .or. expected == 0, 'their values')
  end subroutine

  subroutine check_scanned_locations()
    integer, parameter :: k(6) = [3, -7, 5, 5, 8, 1]
    integer(int64), asynchronous :: y(6), total, totals(3), deep(2, 1, 1, 1, 1, 1, 1, 3)
    type(sumac_queue) :: queue

    call sumac_inclusive_scan(k, y, total, op=SUMAC_BUILTIN_ARGMAX)
    call check(all(y == [1, 1, 3, 3, 5, 5]) .and. total == 5, 'scanned argmax')
    call sumac_exclusive_scan(k, y, op=SUMAC_BUILTIN_ARGMIN, mask=k /= 3)
    call check(y == [0, 0, 2, 2, 2, 2], 'scanned argmin, with none at first')
    call sumac_inclusive_scan(reshape(k, shape(deep)), deep, op=SUMAC_BUILTIN_ARGABSMAX, dim=1)
    call check([deep] == [1, 2, 1, 1, 1, 1], 'scanned argabsmax of rank 8')

    y = -9
    call sumac_inclusive_scan(k, y(6:1:-1), totals, op=SUMAC_BUILTIN_ARGMAX, &
      offsets=int([1, 3, 3, 5], int64))
    call check(y(6:1:-1) == [-9, 2, 3, 4, 5, -9], 'locations in segments')
    call check(totals == [3, 0, 5], 'locations of segments')

    call sumac_queue_create(queue, non_blocking=.true.)
    call sumac_exclusive_scan(k, y, op=SUMAC_BUILTIN_ARGMAX, queue=queue)
    call sumac_queue_destroy(queue)
    call check(y == [0, 1, 1, 3, 3, 5], 'scanned locations on a non-blocking queue')
  end subroutine
end subroutine
