/* Makes wrong calls, and prints the text of each error. With "fatal", the first ends the job. */
#include "check.h"

int MPI_Comm_join(int descriptor, MPI_Comm *comm);

static void show(int code) {
  char text[MPI_MAX_ERROR_STRING];
  int length;
  MPI_Error_string(code, text, &length);
  puts(text);
}

int main(int argc, char **argv) {
  int data[2] = {0};
  if (argc > 1 && strcmp(argv[1], "early") == 0) {
    MPI_Barrier(WORLD);
  }
  MPI_Init(&argc, &argv);
  if (argc == 1) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  } else if (strcmp(argv[1], "abort") == 0) {
    printf("no newline");
    MPI_Abort(WORLD, 7);
  }
  show(MPI_Send(data, -1, MPI_INT, 0, 0, WORLD));
  show(MPI_Send_c(data, 1L << 62, MPI_INT, 0, 0, WORLD));
  show(MPI_Send(NULL, 2, MPI_INT, 0, 0, WORLD));
  show(MPI_Send(MPI_IN_PLACE, 2, MPI_INT, 0, 0, WORLD));
  show(MPI_Send(data, 1, MPI_INT, -3, 0, WORLD));
  show(MPI_Send(data, 1, WORLD, 0, 0, WORLD));
  show(MPI_Barrier(MPI_COMM_NULL));
  show(MPI_Comm_rank(WORLD, NULL));
  show(MPI_Initialized(NULL));
  show(MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, NULL));
  show(MPI_Allgatherv(data, 1, MPI_INT, data + 1, NULL, NULL, MPI_INT, WORLD));
  show(MPI_Waitall(-1, data, MPI_STATUS_IGNORE));
  show(MPI_Allreduce(data, data + 1, 1, MPI_FLOAT, MPI_BAND, WORLD));

  MPI_Datatype type;
  MPI_Type_contiguous(2, MPI_INT, &type);
  show(MPI_Send(data, 1, type, 0, 0, WORLD));
  MPI_Datatype stale = type;
  MPI_Type_free(&type);
  MPI_Type_contiguous(2, MPI_INT, &type);
  show(MPI_Type_commit(&stale));

  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Isend(data, 2, MPI_INT, 0, 0, WORLD, &requests[0]);
  MPI_Irecv(data, 1, MPI_INT, 0, 0, WORLD, &requests[1]);
  CHECK(MPI_Waitall(2, requests, statuses) == MPI_ERR_IN_STATUS);
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && requests[1] == MPI_REQUEST_NULL);
  show(statuses[1].MPI_ERROR);

  extern int MPIX_Stream_free(void *);
  show(MPIX_Stream_free(data));
  return MPI_Finalize();
}
