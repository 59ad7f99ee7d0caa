! Locations across ranks are those of the whole field however it is cut, or the cut is refused.
subroutine test_tiles(world, rank, rank_count)
  use checks
  implicit none
  type(sumac_comm), intent(in) :: world
  integer, intent(in) :: rank, rank_count
  integer, parameter :: shape_of_field(3) = [10, 7, 11]
  real(real64) :: field(10, 7, 11), scanned(10, 7, 11), value
  integer :: low(3), high(3), cell(3), stat, cut, seed, part
  integer, allocatable :: found(:, :)

  do seed = 1, 4
    field = reshape(numbers(size(field), seed), shape(field))
    do cut = 1, 3
      ! Uneven parts, against rank order for even seeds.
      part = merge(rank, rank_count - 1 - rank, mod(seed, 2) == 1)
      low = 1
      high = shape_of_field
      low(cut) = high(cut) * part**2 / rank_count**2 + 1
      high(cut) = high(cut) * (part + 1)**2 / rank_count**2
      call check_tile(field(low(1):high(1), low(2):high(2), low(3):high(3)))
    end do
  end do

  ! A whole column beside two halves of the rest.
  low = [merge(6, 1, rank == 2), merge(1, 2, rank == 0), 1]
  high = [merge(5, 10, rank == 1), merge(1, 7, rank == 0), 11]
  associate (tile => field(low(1):high(1), low(2):high(2), :))
    call sumac_argmin(tile, cell, comm=world, origin=low)
    call check(cell == minloc(field), 'tiles that are cut both ways')

    cell = -1
    call sumac_argmin(tile, cell, comm=world, stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'cannot be joined')
    call sumac_inclusive_scan(tile, scanned(low(1):high(1), low(2):high(2), :), comm=world, &
      stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'cannot be joined')
    found = maxloc(tile, 3)
    call sumac_argmin(tile, found, dim=3, comm=world, stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'cannot be joined')
    if (rank == 0) call sumac_argmin(tile, cell, comm=world, stat=stat)
    if (rank /= 0) call sumac_argmin(tile, cell, comm=world, origin=low, stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'whether there is an origin')
    call sumac_argmin(tile, cell, comm=world, origin=low - merge(1, 0, rank == 0), stat=stat)
    call check(stat == merge(SUMAC_ERROR_ARGUMENT, SUMAC_ERROR_REMOTE, rank == 0), 'origin from 0')
    call sumac_argmin(tile, cell, comm=world, origin=low(:2), stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'one subscript for each')
    call sumac_argmin(tile, cell, comm=world, origin=low + 2**30, stat=stat)
    call check_refused(stat, SUMAC_ERROR_ARGUMENT, '2^62')
    call check(cell == -1, 'location of refused calls')
  end associate
  found = maxloc(field, 3)
  call sumac_argmin(field, found, dim=3, comm=world, origin=[1 + rank, 1, 1], stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'other than dim')

  high = merge(shape_of_field, 0, rank == 1)
  call sumac_argmax(field(:high(1), :high(2), :high(3)), cell, comm=world)
  call check(cell == maxloc(field), 'empty parts of another shape')

contains

  subroutine check_tile(tile)
    real(real64), intent(in) :: tile(:, :, :)
    integer(int64) :: wide(3)

    call sumac_argmax(tile, cell, value, comm=world, origin=low)
    call check(all(cell == maxloc(field)) .and. value == maxval(field), 'argmax of tiles')
    call sumac_argabsmax(tile, wide, value, mask=tile < 0, comm=world, origin=int(low, int64))
    call check(all(wide == minloc(field)) .and. value == -minval(field), 'argabsmax of tiles')
    call sumac_argmin(tile, cell, mask=.false., comm=world, origin=low)
    call check(cell == 0, 'tiles with no element left')
    found = 0 * maxloc(field, cut)
    call sumac_argmax(tile, found, dim=cut, mask=tile > 30, comm=world, origin=low)
    call check(found == maxloc(field, cut, field > 30), 'argmax of tiles along their cut')
  end subroutine
end subroutine
