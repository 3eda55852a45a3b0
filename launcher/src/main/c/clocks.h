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

/* deadlines.c */

/* The host's time for a deadline that the code at `caller` made: `deadline` itself, or `room`. */
const struct timespec *host_deadline(const void *caller, clockid_t clock,
                                     const struct timespec *deadline, struct timespec *room);

#endif
