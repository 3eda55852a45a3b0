package org.hawser.internal.transport.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.hawser.internal.collection.LongMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives a link a rail on each network that its two hosts share, other than the one that its first
 * rail has taken. Only the side that chooses connections does this, so it alone numbers the rails.
 */
final class RailFinder {
  private static final class Survey {
    final TcpLink link;
    InetAddress firstRailsAddress;
    volatile @Nullable SharedNetworks networks;

    Survey(TcpLink link, InetAddress firstRailsAddress) {
      this.link = link;
      this.firstRailsAddress = firstRailsAddress;
    }
  }

  private final PeerDirectory directory;
  private final List<InetAddress> own;
  private final LongMap<Survey> byProcess = new LongMap<>();

  /** At most one for each link. */
  private final Queue<Survey> finished = new ConcurrentLinkedQueue<>();

  RailFinder(PeerDirectory directory, List<InetAddress> own) {
    this.directory = directory;
    this.own = own;
  }

  /** The link's first rail now runs from that address of this host. */
  void onConnected(TcpLink link, InetAddress address) {
    Survey known = byProcess.get(link.process);
    if (known != null) {
      known.firstRailsAddress = address;
      openRails(known);
    } else if (own.size() > 1) {
      Survey survey = new Survey(link, address);
      byProcess.put(link.process, survey);
      Sockets.startDaemon("hawser-survey", () -> conduct(survey));
    }
  }

  void forget(int process) {
    byProcess.remove(process);
  }

  void progress() {
    for (Survey survey = finished.poll(); survey != null; survey = finished.poll()) {
      openRails(survey);
    }
  }

  /** Where to call for a rail after the first; null if that is for the other side to do. */
  @Nullable List<InetAddress> addressesFor(SocketRail rail) {
    Survey survey = byProcess.get(rail.process);
    SharedNetworks networks = survey == null ? null : survey.networks;
    return networks == null ? null : networks.peersAddresses(rail.number - 1);
  }

  private void conduct(Survey survey) {
    try {
      survey.networks = new SharedNetworks(own, directory.locate(survey.link.process));
      finished.add(survey);
      directory.onNewAddress();
    } catch (IOException e) {
      // A caller from another job may have left no address. The first rail does all the work then.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void openRails(Survey survey) {
    SharedNetworks networks = survey.networks;
    for (int i = 0; networks != null && networks.size() > 1 && i < networks.size(); i++) {
      if (!networks.isOn(i, survey.firstRailsAddress)) {
        var _ = survey.link.rail(i + 1);
      }
    }
  }
}
