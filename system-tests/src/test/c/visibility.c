/* What MPI promises that a rank sees of the file "remote", whatever its host has cached.
   Right: each rank prints "passed". */
#include "check.h"

enum { COUNT = 50 };

static MPI_File file;

static void write_column(__typeof__(MPI_File_write_at) *call, int count, int value) {
  int numbers[COUNT];
  for (int i = 0; i < count; i++) {
    numbers[i] = value;
  }
  call(file, 0, numbers, count, MPI_INT, MPI_STATUS_IGNORE);
}

static int column_holds(int value) {
  int numbers[COUNT] = {0};
  MPI_File_read_at(file, 0, numbers, COUNT, MPI_INT, MPI_STATUS_IGNORE);
  return numbers[0] == value && memcmp(numbers, numbers + 1, (COUNT - 1) * sizeof(int)) == 0;
}

static void view_column(int column) {
  MPI_Datatype spread;
  MPI_Type_create_resized(MPI_INT, 0, 4 * ranks, &spread);
  MPI_Type_commit(&spread);
  MPI_File_set_view(file, 4 * column, MPI_INT, spread, "native", MPI_INFO_NULL);
}

int main(int count, char **words) {
  MPI_Init(&count, &words);
  learn_ranks();
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(WORLD, "remote", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);

  /* Others' writes, after sync, barrier, sync. */
  for (int round = 100; round <= 200; round += 100) {
    view_column(rank);
    write_column(MPI_File_write_at, COUNT, round + rank);
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_sync(file);
    view_column(next);
    CHECK(column_holds(round + next));
  }

  /* The same for a rank that only reads. */
  view_column(0);
  CHECK(column_holds(200));
  MPI_File_sync(file);
  write_column(MPI_File_write_at, rank == 0 ? COUNT : 0, 250);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_sync(file);
  CHECK(column_holds(250));

  /* Its own latest write, which another rank did for it. */
  view_column(rank);
  write_column(MPI_File_write_at, COUNT, -1);
  write_column(MPI_File_write_at_all, COUNT, 300 + rank);
  CHECK(column_holds(300 + rank));

  /* Others' writes in atomic mode, with no sync. */
  MPI_File_set_atomicity(file, 1);
  view_column(0);
  for (int writer = 0; writer < ranks; writer++) {
    write_column(MPI_File_write_at, rank == writer ? COUNT : 0, 400 + writer);
    MPI_Barrier(WORLD);
    CHECK(column_holds(400 + writer));
    MPI_Barrier(WORLD);
  }

  /* The size that another rank set. */
  MPI_Offset size;
  MPI_File_set_size(file, 10000);
  MPI_File_get_size(file, &size);
  CHECK(size == 10000);

  MPI_File_close(&file);
  puts("passed");
  MPI_Finalize();
}
