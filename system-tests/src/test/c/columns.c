/* The ranks write the columns of one array, together and then each by itself. Then they overwrite
   each other in atomic mode, and append at the shared pointer. Right, whatever the locks do:
     write_all: wrong ints 0 of 1048576
     write: wrong ints 0 of 1048576
     atomic: mixed reads 0
     shared: lost records 0 */
#include "check.h"

enum { ROWS = 1024, COLUMNS = 1024, ROUNDS = 100, BLOCKS = 64 };

static int numbers[ROWS * COLUMNS];

static MPI_File create(const char *name) {
  MPI_File file;
  MPI_File_open(WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  return file;
}

static void write_columns(const char *name, __typeof__(MPI_File_write) *call) {
  int width = COLUMNS / ranks;
  MPI_Datatype mine;
  MPI_Type_create_subarray(2, (int[]){ROWS, COLUMNS}, (int[]){ROWS, width},
                           (int[]){0, rank * width}, MPI_ORDER_C, MPI_INT, &mine);
  MPI_Type_commit(&mine);
  for (int i = 0; i < ROWS * width; i++) {
    numbers[i] = rank + 1;
  }
  MPI_File file = create(name);
  MPI_File_set_view(file, 0, MPI_INT, mine, "native", MPI_INFO_NULL);
  MPI_Barrier(WORLD);
  call(file, numbers, ROWS * width, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(WORLD);
  if (rank == 0) {
    FILE *plain = fopen(name, "r");
    CHECK(plain != NULL && fread(numbers, sizeof numbers, 1, plain) == 1 && fclose(plain) == 0);
    int wrong = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
      wrong += numbers[i] != i % COLUMNS / width + 1;
    }
    printf("%s: wrong ints %d of %d\n", name, wrong, ROWS * COLUMNS);
  }
}

static void overwrite(void) {
  MPI_Datatype spread;
  MPI_Type_create_resized(MPI_INT, 0, 8192, &spread);
  MPI_Type_commit(&spread);
  MPI_File file = create("atomic");
  MPI_File_set_view(file, 0, MPI_INT, spread, "native", MPI_INFO_NULL);
  MPI_File_set_atomicity(file, 1);
  int mixed = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < BLOCKS; i++) {
      numbers[i] = round * ranks + rank;
    }
    MPI_File_write_at(file, 0, numbers, BLOCKS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, numbers, BLOCKS, MPI_INT, MPI_STATUS_IGNORE);
    mixed += memcmp(numbers, numbers + 1, (BLOCKS - 1) * sizeof(int)) != 0;
  }
  MPI_File_close(&file);
  MPI_Allreduce(MPI_IN_PLACE, &mixed, 1, MPI_INT, MPI_SUM, WORLD);
  if (rank == 0) {
    printf("atomic: mixed reads %d\n", mixed);
  }
}

static void append(void) {
  MPI_File file = create("shared");
  for (int round = 0; round < ROUNDS; round++) {
    MPI_File_write_shared(file, &(int){1 + round * ranks + rank}, 1, MPI_INT, MPI_STATUS_IGNORE);
  }
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_sync(file);
  memset(numbers, 0, sizeof numbers);
  MPI_File_read_at(file, 0, numbers, ROUNDS * ranks, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  int lost = 0;
  for (int record = 1; record <= ROUNDS * ranks; record++) {
    int found = 0;
    for (int i = 0; i < ROUNDS * ranks; i++) {
      found |= numbers[i] == record;
    }
    lost += !found;
  }
  if (rank == 0) {
    printf("shared: lost records %d\n", lost);
  }
}

int main(int count, char **words) {
  MPI_Init(&count, &words);
  learn_ranks();
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  write_columns("write_all", MPI_File_write_all);
  write_columns("write", MPI_File_write);
  overwrite();
  append();
  MPI_Finalize();
}
