package org.hawser.internal.cli;

import java.util.List;
import java.util.function.Predicate;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.spec.HostChoice;
import org.jspecify.annotations.Nullable;

/** Reads the options that name hosts. */
final class HostOptions {
  /** Hydra goes through repeated hosts in order, where Open MPI adds them up. */
  private static final List<String> HYDRA_FLAGS = List.of("f", "hosts");

  private HostOptions() {}

  static boolean namesHosts(Use use) {
    return use.option() == Option.HOSTS || use.option() == Option.HOSTFILE;
  }

  /** {@code order} holds unless an option says otherwise. */
  static HostChoice read(List<Use> uses, @Nullable MapBy order, MapOptions.LocalMachine machine)
      throws UsageException {
    HostChoice choice = new HostChoice();
    choice.order = order;
    HostList listed = new HostList();
    HostList filed = new HostList();
    HostList usual = new HostList();
    MapBy ownOrder = MapBy.SLOT;
    String listFlag = "";
    for (Use use : uses) {
      switch (use.option()) {
        case HOSTS -> {
          listFlag = use.flag();
          listed.addList(listFlag, use.value());
        }
        case HOSTFILE -> filed.addFile(Values.path(use));
        case DEFAULT_HOSTFILE -> {
          if (!use.value().equals("none")) {
            usual.addLines(use.value(), TextFile.read(Values.path(use), "hostfile"));
          }
        }
        case NO_LOCAL -> choice.avoidsLauncher = true;
        case NO_OVERSUBSCRIBE -> choice.staysInSlots = true;
        case RESOURCE_MANAGER -> choice.ignoredSchedulers = ignoredBy(use.value());
        default -> {}
      }
      if (namesHosts(use) && HYDRA_FLAGS.contains(Option.withoutDashes(use.flag()))) {
        ownOrder = MapBy.MENTION;
      }
    }
    HostList hosts = filed.machines().isEmpty() ? usual : filed;
    if (!listed.machines().isEmpty()) {
      hosts = filed.machines().isEmpty() ? listed : listed.pickedFrom(filed, listFlag);
    }
    choice.named = hosts.machines().isEmpty() ? null : hosts.pool(ownOrder);
    new MapOptions(choice, machine).read(uses);
    return choice;
  }

  /** Hydra's {@code -rmk user} ignores all, and Open MPI's {@code ras ^a,b} those that it lists. */
  private static Predicate<String> ignoredBy(String value) {
    List<String> listed =
        value.startsWith("^") ? List.of(value.substring(1).split(",", -1)) : List.of();
    return scheduler -> value.equals("user") || listed.contains(scheduler);
  }
}
