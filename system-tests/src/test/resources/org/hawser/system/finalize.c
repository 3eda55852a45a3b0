/*
 * Preloaded into MPICH ranks on several hosts. MPICH 4.0 over UCX's TCP hangs, under any
 * launcher, if one rank closes its connections while another is still in its last call. So they
 * first meet outside MPI, through files in the folder MEETING_PLACE.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int PMPI_Finalize(void) __attribute__((weak));

static const char *file_of(int rank) {
  static char name[4096];
  snprintf(name, sizeof name, "%s/%s.%d", getenv("MEETING_PLACE"), getenv("HAWSER_GROUP"), rank);
  return name;
}

int MPI_Finalize(void) {
  if (getenv("PMI_SIZE") != NULL) {
    fclose(fopen(file_of(atoi(getenv("PMI_RANK"))), "w"));
    for (int rank = 0; rank < atoi(getenv("PMI_SIZE")); rank++) {
      while (access(file_of(rank), F_OK) != 0) {
        usleep(1000);
      }
    }
  }
  return PMPI_Finalize();
}
