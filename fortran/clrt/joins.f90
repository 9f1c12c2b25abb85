! Joins on one column of numbers. The probe side is the left one.
module clrt_joins
  use clrt_boundary
  use clrt_runtime
  use clrt_transfers
  implicit none
  private
  public :: clrt_lookup_table
  public :: clrt_join, clrt_lookup_table_create, clrt_probe, clrt_download_rows, clrt_release

  type :: clrt_lookup_table
    type(c_ptr) :: handle = c_null_ptr
  end type clrt_lookup_table

  ! Of two arrays, or two buffers. Pair i is (probe_rows(i), build_rows(i)), with 0 for the missing
  ! side of an unmatched row. Semi and anti joins leave the second empty. Blocks.
  interface clrt_join
    module procedure join_buffers, join_int32, join_int64
  end interface clrt_join

  interface clrt_release
    module procedure release_table
  end interface clrt_release

  type, bind(c) :: c_probe_options
    integer(c_size_t) :: struct_size = 0
    integer(c_int32_t) :: kind = clrt_join_inner
    integer(c_int) :: ordered = 0
  end type c_probe_options

  procedure(c_release), bind(c, name='clrt_lookup_table_release') :: c_table_release

  interface
    integer(c_int32_t) function c_table_create(queue, keys, table) &
        bind(c, name='clrt_lookup_table_create')
      import
      type(c_ptr), value :: queue, keys
      type(c_ptr), intent(inout) :: table
    end function c_table_create

    integer(c_int32_t) function c_probe(queue, table, keys, probe_rows, build_rows, options) &
        bind(c, name='clrt_lookup_table_probe')
      import
      type(c_ptr), value :: queue, table, keys
      type(c_ptr), intent(inout) :: probe_rows, build_rows
      type(c_probe_options), intent(in) :: options
    end function c_probe
  end interface

contains

  ! Keys may repeat. Blocks.
  subroutine clrt_lookup_table_create(queue, keys, table, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_buffer), intent(in) :: keys
    type(clrt_lookup_table), intent(out) :: table
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_table_create(queue%handle, keys%handle, table%handle), stat, errmsg)
  end subroutine clrt_lookup_table_create

  ! Leaves the rows on the device, as kernels have them: from 0, with all ones for none. Blocks.
  subroutine clrt_probe(queue, table, keys, probe_rows, build_rows, kind, ordered, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_lookup_table), intent(in) :: table
    type(clrt_buffer), intent(in) :: keys
    type(clrt_buffer), intent(out) :: probe_rows, build_rows
    integer(c_int), intent(in), optional :: kind
    logical, intent(in), optional :: ordered
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_probe_options) :: options

    options%struct_size = c_sizeof(options)
    options%ordered = flag_of(ordered)
    if (present(kind)) options%kind = kind
    call report(c_probe(queue%handle, table%handle, keys%handle, probe_rows%handle, &
                        build_rows%handle, options), stat, errmsg)
  end subroutine clrt_probe

  ! Such rows as indices: from 1, with 0 for none. Blocks.
  subroutine clrt_download_rows(queue, buffer, rows, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_buffer), intent(in) :: buffer
    integer, allocatable, intent(out) :: rows(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32), allocatable :: bits(:)
    integer :: lack

    allocate (bits(clrt_size(buffer)), rows(clrt_size(buffer)), stat=lack)
    if (lack /= 0) then
      if (present(stat)) stat = clrt_out_of_memory
      call fail('download rows: the host is out of memory', present(stat), errmsg)
      return
    end if
    call clrt_download(queue, buffer, bits, stat, errmsg)
    if (failed(stat)) return
    if (any(bits < -1 .or. bits == huge(bits))) then
      call refuse('clrt_download_rows', 'a row is past the largest int32', stat, errmsg)
    else
      rows(:) = bits + 1
    end if
  end subroutine clrt_download_rows

  subroutine join_buffers(queue, probe_keys, build_keys, probe_rows, build_rows, kind, ordered, &
                          stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_buffer), intent(in) :: probe_keys, build_keys
    integer, allocatable, intent(out) :: probe_rows(:), build_rows(:)
    integer(c_int), intent(in), optional :: kind
    logical, intent(in), optional :: ordered
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clrt_lookup_table) :: table
    type(clrt_buffer) :: rows(2)

    call clrt_lookup_table_create(queue, build_keys, table, stat, errmsg)
    if (failed(stat)) return
    call clrt_probe(queue, table, probe_keys, rows(1), rows(2), kind, ordered, stat, errmsg)
    if (.not. failed(stat)) call clrt_download_rows(queue, rows(1), probe_rows, stat, errmsg)
    if (.not. failed(stat)) call clrt_download_rows(queue, rows(2), build_rows, stat, errmsg)
    call clrt_release(rows)
    call clrt_release(table)
  end subroutine join_buffers

  subroutine join_int32(queue, probe_keys, build_keys, probe_rows, build_rows, kind, ordered, &
                        stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(int32), intent(in), contiguous :: probe_keys(:), build_keys(:)
    integer, allocatable, intent(out) :: probe_rows(:), build_rows(:)
    integer(c_int), intent(in), optional :: kind
    logical, intent(in), optional :: ordered
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clrt_buffer) :: keys(2)

    call clrt_upload(queue, probe_keys, keys(1), stat, errmsg)
    if (.not. failed(stat)) call clrt_upload(queue, build_keys, keys(2), stat, errmsg)
    if (.not. failed(stat)) then
      call join_buffers(queue, keys(1), keys(2), probe_rows, build_rows, kind, ordered, &
                        stat, errmsg)
    end if
    call clrt_release(keys)
  end subroutine join_int32

  subroutine join_int64(queue, probe_keys, build_keys, probe_rows, build_rows, kind, ordered, &
                        stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(int64), intent(in), contiguous :: probe_keys(:), build_keys(:)
    integer, allocatable, intent(out) :: probe_rows(:), build_rows(:)
    integer(c_int), intent(in), optional :: kind
    logical, intent(in), optional :: ordered
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clrt_buffer) :: keys(2)

    call clrt_upload(queue, probe_keys, keys(1), stat, errmsg)
    if (.not. failed(stat)) call clrt_upload(queue, build_keys, keys(2), stat, errmsg)
    if (.not. failed(stat)) then
      call join_buffers(queue, keys(1), keys(2), probe_rows, build_rows, kind, ordered, &
                        stat, errmsg)
    end if
    call clrt_release(keys)
  end subroutine join_int64

  subroutine release_table(table)
    type(clrt_lookup_table), intent(inout) :: table

    call let_go(table%handle, c_table_release)
  end subroutine release_table
end module clrt_joins
