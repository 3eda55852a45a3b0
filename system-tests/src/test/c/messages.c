/* Point-to-point calls, requests, collectives and datatypes, for four ranks. */
#include "check.h"

static void point_to_point(void) {
  int out[3] = {rank, 1, 2}, in[4] = {0}, count, flag;
  MPI_Status status, statuses[2];
  MPI_Sendrecv(out, 3, MPI_INT, next, 7, in, 4, MPI_INT, MPI_ANY_SOURCE, 7, WORLD, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(in[0] == previous && count == 3 && status.MPI_SOURCE == previous && status.MPI_TAG == 7);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  CHECK(count == MPI_UNDEFINED);
  MPI_Recv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);

  MPI_Request requests[2];
  MPI_Recv_init_c(in, 1, MPI_INT, previous, 1, WORLD, &requests[0]);
  MPI_Ssend_init(out, 1, MPI_INT, next, 1, WORLD, &requests[1]);
  for (out[0] = 10; out[0] < 13; out[0]++) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
    CHECK(in[0] == out[0] && requests[0] != MPI_REQUEST_NULL);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Waitany(2, requests, &count, &status);
  CHECK(count == MPI_UNDEFINED);

  MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 99, WORLD, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag && requests[0] == MPI_REQUEST_NULL);

  /* A message to oneself is there once its synchronous send has returned. */
  int indices[2];
  MPI_Irecv(&in[0], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Irecv(&in[1], 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[1]);
  MPI_Ssend(out, 1, MPI_INT, 0, 1, MPI_COMM_SELF);
  MPI_Ssend(out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Testsome(2, requests, &count, indices, statuses);
  CHECK(count == 2);

  char buffer[1000];
  void *detached;
  MPI_Message message;
  MPI_Buffer_attach(buffer, sizeof buffer);
  MPI_Bsend(&rank, 1, MPI_INT, next, 2, WORLD);
  MPI_Mprobe(previous, 2, WORLD, &message, &status);
  MPI_Mrecv(in, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Buffer_detach(&detached, &count);
  CHECK(in[0] == previous && detached == buffer && count == sizeof buffer);

  MPI_Count large;
  MPI_Status_set_elements_x(&status, MPI_INT, 3L << 32);
  MPI_Get_count_c(&status, MPI_INT, &large);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(large == 3L << 32 && count == MPI_UNDEFINED);
}

static int on_query(void *calls, MPI_Status *status) {
  *(int *)calls += 1;
  status->MPI_TAG = 42;
  return MPI_Status_set_elements(status, MPI_INT, 5);
}

static int on_free(void *calls) {
  *(int *)calls += 10;
  return MPI_SUCCESS;
}

static int on_cancel(void *calls, int is_complete) {
  *(int *)calls += is_complete ? 1000 : 100;
  return MPI_SUCCESS;
}

static void generalized_requests(void) {
  int calls = 0, done, count;
  MPI_Request request;
  MPI_Status status;
  MPI_Grequest_start(on_query, on_free, on_cancel, &calls, &request);
  MPI_Test(&request, &done, &status);
  MPI_Cancel(&request);
  CHECK(!done && calls == 100);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(calls == 111 && status.MPI_TAG == 42 && count == 5 && request == MPI_REQUEST_NULL);
}

/* Writes one number's digits after the other's, which does not commute. */
static void append(void *in, void *inout, int *count, MPI_Datatype *type) {
  CHECK(*type == MPI_LONG);
  for (int i = 0; i < *count; i++) {
    long shift = 10, *right = (long *)inout + i;
    while (shift <= *right) {
      shift *= 10;
    }
    *right += ((long *)in)[i] * shift;
  }
}

static void collectives(void) {
  long digit = rank + 1, joined = 0;
  MPI_Op op;
  MPI_Request request;
  MPI_Op_create(append, 0, &op);
  MPI_Iallreduce(&digit, &joined, 1, MPI_LONG, op, WORLD, &request);
  MPI_Op_free(&op);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(joined == 1234);

  unsigned greatest = rank == 2 ? 4000000000u : 1;
  long double third = 1.0L / 3, sum = 0;
  struct {
    double value;
    int rank;
  } least = {rank == 1 ? -1.0 : 1.0, rank};
  MPI_Allreduce(MPI_IN_PLACE, &greatest, 1, MPI_UNSIGNED, MPI_MAX, WORLD);
  MPI_Allreduce_c(&third, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
  CHECK(greatest == 4000000000u && sum == 4 * third && least.rank == 1);

  /* Only the root's receiving arguments count. */
  int all[4] = {0};
  const MPI_Count counts[] = {1, 1, 1, 1};
  const MPI_Aint backwards[] = {3, 2, 1, 0};
  if (rank == 0) {
    MPI_Gatherv_c(&rank, 1, MPI_INT, all, counts, backwards, MPI_INT, 0, WORLD);
  } else {
    MPI_Gatherv_c(&rank, 1, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, WORLD);
  }
  MPI_Bcast_init(all, 4, MPI_INT, 0, WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  CHECK(all[0] == 3 && all[3] == 0);
  int shares[] = {1, 1, 1, 1};
  MPI_Reduce_scatter_init(MPI_IN_PLACE, all, shares, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL,
                          &request);
  shares[0] = -1; /* mpi4py frees the array at this point. */
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  CHECK(all[0] == 4 * (3 - rank));
}

static void absolute_addresses(void) {
  static double weight;
  int label = rank == 0 ? 5 : 0;
  weight = rank == 0 ? 2.5 : 0;
  MPI_Aint places[2];
  MPI_Datatype both;
  MPI_Get_address(&weight, &places[0]);
  MPI_Get_address(&label, &places[1]);
  MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &both);
  MPI_Type_commit(&both);
  MPI_Bcast(MPI_BOTTOM, 1, both, 0, WORLD);
  MPI_Type_free(&both);
  CHECK(weight == 2.5 && label == 5);
}

/* Checks which elements of an array the type picks, and frees it. */
static void picks(MPI_Datatype type, int count, const int expected[]) {
  int array[64], packed[64], position = 0;
  for (int i = 0; i < 64; i++) {
    array[i] = i;
  }
  MPI_Type_commit(&type);
  MPI_Pack(array, 1, type, packed, sizeof packed, &position, WORLD);
  CHECK(position == count * (int)sizeof(int) && memcmp(packed, expected, position) == 0);
  MPI_Type_free(&type);
}

static void arrays_and_decoding(void) {
  MPI_Datatype type, part;
  int integers[8], lengths[3], combiner;
  MPI_Aint lb, extent;
  MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 2}, (int[]){1, 2}, MPI_ORDER_C, MPI_INT,
                           &type);
  MPI_Type_get_extent(type, &lb, &extent);
  MPI_Type_get_envelope(type, &lengths[0], &lengths[1], &lengths[2], &combiner);
  MPI_Type_get_contents(type, 8, 0, 1, integers, NULL, &part);
  CHECK(lb == 0 && extent == 48 && combiner == MPI_COMBINER_SUBARRAY && lengths[0] == 8);
  CHECK(part == MPI_INT && integers[2] == 4 && integers[7] == MPI_ORDER_C);
  picks(type, 4, (int[]){6, 7, 10, 11});

  const int sizes[] = {7, 3}, grid[] = {2, 2}, blocks[] = {2, MPI_DISTRIBUTE_DFLT_DARG};
  const int ways[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK};
  MPI_Type_create_darray(4, 2, 2, sizes, ways, blocks, grid, MPI_ORDER_C, MPI_INT, &type);
  picks(type, 6, (int[]){6, 7, 9, 10, 18, 19});
  MPI_Type_create_darray(4, 1, 2, sizes, ways, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT, &type);
  picks(type, 4, (int[]){14, 15, 18, 19});
}

int main(void) {
  MPI_Init(NULL, NULL);
  learn_ranks();
  point_to_point();
  generalized_requests();
  collectives();
  absolute_addresses();
  arrays_and_decoding();
  printf("rank %d passed\n", rank);
  return MPI_Finalize();
}
