package org.hawser.internal.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class JobSecretTest {
  private static final int RANKS = 3;

  private record InMemory(int rank, int size, Map<String, String> store, Phaser fences)
      implements Pmi {
    @Override
    public void put(String key, String value) {
      store.put(key + rank, value);
    }

    @Override
    public void fence() {
      fences.arriveAndAwaitAdvance();
    }

    @Override
    public String get(int owner, String key) {
      return store.get(key + owner);
    }

    @Override
    public void abort(int exitCode) {
      throw new AssertionError();
    }

    @Override
    public void leave() {
      throw new AssertionError();
    }
  }

  private static String agree(Map<String, String> store) throws Exception {
    Phaser fences = new Phaser(RANKS);
    List<FutureTask<byte[]>> ranks = new ArrayList<>();
    for (int rank = 0; rank < RANKS; rank++) {
      Exchange exchange = new Exchange(new InMemory(rank, RANKS, store, fences));
      ranks.add(new FutureTask<>(() -> JobSecret.agree(exchange)));
      Thread.ofPlatform().daemon().start(ranks.getLast());
    }
    byte[] secret = ranks.getFirst().get(1, TimeUnit.MINUTES);
    for (FutureTask<byte[]> rank : ranks) {
      assertThat(rank.get(1, TimeUnit.MINUTES)).hasSize(32).isEqualTo(secret);
    }
    return HexFormat.of().formatHex(secret);
  }

  @Test
  void allRanksGetAFreshSecretThatIsNotInTheStore() throws Exception {
    Map<String, String> store = new ConcurrentHashMap<>();
    String secret = agree(store);
    assertThat(store.values())
        .doesNotHaveDuplicates()
        .map(value -> HexFormat.of().formatHex(Base64.getUrlDecoder().decode(value)))
        .isNotEmpty()
        .noneMatch(value -> value.contains(secret));
    assertThat(agree(new ConcurrentHashMap<>())).isNotEqualTo(secret);
  }
}
