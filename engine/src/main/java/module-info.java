import org.jspecify.annotations.NullMarked;

/** What runs inside a rank. It exports only to Hawser's other modules, and all of it may change. */
@NullMarked
@SuppressWarnings({
  "module", "exports"
}) // The others are compiled later, and see no more than this.
module org.hawser.engine {
  requires java.logging;
  requires java.management;
  requires jdk.unsupported;
  requires static org.jspecify;

  exports org.hawser.internal.collection to
      org.hawser.capi;
  exports org.hawser.internal.core.collective to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.core.comm to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.core.dynamic to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.core.file to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.core.match to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.core.window to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.datatype to
      org.hawser,
      org.hawser.capi,
      org.hawser.launcher;
  exports org.hawser.internal.error to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.inspect to
      org.hawser.launcher;
  exports org.hawser.internal.job to
      org.hawser,
      org.hawser.launcher;
  exports org.hawser.internal.membership to
      org.hawser.launcher;
  exports org.hawser.internal.memory to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.pmi to
      org.hawser.launcher;
  exports org.hawser.internal.process to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.recording to
      org.hawser.capi,
      org.hawser.launcher,
      org.hawser;
  exports org.hawser.internal.replication.journal to
      org.hawser.launcher;
  exports org.hawser.internal.session to
      org.hawser,
      org.hawser.capi;
  exports org.hawser.internal.transport.ofi to
      org.hawser.launcher;
  exports org.hawser.internal.transport.shm to
      org.hawser.launcher;
  exports org.hawser.internal.transport.tcp to
      org.hawser.launcher;
  exports org.hawser.internal.wire to
      org.hawser.launcher;
}
