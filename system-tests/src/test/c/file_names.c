/* Names given to MPI_File_open and MPI_File_delete, in an empty folder.
   Right, in any locale and as with MPICH: five lines "opened 1 found 1 deleted 1". */
#include "check.h"

#include <unistd.h>

static const char *const NAMES[][2] = {{"ufs:one.dat", "one.dat"},
                                       {"nfs:./two.dat", "two.dat"},
                                       {"caf\xc3\xa9.dat", "caf\xc3\xa9.dat"},
                                       {"latin\xe9.dat", "latin\xe9.dat"},
                                       {"\xff%41.dat", "\xff%41.dat"}};

int main(int count, char **words) {
  MPI_Init(&count, &words);
  learn_ranks();
  CHECK(count == 1 || chdir(words[1]) == 0);
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
    int opened = MPI_File_open(WORLD, NAMES[i][0], mode, MPI_INFO_NULL, &file) == MPI_SUCCESS;
    int found = access(NAMES[i][1], F_OK) == 0;
    if (opened) {
      CHECK(MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_SUCCESS);
      MPI_File_close(&file);
    }
    if (rank == 0) {
      int deleted = MPI_File_delete(NAMES[i][0], MPI_INFO_NULL) == MPI_SUCCESS;
      printf("opened %d found %d deleted %d\n", opened, found, deleted);
    }
  }
  MPI_Finalize();
}
