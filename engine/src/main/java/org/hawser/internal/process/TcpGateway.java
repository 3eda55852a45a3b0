package org.hawser.internal.process;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.transport.tcp.Endpoint;

/** Reaches other jobs over TCP, with the user's key as the secret. */
final class TcpGateway implements Gateway {
  /** A port's process listens already, so there is nothing to wait for but the network. */
  private static final long PORT_PATIENCE_MILLIS = 3_000;

  private final ProcessEngine process;

  TcpGateway(ProcessEngine process) {
    this.process = process;
  }

  @Override
  public RankLocations locations() {
    return process.locations;
  }

  @Override
  public long jobOf(int engineRank) {
    return engineRank < process.engine.size()
        ? process.jobId
        : process.links().addressBook().nameOf(engineRank).job();
  }

  @Override
  public int rankInJob(int engineRank) {
    return process.links().addressBook().nameOf(engineRank).process();
  }

  @Override
  public int findGuest(long identity) {
    return process.links().addressBook().findGuest(identity);
  }

  @Override
  public byte[] address() {
    try {
      process.links().addressBook().welcomeGuests();
    } catch (IOException e) {
      throw new MpiError(ErrorClass.OTHER, "cannot read or make the user's key: " + e, e);
    }
    return Arrays.copyOf(process.links().tcp().endpoint().encode(), ADDRESS_BYTES);
  }

  @Override
  public int admit(byte[] address) {
    try {
      return process.links().addressBook().admit(Endpoint.decode(ByteBuffer.wrap(address)));
    } catch (IOException e) {
      throw new MpiError(ErrorClass.PORT, "a wrong address: " + e.getMessage(), e);
    }
  }

  @Override
  public void setPortOpen(long key, boolean isOpen) {
    process.links().addressBook().setPortOpen(key, isOpen);
  }

  @Override
  public void checkPort(byte[] address, long key) {
    try {
      if (!process
          .links()
          .tcp()
          .hasPort(Endpoint.decode(ByteBuffer.wrap(address)), key, PORT_PATIENCE_MILLIS)) {
        throw new MpiError(ErrorClass.PORT, "the port is closed");
      }
    } catch (IOException e) {
      throw new MpiError(ErrorClass.PORT, "the port cannot be reached: " + e.getMessage(), e);
    }
  }
}
