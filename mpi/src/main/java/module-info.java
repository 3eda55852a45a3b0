import org.jspecify.annotations.NullMarked;

/** MPI for Java programs, and the means to start jobs from one. */
@NullMarked
module org.hawser {
  requires org.hawser.engine;
  requires org.hawser.launcher;
  requires static org.jspecify;

  exports mpi;
  exports mpjbuf;
  exports org.hawser;
  exports org.hawser.mpi;
}
