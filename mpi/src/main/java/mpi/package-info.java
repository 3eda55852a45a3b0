/**
 * MPI in two dialects. Methods that start in lower case are those of Open MPI's Java bindings: an
 * error goes to the error handler, which by default ends the job. Methods that start with a capital
 * are those of mpiJava 1.2 and MPJ Express: they take offsets, and throw {@link mpi.MPIException}.
 * A program may mix the two.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
