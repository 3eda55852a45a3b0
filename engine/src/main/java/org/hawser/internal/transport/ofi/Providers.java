package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.hawser.internal.transport.ofi.Pointers.setInteger;
import static org.hawser.internal.transport.ofi.Pointers.setWord;
import static org.hawser.internal.transport.ofi.Pointers.word;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The providers that can do all that Hawser needs, in libfabric's order of preference. */
public final class Providers implements AutoCloseable {
  private static final List<String> DEVICE_FOLDERS =
      List.of("/sys/class/infiniband", "/sys/class/cxi");

  private final Libfabric library;
  private final boolean isOnOneHost;
  private final List<Provider> all = new ArrayList<>();

  /** Whether libfabric might have a hardware provider here. It is much quicker than to ask it. */
  public static boolean mayHaveHardware() {
    for (String folder : DEVICE_FOLDERS) {
      String[] devices = new File(folder).list();
      if (devices != null && devices.length > 0) {
        return true;
      }
    }
    return System.getenv("FI_PROVIDER_PATH") != null;
  }

  /** For a job that {@code isOnOneHost}, they need not reach another. */
  public Providers(Libfabric library, boolean isOnOneHost) throws FabricException {
    this.library = library;
    this.isOnOneHost = isOnOneHost;
    long hints = library.call(library.function("fi_dupinfo"), 0);
    if (hints <= 0) {
      throw new FabricException("libfabric has no memory");
    }
    try (Arena arena = Arena.ofConfined()) {
      ask(hints);
      MemorySegment first = arena.allocate(JAVA_LONG);
      long getinfo = library.function("fi_getinfo");
      long result =
          library.call(getinfo, library.interfaceVersion(), 0, 0, 0, hints, first.address());
      if ((int) result != -FabricAbi.FI_ENODATA) {
        library.check(result, "fi_getinfo");
        for (long at = first.get(JAVA_LONG, 0); at != 0; at = word(at, FabricAbi.FI_INFO__NEXT)) {
          all.add(new Provider(at));
        }
      }
    } finally {
      free(hints);
    }
  }

  private void ask(long hints) {
    setWord(
        hints,
        FabricAbi.FI_INFO__CAPS,
        FabricAbi.FI_MSG
            | FabricAbi.FI_SEND
            | FabricAbi.FI_RECV
            | FabricAbi.FI_RMA
            | FabricAbi.FI_READ
            | FabricAbi.FI_REMOTE_READ
            | (isOnOneHost ? 0 : FabricAbi.FI_REMOTE_COMM));
    setWord(hints, FabricAbi.FI_INFO__MODE, FabricAbi.FI_CONTEXT | FabricAbi.FI_CONTEXT2);
    // Messages that had overtaken another could otherwise take up every posted receive.
    setWord(
        word(hints, FabricAbi.FI_INFO__TX_ATTR),
        FabricAbi.FI_TX_ATTR__MSG_ORDER,
        FabricAbi.FI_ORDER_SAS);
    setWord(
        word(hints, FabricAbi.FI_INFO__RX_ATTR),
        FabricAbi.FI_RX_ATTR__MSG_ORDER,
        FabricAbi.FI_ORDER_SAS);
    long endpoint = word(hints, FabricAbi.FI_INFO__EP_ATTR);
    setInteger(endpoint, FabricAbi.FI_EP_ATTR__TYPE, FabricAbi.FI_EP_RDM);
    long domain = word(hints, FabricAbi.FI_INFO__DOMAIN_ATTR);
    setInteger(domain, FabricAbi.FI_DOMAIN_ATTR__THREADING, FabricAbi.FI_THREAD_DOMAIN);
    setInteger(domain, FabricAbi.FI_DOMAIN_ATTR__RESOURCE_MGMT, FabricAbi.FI_RM_ENABLED);
    setInteger(
        domain,
        FabricAbi.FI_DOMAIN_ATTR__MR_MODE,
        FabricAbi.FI_MR_LOCAL
            | FabricAbi.FI_MR_VIRT_ADDR
            | FabricAbi.FI_MR_ALLOCATED
            | FabricAbi.FI_MR_PROV_KEY
            | FabricAbi.FI_MR_ENDPOINT);
  }

  /** Each name once. */
  public List<String> names(boolean ofHardware) {
    return all.stream()
        .filter(provider -> isUsable(provider) && provider.isHardware() == ofHardware)
        .map(Provider::name)
        .distinct()
        .toList();
  }

  /** One at those {@code addresses}, if there is a choice. */
  Optional<Provider> hardware(List<InetAddress> addresses) {
    return first(Provider::isHardware)
        .map(best -> first(p -> p.name().equals(best.name()) && p.isAt(addresses)).orElse(best));
  }

  Provider best(List<InetAddress> addresses) throws FabricException {
    return hardware(addresses)
        .or(() -> first(Provider::isSharedMemory))
        .or(() -> first(provider -> provider.isAt(addresses)))
        .orElseThrow(() -> lack("provider"));
  }

  FabricException lack(String what) {
    String wanted = System.getenv("FI_PROVIDER");
    return new FabricException(
        "libfabric "
            + library.version()
            + " has no "
            + what
            + (isOnOneHost ? " that suits Hawser" : " that reaches the job's other hosts")
            + (wanted == null ? "" : " under FI_PROVIDER=" + wanted));
  }

  @Override
  public void close() {
    if (!all.isEmpty()) {
      free(all.getFirst().info());
      all.clear();
    }
  }

  private Optional<Provider> first(Predicate<Provider> fits) {
    return all.stream().filter(Providers::isUsable).filter(fits).findFirst();
  }

  private static boolean isUsable(Provider provider) {
    return provider.maxTransferBytes() >= Pieces.MESSAGE_BYTES;
  }

  private void free(long info) {
    library.call(library.function("fi_freeinfo"), info);
  }
}
