/*
 * Writes files in three ways, round after round, until a file "stop" appears. Rank 0 prints the
 * number of each round. With an argument it also prints the first line of its input in round 5, and
 * the rest at the end. Ledger.java knows what the files must hold.
 */
#include "check.h"
#include "delay.h"
#include <fcntl.h>
#include <unistd.h>

enum { SLOTS = 64, LONGEST_ROUND_SECONDS = 3600 };

static void replace_latest(long round) {
  char draft[32], name[32];
  snprintf(draft, sizeof draft, "draft%d", rank);
  snprintf(name, sizeof name, "latest%d", rank);
  FILE *file = fopen(draft, "wx");
  CHECK(file != NULL && fprintf(file, "%ld\n", round) > 0 && fclose(file) == 0);
  CHECK(rename(draft, name) == 0);
}

/* A round that reached the file twice would count twice. */
static void add_to_slot(int table, long round) {
  long sum = 0;
  off_t at = (rank * SLOTS + round % SLOTS) * sizeof sum;
  CHECK(pread(table, &sum, sizeof sum, at) >= 0);
  sum += round;
  CHECK(pwrite(table, &sum, sizeof sum, at) == sizeof sum);
}

static double checked_clock(double before) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  double now = time.tv_sec + time.tv_nsec / 1e9;
  CHECK(before == 0 || (now >= before && now < before + LONGEST_ROUND_SECONDS));
  return now;
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  learn_ranks();
  char text[64];
  snprintf(text, sizeof text, "log%d", rank);
  FILE *log = fopen(text, "a");
  int table = open("table", O_RDWR | O_CREAT, 0600), is_last = 0;
  CHECK(log != NULL && table >= 0);
  double now = 0;
  MPI_Group everyone;
  MPI_Comm_group(WORLD, &everyone);
  for (long round = 0; !is_last; round++) {
    long mine = round + rank, sum;
    /* It takes no message, so a cut may find one rank with it and the other without. */
    MPI_Comm own;
    MPI_Comm_create(WORLD, everyone, &own);
    MPI_Allreduce(&mine, &sum, 1, MPI_LONG, MPI_SUM, own);
    MPI_Comm_free(&own);
    fprintf(log, "%ld %ld\n", round, sum);
    CHECK(round % 7 != 0 || fflush(log) == 0);
    add_to_slot(table, round);
    replace_latest(round);
    now = checked_clock(now);
    /* Twins compare what they send, so this shows a reading that only one of them made. */
    MPI_Bcast(&(double){now}, 1, MPI_DOUBLE, round % ranks, WORLD);
    if (rank == 0) {
      if (round == 5 && count > 1) {
        CHECK(fgets(text, sizeof text, stdin) != NULL && fputs(text, stdout) >= 0);
      }
      printf("%ld\n", round);
      fflush(stdout);
      is_last = access("stop", F_OK) == 0;
      /* Outside MPI, a cut then finds it about to read a clock or to write. */
      delay_millis(10);
      now = checked_clock(now);
    }
    MPI_Bcast(&is_last, 1, MPI_INT, 0, WORLD);
    delay_millis(rank == 0 ? 0 : 5);
  }
  while (rank == 0 && count > 1 && fgets(text, sizeof text, stdin) != NULL) {
    fputs(text, stdout);
  }
  CHECK(fclose(log) == 0);
  return MPI_Finalize();
}
