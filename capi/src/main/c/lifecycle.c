/* The start and the end of this process's part in the job, by MPI_Init or by sessions. */
#include "hawser.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_bool is_initialized, is_finalized;
static atomic_bool has_joined, has_left;
static int has_twins;
static bool exits_well;

bool hawser_is_running(void) { return has_joined && !has_left; }

bool hawser_has_twins(void) { return has_twins && hawser_is_running(); }

static void note_exit(int code, void *unused) {
  (void)unused;
  exits_well = code == 0;
}

/* Standard output is a pipe, and what lay in its buffer would be lost with the process. */
static void buffer_lines(void) {
  if (!has_joined) {
    fflush(stdout);
    setvbuf(stdout, NULL, _IOLBF, 0);
  }
}

static void note_joined(void) {
  if (!atomic_exchange(&has_joined, true)) {
    hawser_note_main_thread();
    on_exit(note_exit, NULL);
  }
}

static int init(const char *call, int required, int *provided, const void *caller) {
  hawser_refuse_open_mpi_fortran(caller);
  buffer_lines();
  int code = hawser_init(call, required, provided, &has_twins);
  if (code == MPI_SUCCESS) {
    is_initialized = true;
    note_joined();
  }
  return code;
}

int PMPI_Init(int *argc, char ***argv) {
  (void)argc, (void)argv;
  int provided = 0;
  hawser_choose_abi();
  return init("MPI_Init", (int)hawser_abi.MPI_THREAD_SINGLE, &provided, CALLER);
}
ALIAS(MPI_Init);

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  (void)argc, (void)argv;
  return init("MPI_Init_thread", required, provided, CALLER);
}
ALIAS(MPI_Init_thread);

int PMPI_Session_init(long info, long errhandler, void *session) {
  buffer_lines();
  int code = hawser_open_session("MPI_Session_init", info, errhandler, session, &has_twins);
  if (code == MPI_SUCCESS) {
    note_joined();
  }
  return code;
}
ALIAS(MPI_Session_init);

int PMPI_Finalize(void) {
  int leaves = false;
  int code = hawser_finalize("MPI_Finalize", &leaves);
  if (code == MPI_SUCCESS) {
    is_finalized = true;
    has_left = leaves;
  }
  return code;
}
ALIAS(MPI_Finalize);

int PMPI_Initialized(int *flag) {
  REQUIRE("MPI_Initialized", flag)
  *flag = is_initialized;
  return MPI_SUCCESS;
}
ALIAS(MPI_Initialized);

int PMPI_Finalized(int *flag) {
  REQUIRE("MPI_Finalized", flag)
  *flag = is_finalized;
  return MPI_SUCCESS;
}
ALIAS(MPI_Finalized);

/* This comes after the program's own exit handlers, which may yet finalize. A program with sessions
   could have opened another until now. One that exits without finalizing still owes its messages,
   and C's exit runs no shutdown hook. */
__attribute__((destructor)) static void leave(void) {
  if (!hawser_is_running() || !hawser_may_enter_java()) {
    return;
  }
  int leaves = false;
  if (exits_well && (is_finalized || !is_initialized)) {
    hawser_leave_if_idle("MPI_Session_finalize", &leaves);
  }
  has_left = leaves;
  if (!leaves) {
    hawser_stop_jvm();
  }
}
