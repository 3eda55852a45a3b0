/* Says where it runs. An argument makes it allocate: "all", or "leak" and "overrun" for ASan. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONG_MESSAGE = 1 << 20 };

static void allocate(const char *how) {
  char *volatile block = malloc(7);
  if (strcmp(how, "overrun") == 0) {
    block[strlen(how) + 1] = 0; /* cppcheck-suppress arrayIndexOutOfBounds */
  }
  size_t mebibytes = 0;
  while (strcmp(how, "all") == 0 && (block = malloc(10 << 20)) != NULL) {
    mebibytes += 10;
  }
  block = NULL;
  printf("%zu MiB\n", mebibytes); /* cppcheck-suppress memleak */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  char host[64], *message;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Alloc_mem(LONG_MESSAGE, MPI_INFO_NULL, &message);
  memset(message, size - rank, LONG_MESSAGE);
  MPI_Bcast(message, LONG_MESSAGE, MPI_CHAR, 0, MPI_COMM_WORLD);
  gethostname(host, sizeof host);
  const char *gpus = getenv("CUDA_VISIBLE_DEVICES");
  if (argc == 1) {
    printf("%d of %d on %s%s%s\n", rank, message[LONG_MESSAGE - 1], host, gpus ? " with GPU " : "",
           gpus ? gpus : "");
  }
  MPI_Free_mem(message);
  MPI_Finalize();
  if (argc > 1) {
    allocate(argv[1]);
  }
}
