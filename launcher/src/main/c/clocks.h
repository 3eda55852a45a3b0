/* The program's time, which is the host's plus an offset. */
#ifndef HAWSER_CLOCKS_H
#define HAWSER_CLOCKS_H
#include "twin.h"

/* clocks.c */

/* What the program's clock is ahead of the host's, in nanoseconds. */
int64_t clock_offset(clockid_t clock);

/* The program's clock in nanoseconds, or -errno. Twins agree on it if the thread is_programs. */
int64_t agreed_time(clockid_t clock);

/* The same for an amount that each twin uses up at its own pace, such as processor time. `own` is
   this twin's, and *offset lets an heir go on from its leader's last reading. */
int64_t agreed_amount(uint64_t topic, int64_t own, _Atomic int64_t *offset);

/* Processor time that was used before a copy, which starts at 0. */
struct processor_time {
  int64_t clock, user, system;
};
/* `who` is as for getrusage. */
struct processor_time processor_time_of(int who);
void go_on_from(int who, struct processor_time used);

/* deadlines.c */

/* The host's time for a deadline that the code at `caller` made. It holds until the thread's next.
 */
const struct timespec *host_deadline(const void *caller, clockid_t clock,
                                     const struct timespec *deadline);

/* In a copy, on each thread: the host's clock has changed under a wait. */
void renew_deadline(void);

#endif
