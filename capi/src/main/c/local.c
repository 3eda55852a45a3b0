/* The functions that answer without Java. */
#include "hawser.h"

#include <stdio.h>
#include <time.h>

int PMPI_Get_version(int *version, int *subversion) {
  REQUIRE("MPI_Get_version", version)
  REQUIRE("MPI_Get_version", subversion)
  /* Open MPI's header says 3.1. Its interface has room for all of 4.0, but lacks later constants.
   */
  const struct abi *abi = hawser_abi_so_far();
  *version = abi->MPI_VERSION < 4 ? 4 : (int)abi->MPI_VERSION;
  *subversion = abi->MPI_VERSION < 4 ? 0 : (int)abi->MPI_SUBVERSION;
  return MPI_SUCCESS;
}
ALIAS(MPI_Get_version);

int PMPI_Abi_get_version(int *version, int *subversion) {
  REQUIRE("MPI_Abi_get_version", version)
  REQUIRE("MPI_Abi_get_version", subversion)
  const struct abi *abi = hawser_abi_so_far();
  *version = (int)abi->abi_version;
  *subversion = (int)abi->abi_subversion;
  return MPI_SUCCESS;
}
ALIAS(MPI_Abi_get_version);

int PMPI_Get_library_version(char *version, int *length) {
  REQUIRE("MPI_Get_library_version", version)
  REQUIRE("MPI_Get_library_version", length)
  *length = sprintf(version, "Hawser %s", HAWSER_VERSION);
  return MPI_SUCCESS;
}
ALIAS(MPI_Get_library_version);

/* Buffers must lie in the host's memory. */
#define LACKS(device)                                                                              \
  int PMPIX_Query_##device##_support(void) { return false; }                                       \
  ALIAS(MPIX_Query_##device##_support)
LACKS(cuda);
LACKS(hip);
LACKS(rocm);
LACKS(ze);

int PMPIX_GPU_query_support(int device, int *is_supported) {
  (void)device;
  REQUIRE("MPIX_GPU_query_support", is_supported)
  *is_supported = false;
  return MPI_SUCCESS;
}
ALIAS(MPIX_GPU_query_support);

int PMPI_Pcontrol(const int level, ...) {
  return hawser_is_running() ? hawser_pcontrol("MPI_Pcontrol", level) : MPI_SUCCESS;
}
ALIAS(MPI_Pcontrol);

/* Twins must read one clock, which the engine keeps. */
double PMPI_Wtime(void) {
  if (hawser_has_twins()) {
    long nanoseconds = 0;
    hawser_nanoseconds("MPI_Wtime", &nanoseconds);
    return (double)nanoseconds * 1e-9;
  }
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
ALIAS(MPI_Wtime);

double PMPI_Wtick(void) { return 1e-9; }
ALIAS(MPI_Wtick);

int PMPI_Get_address(const void *location, long *address) {
  REQUIRE("MPI_Get_address", address)
  *address = (long)location;
  return MPI_SUCCESS;
}
ALIAS(MPI_Get_address);

int PMPI_Address(void *location, long *address) { return PMPI_Get_address(location, address); }
ALIAS(MPI_Address);

long PMPI_Aint_add(long base, long displacement) {
  return (long)((uintptr_t)base + (uintptr_t)displacement);
}
ALIAS(MPI_Aint_add);

long PMPI_Aint_diff(long address, long base) {
  return (long)((uintptr_t)address - (uintptr_t)base);
}
ALIAS(MPI_Aint_diff);
