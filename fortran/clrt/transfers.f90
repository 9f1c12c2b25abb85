! Between buffers and ordinary variables. Both directions block.
module clrt_transfers
  use clrt_boundary
  use clrt_runtime
  implicit none
  private
  public :: clrt_upload, clrt_download

  ! Makes the buffer, unless it has been made. Then it must have the values' type and size.
  interface clrt_upload
    module procedure upload_number, upload_int32_1d, upload_int64_1d
    module procedure upload_real32_1d, upload_real32_2d, upload_real32_3d
    module procedure upload_real64_1d, upload_real64_2d, upload_real64_3d
  end interface clrt_upload

  interface clrt_download
    module procedure download_number, download_int32_1d, download_int64_1d
    module procedure download_real32_1d, download_real32_2d, download_real32_3d
    module procedure download_real64_1d, download_real64_2d, download_real64_3d
  end interface clrt_download

  interface
    integer(c_int32_t) function c_upload(queue, source, size, destination) &
        bind(c, name='clrt_upload')
      import
      type(c_ptr), value :: queue, source, destination
      integer(c_size_t), value :: size
    end function c_upload

    integer(c_int32_t) function c_download(queue, source, destination, size) &
        bind(c, name='clrt_download')
      import
      type(c_ptr), value :: queue, source, destination
      integer(c_size_t), value :: size
    end function c_download
  end interface

contains

  subroutine upload(queue, host, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(c_array), intent(in) :: host
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (.not. c_associated(buffer%handle) .and. host%type /= 0) then
      call clrt_buffer_create(queue, host%type, host%size, buffer, stat, errmsg)
      if (failed(stat)) return
    end if
    call check_types(host, buffer, stat, errmsg)
    if (failed(stat)) return
    call report(c_upload(queue%handle, host%data, host%size, buffer%handle), stat, errmsg)
  end subroutine upload

  subroutine download(queue, buffer, host, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    type(c_array), intent(in) :: host
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call check_types(host, buffer, stat, errmsg)
    if (failed(stat)) return
    call report(c_download(queue%handle, buffer%handle, host%data, host%size), stat, errmsg)
  end subroutine download

  ! Fortran has no unsigned integers, so signed ones of the same size hold their bits.
  subroutine check_types(host, buffer, stat, errmsg)
    type(c_array), intent(in) :: host
    class(clrt_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(*), parameter :: names(0:clrt_float64) = [character(8) :: 'not made', 'int8', &
      'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64', 'float32', 'float64']
    integer :: stored

    stored = clrt_type_of(buffer)
    if (stored == clrt_uint32) stored = clrt_int32
    if (stored == clrt_uint64) stored = clrt_int64
    if (present(stat)) stat = clrt_ok
    if (host%type == 0) then
      call refuse('copy values', 'the value is no integer or real of 32 or 64 bits', stat, errmsg)
    else if (host%type /= stored) then
      call refuse('copy values', &
                  'the values are ' // trim(names(host%type)) // ', and the buffer is ' // &
                  trim(names(clrt_type_of(buffer))), stat, errmsg)
    end if
  end subroutine check_types

  subroutine upload_number(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(*), intent(in), target :: values
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, single(values), buffer, stat, errmsg)
  end subroutine upload_number

  subroutine upload_int32_1d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(int32), intent(in), contiguous, target :: values(:)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, int32_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_int32_1d

  subroutine upload_int64_1d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(int64), intent(in), contiguous, target :: values(:)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, int64_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_int64_1d

  subroutine upload_real32_1d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real32), intent(in), contiguous, target :: values(:)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real32_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real32_1d

  subroutine upload_real32_2d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real32), intent(in), contiguous, target :: values(:, :)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real32_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real32_2d

  subroutine upload_real32_3d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real32), intent(in), contiguous, target :: values(:, :, :)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real32_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real32_3d

  subroutine upload_real64_1d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real64), intent(in), contiguous, target :: values(:)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real64_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real64_1d

  subroutine upload_real64_2d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real64), intent(in), contiguous, target :: values(:, :)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real64_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real64_2d

  subroutine upload_real64_3d(queue, values, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    real(real64), intent(in), contiguous, target :: values(:, :, :)
    class(clrt_buffer), intent(inout) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call upload(queue, real64_array(values, size(values, kind=c_size_t)), buffer, stat, errmsg)
  end subroutine upload_real64_3d

  subroutine download_number(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    class(*), intent(inout), target :: values
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, single(values), stat, errmsg)
  end subroutine download_number

  subroutine download_int32_1d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    integer(int32), intent(out), contiguous, target :: values(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, int32_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_int32_1d

  subroutine download_int64_1d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    integer(int64), intent(out), contiguous, target :: values(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, int64_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_int64_1d

  subroutine download_real32_1d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real32), intent(out), contiguous, target :: values(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real32_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real32_1d

  subroutine download_real32_2d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real32), intent(out), contiguous, target :: values(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real32_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real32_2d

  subroutine download_real32_3d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real32), intent(out), contiguous, target :: values(:, :, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real32_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real32_3d

  subroutine download_real64_1d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real64), intent(out), contiguous, target :: values(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real64_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real64_1d

  subroutine download_real64_2d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real64), intent(out), contiguous, target :: values(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real64_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real64_2d

  subroutine download_real64_3d(queue, buffer, values, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    real(real64), intent(out), contiguous, target :: values(:, :, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call download(queue, buffer, real64_array(values, size(values, kind=c_size_t)), stat, errmsg)
  end subroutine download_real64_3d
end module clrt_transfers
