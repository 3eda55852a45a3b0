/* Each rank writes a column of 1 MB, to a smaller disk. Right: each prints "no space". */
#include "check.h"

enum { COUNT = 250000 };

int main(int count, char **words) {
  static int numbers[COUNT];
  MPI_Datatype column;
  MPI_File file;
  MPI_Init(&count, &words);
  learn_ranks();
  MPI_Type_create_resized(MPI_INT, 0, 4 * ranks, &column);
  MPI_Type_commit(&column);
  MPI_File_open(WORLD, "large", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 4 * rank, MPI_INT, column, "native", MPI_INFO_NULL);
  int code = MPI_File_write(file, numbers, COUNT, MPI_INT, MPI_STATUS_IGNORE);
  puts(class_of(code) == MPI_ERR_NO_SPACE ? "no space" : "something else");
  MPI_File_close(&file);
  MPI_Finalize();
}
