package org.hawser.internal.collection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Each collection against the JDK's, under the same random operations. */
class CollectionsTest {
  private static final class Tagged extends TagQueue.Item<Tagged> {
    Tagged(int tag) {
      this.tag = tag;
    }
  }

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void longMap() {
    LongMap<Integer> map = new LongMap<>();
    TreeMap<Long, Integer> reference = new TreeMap<>();
    for (int i = 0; i < 100_000; i++) {
      long key = random.nextLong(-700, 700) << (i / 20_000 * 12);
      if (random.nextInt(10) < (i / 5_000 % 2 == 0 ? 8 : 1)) {
        map.put(key, i);
        reference.put(key, i);
      } else {
        assertThat(map.remove(key)).isEqualTo(reference.remove(key));
      }
      assertThat(map.get(-key)).isEqualTo(reference.get(-key));
    }
    assertThat(map.sortedKeys()).isEqualTo(reference.keySet().stream().mapToLong(k -> k).toArray());
  }

  @Test
  void longQueue() {
    LongQueue queue = new LongQueue();
    ArrayDeque<Long> reference = new ArrayDeque<>();
    for (long i = 0; i < 10_000; i++) {
      if (reference.isEmpty() || random.nextInt(5) < 3) {
        queue.add(i);
        reference.add(i);
      } else {
        assertThat(queue.remove()).isEqualTo(reference.remove());
      }
      assertThat(queue.isEmpty()).isEqualTo(reference.isEmpty());
    }
  }

  @Test
  void tagQueueWithAndWithoutItsIndex() {
    TagQueue<Tagged> queue = new TagQueue<>();
    List<Tagged> reference = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      if (reference.isEmpty() || random.nextInt(10) < (i / 200 % 2 == 0 ? 7 : 2)) {
        reference.add(new Tagged(random.nextInt(30)));
        queue.add(reference.getLast());
      } else {
        queue.remove(reference.remove(random.nextInt(reference.size())));
      }
      int tag = random.nextInt(30);
      List<Tagged> found = new ArrayList<>();
      for (Tagged item = queue.firstWithTag(tag); item != null; item = queue.nextWithTag(item)) {
        found.add(item);
      }
      assertThat(found).isEqualTo(reference.stream().filter(item -> item.tag() == tag).toList());
      assertThat(queue.first()).isSameAs(reference.isEmpty() ? null : reference.getFirst());
    }
  }
}
