package org.hawser.internal.transport.shm;

import java.util.function.Supplier;
import org.hawser.internal.memory.HostHeaps;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/** Shared memory to the processes that share it, and another network to the rest. */
public final class MixedNetwork implements Network {
  private final SharedMemoryNetwork near;
  private final Supplier<Network> opener;

  /** Opened on demand, since sockets would double the start-up time of a job on one host. */
  private volatile @Nullable Network far;

  /** {@code opener} returns the other network, and gives it to {@link #attach} if it is new. */
  public MixedNetwork(SharedMemoryNetwork near, Supplier<Network> opener) {
    this.near = near;
    this.opener = opener;
  }

  /** From any thread. */
  public void attach(Network network) {
    far = network;
  }

  @Override
  public Link linkTo(int process) {
    return near.reaches(process) ? near.linkTo(process) : opener.get().linkTo(process);
  }

  @Override
  public int nextCaller() {
    int caller = near.nextCaller();
    Network other = far;
    return caller != NO_CALLER || other == null ? caller : other.nextCaller();
  }

  @Override
  public HostHeaps heaps() {
    return near.heaps();
  }

  @Override
  public @Nullable RingFacts ringFacts() {
    return far == null ? near.ringFacts() : null;
  }

  @Override
  public boolean prepare() {
    return near.prepare();
  }

  @Override
  public void progress() {
    Network other = far;
    if (other != null) {
      other.progress();
    }
  }

  @Override
  public boolean hasBacklog() {
    Network other = far;
    return other != null && other.hasBacklog();
  }

  @Override
  public void outlivePeers() {
    Network other = far;
    if (other != null) {
      other.outlivePeers();
    }
  }

  @Override
  public void forget(int process) {
    Network other = far;
    if (other != null) {
      other.forget(process);
    }
  }

  @Override
  public void renew(int process) {
    (near.reaches(process) ? near : opener.get()).renew(process);
  }

  @Override
  public boolean hasClosed(int process) {
    Network other = far;
    return other != null && other.hasClosed(process);
  }

  @Override
  public void sayGoodbye() {
    Network other = far;
    if (other != null) {
      other.sayGoodbye();
    }
  }

  @Override
  public boolean isFlushed(int process) {
    Network other = far;
    return other == null || other.isFlushed(process);
  }
}
