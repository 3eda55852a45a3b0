/* Borrows the engine's rings, and gives them back. Any thread that enters the engine ends the loan,
   after it has waited here for the main thread to leave them. */
#include "shortcuts.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* A program that makes fewer calls ends sooner without shortcuts. */
enum { CALLS_BEFORE_OPENING = 16 };

/* A loan costs about as much as it saves in this many calls. After each that ends sooner, twice as
   many calls go to Java before the next. */
enum { CALLS_TO_REPAY = 4, MOST_CALLS_PASSED = 255 };

struct board hawser_board;

static int calls_before_opening = CALLS_BEFORE_OPENING;
static bool is_wanted;
static long calls_served = CALLS_TO_REPAY;
static bool is_loan_judged;
static int calls_passed, calls_to_pass;
static unsigned seed;

/* Whether the last call has left a request in the engine, which would therefore refuse. */
static bool has_engine_started;

static bool change_loan(long from, long to) {
  return __atomic_compare_exchange_n(&hawser_board.loan, &from, to, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED);
}

static void set_loan(long state) { __atomic_store_n(&hawser_board.loan, state, __ATOMIC_RELEASE); }

/* Java calls this on any thread but the main one. */
static void stop(void) {
  __atomic_store_n(&is_wanted, true, __ATOMIC_RELAXED);
  while (!change_loan(LENT, IN_ENGINE)) {
    sched_yield();
  }
  __atomic_store_n(&is_wanted, false, __ATOMIC_RELAXED);
}

bool hawser_is_loan_wanted(void) { return __atomic_load_n(&is_wanted, __ATOMIC_RELAXED); }

bool hawser_has_shortcuts(void) {
  if (calls_before_opening > 0 && --calls_before_opening == 0) {
    long bytes = 0;
    hawser_open_shortcuts(hawser_current_call(), &hawser_board, (void *)stop, &bytes);
    hawser_terms = bytes == 0 ? NULL : aligned_alloc(sizeof *hawser_terms, (size_t)bytes);
    if (hawser_terms != NULL) {
      memset(hawser_terms, 0, (size_t)bytes);
      hawser_terms->ranks = bytes / (long)sizeof(struct lane) - 1;
    }
  }
  return hawser_terms != NULL;
}

void hawser_note_call_in_java(hawser_shortcut *missed) {
  has_engine_started = missed == hawser_start_send || missed == hawser_start_receive ||
                       missed == hawser_start_collective;
}

static bool borrow(void) {
  if (has_engine_started) {
    return false;
  } else if (!is_loan_judged) {
    is_loan_judged = true;
    calls_passed = calls_served >= CALLS_TO_REPAY ? 0 : (2 * calls_passed + 1) & MOST_CALLS_PASSED;
    /* A steady number could meet the same call of the program's loop each time. */
    calls_to_pass = calls_passed - rand_r(&seed) % (calls_passed / 2 + 1);
  }
  if (calls_to_pass > 0) {
    calls_to_pass--;
    return false;
  }
  is_loan_judged = false;
  calls_served = 0;
  int is_lent = false;
  set_loan(IN_USE);
  hawser_borrow(hawser_current_call(), hawser_terms, &is_lent);
  hawser_board.held_count = 0;
  if (!is_lent) {
    set_loan(IN_ENGINE);
  }
  return is_lent;
}

bool hawser_reenter_loan(void) { return !hawser_is_loan_wanted() && change_loan(LENT, IN_USE); }

bool hawser_enter_loan(void) {
  return hawser_reenter_loan() ||
         (__atomic_load_n(&hawser_board.loan, __ATOMIC_ACQUIRE) == IN_ENGINE && borrow());
}

void hawser_leave_loan(bool has_served) {
  calls_served += has_served;
  set_loan(LENT);
}
