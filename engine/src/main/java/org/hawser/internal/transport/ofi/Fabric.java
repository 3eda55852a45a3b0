package org.hawser.internal.transport.ofi;

import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A process's use of libfabric: one provider, and one endpoint at a time. An endpoint that had to
 * be closed is soon replaced. The thread that drives the engine does all the work.
 */
public final class Fabric {
  /** Long enough for the peers to hear of the closing, which may make them close theirs. */
  private static final long REOPENING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

  /**
   * What the job and the process ask of it.
   *
   * @param isForced whether a software provider will do
   * @param addresses those of this host that the job may use
   * @param filePrefix starts the names of the shm provider's files, so that others can remove them
   * @param trampoline see {@link Libfabric#load}
   * @param warnings takes a line for the user
   */
  public record Settings(
      boolean isForced,
      boolean isOnOneHost,
      List<InetAddress> addresses,
      String filePrefix,
      long trampoline,
      Consumer<String> warnings) {}

  private final Settings settings;
  private final Libfabric library;
  private final Providers providers;
  private final Provider provider;
  private final String kind;
  private final Pieces pieces = new Pieces();
  private final Set<String> warnings = new HashSet<>();
  private @Nullable FabricTransfers transfers;
  private long reopeningNanos;
  private boolean hasChanged;
  private volatile boolean outlivesPeers;

  /** Null if it is not forced, and libfabric works but has no hardware provider. */
  public static @Nullable Fabric open(Settings settings) throws FabricException {
    Libfabric library = Libfabric.load(settings.trampoline);
    Providers providers = null;
    Fabric fabric = null;
    try {
      providers = new Providers(library, settings.isOnOneHost);
      Provider provider =
          settings.isForced
              ? providers.best(settings.addresses)
              : providers.hardware(settings.addresses).orElse(null);
      // A user who names a software provider has not missed one.
      if (provider == null
          && (System.getenv("FI_PROVIDER") == null || providers.names(false).isEmpty())) {
        throw providers.lack("hardware provider");
      }
      fabric = provider == null ? null : new Fabric(settings, library, providers, provider);
      return fabric;
    } finally {
      if (fabric == null) {
        if (providers != null) {
          providers.close();
        }
        library.close();
      }
    }
  }

  private Fabric(Settings settings, Libfabric library, Providers providers, Provider provider)
      throws FabricException {
    this.settings = settings;
    this.library = library;
    this.providers = providers;
    this.provider = provider;
    this.kind = provider.kind();
    this.transfers = openTransfers();
  }

  /** The provider's name. */
  public String kind() {
    return kind;
  }

  /** Whether messages wait for the fabric, in place of going by TCP until it has answered. */
  public boolean isForced() {
    return settings.isForced;
  }

  /** Where all messages lie. */
  public MemorySegment memory() {
    return pieces.memory;
  }

  public FabricChannel newChannel() {
    return new FabricChannel(this);
  }

  /** From now on the job may go on after a death. */
  public void outlivePeers() {
    outlivesPeers = true;
  }

  /** Returns whether the channels must be {@linkplain FabricChannel#review reviewed}. */
  public boolean progress(long nowNanos) {
    if (transfers != null && transfers.isClosed()) {
      transfers = null;
      reopeningNanos = nowNanos + REOPENING_NANOS;
    } else if (transfers != null) {
      transfers.poll();
    } else if (nowNanos - reopeningNanos > 0 && !library.isAbandoned()) {
      reopen(nowNanos);
    }
    boolean isReviewDue = hasChanged;
    hasChanged = false;
    return isReviewDue;
  }

  /** Tells the user, once. */
  public void warn(String text) {
    if (warnings.add(text)) {
      settings.warnings.accept(text);
    }
  }

  /** From any thread, as the process ends. */
  public void abandon() {
    library.abandon();
  }

  /** Once no thread drives it any more. Nothing of libfabric is left in the process. */
  public void release() {
    renew();
    providers.close();
    library.close();
  }

  @Nullable FabricTransfers transfers() {
    return transfers == null || transfers.isClosed() ? null : transfers;
  }

  /** Closes the endpoint at once. */
  void renew() {
    if (transfers != null) {
      transfers.close();
    }
  }

  boolean outlivesPeers() {
    return outlivesPeers;
  }

  long secret() throws FabricException {
    return library.secret();
  }

  void onChange() {
    hasChanged = true;
  }

  private void reopen(long nowNanos) {
    try {
      transfers = openTransfers();
      hasChanged = true;
    } catch (FabricException e) {
      warn(e.getMessage() + "; using TCP meanwhile");
      reopeningNanos = nowNanos + RETRY_NANOS;
    }
  }

  private FabricTransfers openTransfers() throws FabricException {
    String name = settings.filePrefix + Long.toHexString(secret());
    return new FabricTransfers(this, library, provider, pieces, name);
  }
}
