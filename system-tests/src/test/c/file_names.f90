! Leaves the files "kept" and "kept\351", and none whose name starts with "gone".
program file_names
  use mpi
  implicit none
  integer :: error
  call MPI_Init(error)
  call MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL, error)
  call create('ufs:kept   ')
  call create('kept' // char(233))
  call create('gone' // char(233))
  call MPI_File_delete('ufs:gone' // char(233), MPI_INFO_NULL, error)
  call MPI_Finalize(error)
contains
  subroutine create(name)
    character(*), intent(in) :: name
    integer :: file
    call MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                       file, error)
    call MPI_File_close(file, error)
  end subroutine
end program
