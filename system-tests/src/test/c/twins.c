/* Twins that differ only in what is no data, that take turns with threads, or of which one falls
   out. The first argument names the case, and the second the replica of rank 0 that it strikes. */
#include "check.h"
#include "delay.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LARGE = 100000, RACERS = 3, ROUNDS = 200 };

static int replica;

/* The padding of long double, the holes of a type, and the rest of a bcast's longer buffer. */
static void send_what_is_no_data(void) {
  struct item {
    char letter;
    long double value;
  } items[3];
  long double own[3], all[12], sum[3];
  memset(items, 1 + replica, sizeof items);
  memset(own, 1 + replica, sizeof own);
  for (int i = 0; i < 3; i++) {
    items[i].letter = 'a';
    items[i].value = own[i] = rank + i;
  }
  MPI_Datatype item;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct item, value)},
                         (MPI_Datatype[]){MPI_CHAR, MPI_LONG_DOUBLE}, &item);
  MPI_Type_commit(&item);
  MPI_Sendrecv_replace(items, 3, item, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
  CHECK(items[2].value == previous + 2);
  MPI_Allgather(own, 3, MPI_LONG_DOUBLE, all, 3, MPI_LONG_DOUBLE, WORLD);
  MPI_Allreduce(own, sum, 3, MPI_LONG_DOUBLE, MPI_MAX, WORLD);
  CHECK(all[11] == 5 && sum[1] == 4);

  char packed[sizeof own];
  int position = 0;
  MPI_Pack(own, 3, MPI_LONG_DOUBLE, packed, sizeof packed, &position, WORLD);
  MPI_Bcast(packed, position, MPI_PACKED, 0, WORLD);

  MPI_Win window;
  MPI_Win_create(own, sizeof own, sizeof *own, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Get(sum, 3, MPI_LONG_DOUBLE, next, 0, 3, MPI_LONG_DOUBLE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  CHECK(sum[2] == next + 2);

  char text[64];
  memset(text, 1 + replica, sizeof text);
  if (rank == 0) {
    strcpy(text, "short");
  }
  MPI_Bcast(text, rank == 0 ? 6 : sizeof text, MPI_CHAR, 0, WORLD);
  CHECK(strcmp(text, "short") == 0 && text[63] == 1 + replica);
}

/* As mpi4py.futures does: the answer shows that the buffer is free, but comes from one twin. */
static void reuse_the_buffer_of_a_freed_send(void) {
  static int data[LARGE];
  if (rank == 0) {
    MPI_Request request;
    data[LARGE - 1] = 7;
    MPI_Isend(data, LARGE, MPI_INT, 1, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    data[LARGE - 1] = 0;
  } else {
    delay_millis(1000 * replica);
    MPI_Recv(data, LARGE, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(data[LARGE - 1] == 7);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
  }
}

static void *add_ranks(void *total) {
  int sum = 0;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
  *(int *)total += sum;
  return NULL;
}

static void *receive_nothing(void *unused) {
  MPI_Recv(NULL, 0, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
  return unused;
}

static void *attach_the_stack(void *code) {
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  *(int *)code = MPI_Win_attach(window, &window, sizeof window);
  return NULL;
}

/* The addresses come from one replica of a rank, and are used on the other. */
static void use_a_dynamic_window(bool is_victim) {
  int *cell;
  MPI_Aint own, all[2];
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
  MPI_Alloc_mem(sizeof *cell, MPI_INFO_NULL, &cell);
  MPI_Win_attach(window, cell, sizeof *cell);
  MPI_Get_address(cell, &own);
  MPI_Allgather(&own, 1, MPI_AINT, all, 1, MPI_AINT, WORLD);
  if (is_victim) {
    raise(SIGKILL);
  }
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, next, all[next], 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  CHECK(*cell == previous);
  MPI_Win_detach(window, cell);
  MPI_Free_mem(cell);
  MPI_Win_free(&window);
}

static bool dies_in_race;
static _Atomic long received_in_race;

/* What a thread sends depends on which of the messages it has got. */
static void *race(void *seed) {
  long value = (long)seed;
  for (int round = 1; round <= ROUNDS; round++) {
    long sent[] = {value, round}, in[2];
    MPI_Sendrecv(sent, 2, MPI_LONG, next, 0, in, 2, MPI_LONG, MPI_ANY_SOURCE, 0, WORLD,
                 MPI_STATUS_IGNORE);
    value = (31 * value + in[0]) % 1000003;
    received_in_race += in[1];
    if (dies_in_race && round == ROUNDS / 2) {
      raise(SIGKILL);
    }
  }
  return NULL;
}

static void race_for_messages(void) {
  pthread_t threads[RACERS];
  for (long i = 0; i < RACERS; i++) {
    pthread_create(&threads[i], NULL, race, (void *)i);
  }
  for (int i = 0; i < RACERS; i++) {
    pthread_join(threads[i], NULL);
  }
  CHECK(received_in_race == RACERS * ROUNDS * (ROUNDS + 1) / 2);
}

/* The twins take one mutex in opposite orders, and call MPI while they hold it. */
static void *call_with_mutex(void *is_late) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  int flag;
  delay_millis(is_late ? 500 : 0);
  pthread_mutex_lock(&mutex);
  MPI_Iprobe(rank, 0, WORLD, &flag, MPI_STATUS_IGNORE);
  pthread_mutex_unlock(&mutex);
  return NULL;
}

static void on_a_thread(void *(*work)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, argument);
  pthread_join(thread, NULL);
}

static void step_until_struck(const char *fate, bool is_victim) {
  for (int step = 0; step < 10; step++) {
    int sum;
    if (step == 5 && is_victim) {
      while (strcmp(fate, "stuck") == 0) {
        pause();
      }
      strcmp(fate, "exit") == 0 ? exit(0) : _exit(0);
    }
    MPI_Allreduce(&step, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    if (rank == 0) {
      printf("step %d\n", step);
    }
  }
}

int main(int argc, char **argv) {
  const char *name = argv[1];
  int level, result = 0;
  replica = atoi(getenv("HAWSER_REPLICA"));
  bool is_serial = strcmp(name, "turns") == 0 || strcmp(name, "overlap") == 0;
  MPI_Init_thread(&argc, &argv, is_serial ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE, &level);
  learn_ranks();
  bool is_victim = argc > 2 && rank == 0 && replica == atoi(argv[2]);
  if (strcmp(name, "no-data") == 0) {
    send_what_is_no_data();
  } else if (strcmp(name, "freed") == 0) {
    reuse_the_buffer_of_a_freed_send();
  } else if (strcmp(name, "large") == 0) {
    static int data[LARGE];
    data[LARGE - 1] = is_victim;
    MPI_Bcast(data, LARGE, MPI_INT, 0, WORLD);
    return 0;
  } else if (strcmp(name, "turns") == 0) {
    on_a_thread(add_ranks, &result);
    add_ranks(&result);
    on_a_thread(add_ranks, &result);
    CHECK(level == MPI_THREAD_SERIALIZED && result == 3);
  } else if (strcmp(name, "overlap") == 0) {
    pthread_t thread;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    pthread_create(&thread, NULL, receive_nothing, NULL);
    receive_nothing(NULL);
  } else if (strcmp(name, "race") == 0) {
    CHECK(level == MPI_THREAD_MULTIPLE);
    dies_in_race = is_victim;
    race_for_messages();
  } else if (strcmp(name, "mutex") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_with_mutex, replica == 0 ? &thread : NULL);
    call_with_mutex(replica == 0 ? NULL : &thread);
    pthread_join(thread, NULL);
  } else if (strcmp(name, "no-server") == 0) {
    struct sockaddr_un nobody = {AF_UNIX, "\0hawser-test-nobody"};
    CHECK(connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&nobody, sizeof nobody) < 0);
  } else if (strcmp(name, "dynamic") == 0) {
    use_a_dynamic_window(is_victim);
  } else if (strcmp(name, "to-itself") == 0) {
    int own = replica;
    MPI_Sendrecv_replace(&own, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  } else if (strcmp(name, "window") == 0) {
    attach_the_stack(&result);
    printf("returned %d\n", class_of(result) == MPI_ERR_RMA_ATTACH);
    on_a_thread(attach_the_stack, &result);
  } else {
    step_until_struck(name, is_victim && strcmp(name, "late") != 0);
  }
  MPI_Finalize();
  while (is_victim && strcmp(name, "late") == 0) {
    pause();
  }
}
