import org.jspecify.annotations.NullMarked;

/** Starts and supervises jobs. It exports only to the public module, and all of it may change. */
@NullMarked
@SuppressWarnings("module") // That is compiled later.
module org.hawser.launcher {
  requires org.hawser.engine;
  requires jdk.compiler;
  requires jdk.net;
  requires static org.jspecify;

  exports org.hawser.internal.cli to
      org.hawser;
  exports org.hawser.internal.runtime to
      org.hawser;
  exports org.hawser.internal.runtime.group to
      org.hawser;
  exports org.hawser.internal.runtime.job to
      org.hawser;
  exports org.hawser.internal.runtime.placement to
      org.hawser;
  exports org.hawser.internal.runtime.pmi to
      org.hawser;
  exports org.hawser.internal.runtime.program to
      org.hawser;
  exports org.hawser.internal.runtime.spec to
      org.hawser;
  exports org.hawser.internal.runtime.stdio to
      org.hawser;
  exports org.hawser.internal.runtime.supervisor to
      org.hawser;
}
