! Layers of a field: several dimensions, arrays that repeat, and several results in one pass.
subroutine test_fields()
  use checks
  implicit none
  integer, parameter :: nx = 7, ny = 5, nz = 4
  real(real64) :: h(nx, ny, nz), t(nx, ny, nz), area(nx, ny), dz(nz), layers(nz), columns(nx), s, totals(4)
  logical :: wet(nx, ny)
  integer :: k, places(nz), stat

  h = reshape(numbers(size(h), 1), shape(h))
  t = reshape(numbers(size(t), 2), shape(t))
  area = reshape(numbers(size(area), 3), shape(area))
  dz = numbers(nz, 4)
  wet = area > 0

  call sumac_sum(h, layers, dims=[1, 2], weights=area, mask=wet)
  call check(layers == [(sum(h(:, :, k) * area, wet), k = 1, nz)], 'area and mask over layers')
  call sumac_dot(h, t, columns, dims=[3, 2])
  call check(columns == sum(sum(h * t, 3), 2), 'dims of a dot')
  call sumac_exact_sum(h, s, weights=reshape(dz, [1, 1, nz]), initial=100.0_real64)
  call check(s == 100 + sum(sum(sum(h, 1), 1) * dz), 'extents of 1, and an initial value')
  call sumac_argmax(h, places, dims=[1, 2])
  call check(places == [(maxloc(reshape(h(:, :, k), [nx * ny])), k = 1, nz)], 'dims of a location')
  call sumac_sum(h, layers, dims=[1, 4], stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'dim is not between')
  call sumac_sum(h, layers, dim=1, dims=[2], stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'cannot go with dim')
  call sumac_sum(h, s, weights=dz, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'weights')

  call sumac_reduce_many([sumac_term(SUMAC_BUILTIN_SUM, 1), sumac_term(SUMAC_BUILTIN_SUM, 2, weights=1), &
    sumac_term(SUMAC_BUILTIN_DOT, 2, 3, 1), sumac_term(SUMAC_BUILTIN_MAX, 3)], totals, area, h, 2 * t, mask=wet)
  associate (a => spread(area, 3, nz), w => spread(wet, 3, nz))
    call check(totals == [sum(a, w), sum(h * a, w), sum(h * 2 * t * a, w), maxval(2 * t, w)], 'one pass')
  end associate
  call sumac_reduce_many([sumac_term(SUMAC_BUILTIN_SUM, 2)], totals(:1), h, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'was not given')
  call sumac_dot_many(area, h, layers)
  call check(layers == [(sum(h(:, :, k) * area), k = 1, nz)], 'one array against several')
  call logicals_of_every_kind()

contains

  subroutine logicals_of_every_kind()
    type :: cell
      real :: depth
      logical(1) :: wet
    end type
    type(cell) :: cells(nx, ny)
    logical(2) :: any_wet(ny)
    logical :: all_wet
    integer :: counts(4)
    real(real64) :: sums(4)

    cells%depth = 1
    cells%wet = wet
    call sumac_sum(area, sums(1), mask=cells%wet)
    call sumac_sum(area, sums(2), mask=logical(wet, 2))
    call sumac_sum(area, sums(3), mask=logical(wet, 4))
    call sumac_sum(area, sums(4), mask=logical(wet, 8))
    call check(sums == sum(area, wet), 'masks')
    call sumac_count(cells%wet, counts(1))
    call sumac_count(logical(wet, 2), counts(2))
    call sumac_count(logical(wet, 4), counts(3))
    call sumac_count(logical(wet, 8), counts(4))
    call check(counts == count(wet), 'counts')
    call sumac_any(logical(area > 40, 2), any_wet, dim=1)
    call check(logical(any_wet) .eqv. any(area > 40, 1), 'any')
    call sumac_all(cells%wet, all_wet)
    call check(.not. all_wet, 'all')
  end subroutine
end subroutine
