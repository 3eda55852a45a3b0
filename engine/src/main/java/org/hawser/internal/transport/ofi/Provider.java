package org.hawser.internal.transport.ofi;

import static org.hawser.internal.transport.ofi.Pointers.integer;
import static org.hawser.internal.transport.ofi.Pointers.word;

import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * One of libfabric's offers, with its modes and limits.
 *
 * @param info its {@code fi_info}, which lasts as long as the {@link Providers} that gave it
 */
record Provider(long info) {
  /** These reach nothing that TCP or shared memory do not. */
  private static final Set<String> SOFTWARE =
      Set.of("tcp", "net", "udp", "sockets", "shm", "sm2", "lnx", "ofi_mrail");

  /** Such as {@code verbs;ofi_rxm}. */
  String name() {
    return Pointers.string(word(fabricAttributes(), FabricAbi.FI_FABRIC_ATTR__PROV_NAME));
  }

  /** Two endpoints can talk only if this is the same. */
  String kind() {
    return addressFormat() == FabricAbi.FI_SOCKADDR_IN6 ? name() + " on IPv6" : name();
  }

  boolean isHardware() {
    return !SOFTWARE.contains(name().replaceFirst(";.*", ""));
  }

  boolean isSharedMemory() {
    return name().equals("shm");
  }

  /** Whether it would listen at one of these. */
  boolean isAt(List<InetAddress> addresses) {
    long socketAddress = word(info, FabricAbi.FI_INFO__SRC_ADDR);
    byte[] own =
        switch (socketAddress == 0 ? 0 : addressFormat()) {
          case FabricAbi.FI_SOCKADDR_IN -> Pointers.bytes(socketAddress + 4, 4);
          case FabricAbi.FI_SOCKADDR_IN6 -> Pointers.bytes(socketAddress + 8, 16);
          default -> new byte[0];
        };
    return addresses.stream().anyMatch(address -> Arrays.equals(address.getAddress(), own));
  }

  /** Whether it has that bit of {@code mr_mode}. */
  boolean needs(int registrationMode) {
    return (integer(domainAttributes(), FabricAbi.FI_DOMAIN_ATTR__MR_MODE) & registrationMode) != 0;
  }

  /** The bits that a key may have. */
  long keyMask() {
    long bytes = word(domainAttributes(), FabricAbi.FI_DOMAIN_ATTR__MR_KEY_SIZE);
    return bytes > 0 && bytes < Long.BYTES ? (1L << (8 * bytes)) - 1 : Long.MAX_VALUE;
  }

  int addressVectorType() {
    return integer(domainAttributes(), FabricAbi.FI_DOMAIN_ATTR__AV_TYPE);
  }

  int injectBytes() {
    return limit(FabricAbi.FI_INFO__TX_ATTR, FabricAbi.FI_TX_ATTR__INJECT_SIZE);
  }

  int maxTransferBytes() {
    return limit(FabricAbi.FI_INFO__EP_ATTR, FabricAbi.FI_EP_ATTR__MAX_MSG_SIZE);
  }

  int transmitQueueSize() {
    return limit(FabricAbi.FI_INFO__TX_ATTR, FabricAbi.FI_TX_ATTR__SIZE);
  }

  int receiveQueueSize() {
    return limit(FabricAbi.FI_INFO__RX_ATTR, FabricAbi.FI_RX_ATTR__SIZE);
  }

  long fabricAttributes() {
    return word(info, FabricAbi.FI_INFO__FABRIC_ATTR);
  }

  private long domainAttributes() {
    return word(info, FabricAbi.FI_INFO__DOMAIN_ATTR);
  }

  private int addressFormat() {
    return integer(info, FabricAbi.FI_INFO__ADDR_FORMAT);
  }

  private int limit(int attributes, int field) {
    long size = word(word(info, attributes), field);
    return size < 0 ? Integer.MAX_VALUE : (int) Math.min(size, Integer.MAX_VALUE);
  }
}
