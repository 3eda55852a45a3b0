/* Reads what twins must agree on, and sends it to the other rank, so that their data is compared.
   "own" reads the C library, "input" takes another program's lines, and "failover" loses a leader.
 */
#define _GNU_SOURCE
#include "check.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_BYTES = 4096, MILLI = 1000000, SECOND = 1000000000 };

static char text[TEXT_BYTES];

#define NOTE(...) snprintf(text + strlen(text), sizeof text - strlen(text), __VA_ARGS__)

static long now(clockid_t clock) {
  struct timespec time;
  CHECK(clock_gettime(clock, &time) == 0);
  return time.tv_sec * SECOND + time.tv_nsec;
}

static void *draw(void *into) {
  CHECK(getentropy(into, sizeof(long)) == 0);
  return NULL;
}

static void read_clocks(void) {
  struct timeval day;
  struct timespec utc;
  struct rusage usage;
  struct tms ticks;
  clockid_t own_thread;
  CHECK(gettimeofday(&day, NULL) == 0 && timespec_get(&utc, TIME_UTC) == TIME_UTC);
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
  CHECK(pthread_getcpuclockid(pthread_self(), &own_thread) == 0);
  CHECK(clock_gettime(1000, &(struct timespec){0}) == -1 && errno == EINVAL);
  long uptime = times(&ticks);
  NOTE("clock %ld %ld %ld %ld %ld\n", now(CLOCK_MONOTONIC), now(CLOCK_BOOTTIME), now(own_thread),
       now(CLOCK_THREAD_CPUTIME_ID), (long)clock());
  NOTE("clock %ld %ld %ld %ld %ld\n", (long)day.tv_usec, utc.tv_nsec, (long)usage.ru_utime.tv_usec,
       uptime, (long)ticks.tms_utime);
  NOTE("seconds %ld\n", (long)time(NULL));
}

static void read_random(void) {
  long number;
  CHECK(getrandom(&number, sizeof number, 0) == sizeof number);
  NOTE("random %lx\n", number);
  CHECK(syscall(SYS_getrandom, &number, sizeof number, 0) == sizeof number);
  NOTE("random %lx\n", number);
  FILE *device = fopen("/dev/urandom", "r");
  CHECK(device != NULL && fread(&number, sizeof number, 1, device) == 1 && fclose(device) == 0);
  NOTE("random %lx\n", number);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, draw, &number) == 0 && pthread_join(thread, NULL) == 0);
  NOTE("random %lx\n", number);

  int ends[2];
  CHECK(pipe(ends) == 0);
  if (fork() == 0) {
    draw(&number);
    _exit(write(ends[1], &number, sizeof number) != sizeof number);
  }
  CHECK(read(ends[0], &number, sizeof number) == sizeof number && wait(NULL) > 0);
  NOTE("random %lx\n", number);
  draw(&number);
  NOTE("random %lx\n", number);

  srand((unsigned)(time(NULL) ^ getpid()));
  NOTE("seeded %d\n", rand());
  char file[] = "XXXXXX.txt", folder[] = "XXXXXX";
  CHECK(mkstemps(file, 4) >= 0 && unlink(file) == 0);
  CHECK(mkdtemp(folder) != NULL && rmdir(folder) == 0);
  NOTE("random %s\nrandom %s\n", file, folder);
  CHECK(mkstemp(file) == -1 && errno == EINVAL);
}

static struct timespec soon(clockid_t clock, long *deadline) {
  *deadline = now(clock) + 20 * MILLI;
  return (struct timespec){*deadline / SECOND, *deadline % SECOND};
}

/* With the wrong host's time, a wait would end at once or last for days. */
static void wait_for_deadlines(void) {
  long deadline;
  struct timespec until = soon(CLOCK_MONOTONIC, &deadline);
  CHECK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == 0);
  CHECK(now(CLOCK_MONOTONIC) >= deadline);

  pthread_condattr_t attributes;
  pthread_cond_t condition;
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&condition, &attributes);
  pthread_mutex_lock(&lock);
  until = soon(CLOCK_MONOTONIC, &deadline);
  while (pthread_cond_timedwait(&condition, &lock, &until) != ETIMEDOUT) {
  }
  CHECK(now(CLOCK_MONOTONIC) >= deadline);

  uint64_t expiries;
  int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  struct itimerspec setting = {.it_value = soon(CLOCK_MONOTONIC, &deadline)};
  CHECK(timerfd_settime(timer, TFD_TIMER_ABSTIME, &setting, NULL) == 0);
  CHECK(read(timer, &expiries, sizeof expiries) == sizeof expiries && close(timer) == 0);
  CHECK(now(CLOCK_MONOTONIC) >= deadline);

  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  until = soon(CLOCK_REALTIME, &deadline);
  CHECK(sem_timedwait(&semaphore, &until) == -1 && errno == ETIMEDOUT);
  CHECK(now(CLOCK_REALTIME) >= deadline);
}

static void lose_leader(void) {
  enum { STEPS = 6, CLOCKS = 5 };
  const clockid_t clocks[CLOCKS] = {CLOCK_MONOTONIC, CLOCK_BOOTTIME, CLOCK_REALTIME,
                                    CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID};
  const char *replica = getenv("HAWSER_REPLICA");
  int leads = replica != NULL && strcmp(replica, "0") == 0;
  /* The leader's processor time gets well ahead of its heir's. */
  for (volatile long i = 0; leads && i < 100 * MILLI; i++) {
  }
  long last[CLOCKS], last_used = 0;
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < CLOCKS; i++) {
      long time = now(clocks[i]);
      CHECK(step == 0 || (time > last[i] && time - last[i] < 1000L * SECOND));
      last[i] = time;
    }
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    long used = usage.ru_utime.tv_sec * SECOND + usage.ru_utime.tv_usec * 1000;
    CHECK(used >= last_used);
    last_used = used;
    wait_for_deadlines();
    /* The heir holds the readings before this message leaves. */
    MPI_Allreduce(MPI_IN_PLACE, &used, 1, MPI_LONG, MPI_MAX, WORLD);
    if (leads && rank == 0 && step == STEPS / 2) {
      raise(SIGKILL);
    }
  }
  NOTE("went on\n");
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  if (strcmp(arguments[1], "own") == 0) {
    read_clocks();
    read_random();
  } else if (strcmp(arguments[1], "input") == 0) {
    CHECK(fread(text, 1, sizeof text - 1, stdin) > 0);
  }
  MPI_Init(NULL, NULL);
  learn_ranks();
  if (strcmp(arguments[1], "own") == 0) {
    read_clocks();
    read_random();
  } else if (strcmp(arguments[1], "failover") == 0) {
    lose_leader();
  }
  char passed[TEXT_BYTES];
  MPI_Sendrecv(text, TEXT_BYTES, MPI_CHAR, next, 0, passed, TEXT_BYTES, MPI_CHAR, previous, 0,
               WORLD, MPI_STATUS_IGNORE);
  if (rank == 0) {
    printf("%s%s", text, passed);
  }
  MPI_Finalize();
  return 0;
}
