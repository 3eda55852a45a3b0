/* Keeps a leader's threads out of the journal and the files during a cut. A copy follows, so it
   must not be made in the middle of something that only a leader does. */
#include "copying.h"
#include "java.h"
#include <linux/futex.h>

static _Atomic uint32_t is_halted;
static _Atomic int threads_in_steps;

void begin_step(void) {
  while (!this_thread.is_in_step) {
    this_thread.is_in_step = true;
    threads_in_steps++;
    if (is_halted) {
      end_step(false);
      KERNEL(SYS_futex, &is_halted, FUTEX_WAIT_PRIVATE, 1);
    }
  }
}

void end_step(bool was_in_step) {
  if (this_thread.is_in_step && !was_in_step) {
    threads_in_steps--;
    this_thread.is_in_step = false;
  }
}

void forget_halt(void) { is_halted = threads_in_steps = 0; }

EXPORT jboolean METHOD(halt)(UNUSED JNIEnv *env, UNUSED jobject calls) {
  is_halted = 1;
  return threads_in_steps == 0;
}

EXPORT void METHOD(goOn)(UNUSED JNIEnv *env, UNUSED jobject calls) {
  is_halted = 0;
  KERNEL(SYS_futex, &is_halted, FUTEX_WAKE_PRIVATE, INT_MAX);
}
