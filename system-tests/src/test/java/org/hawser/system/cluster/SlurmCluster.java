package org.hawser.system.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A private Slurm with munge on test hosts, whose nodes have two devices as GPUs. It ends with
 * them.
 */
public final class SlurmCluster {
  public static final int CPUS_PER_NODE = 4;

  private final TestHosts hosts;
  private final String controller;
  private final List<String> nodes;
  private final Path folder;
  private final Path configuration;
  private final Path log;

  private SlurmCluster(TestHosts hosts, String controller, List<String> nodes) {
    this.hosts = hosts;
    this.controller = controller;
    this.nodes = nodes;
    this.folder = hosts.folder().resolve("slurm");
    this.configuration = folder.resolve("slurm.conf");
    this.log = folder.resolve("log");
  }

  /** Skips the test unless Slurm is installed. The controller may be one of the nodes. */
  public static SlurmCluster start(TestHosts hosts, String controller, String... nodes)
      throws Exception {
    TestHosts.assumeInstalled("munged", "mungekey", "slurmctld", "slurmd", "srun");
    SlurmCluster slurm = new SlurmCluster(hosts, controller, List.of(nodes));
    slurm.configure();
    slurm.startDaemons();
    return slurm;
  }

  private void configure() throws Exception {
    hosts.run(
        controller, "mkdir -m 755 %1$s %1$s/state; mungekey -c -k %1$s/key".formatted(folder));
    Files.writeString(
        configuration,
        """
        ClusterName=test
        SlurmctldHost=%2$s
        SlurmUser=root
        AuthInfo=socket=%1$s/munge.socket
        StateSaveLocation=%1$s/state
        SlurmdSpoolDir=/run/slurmd
        SlurmctldPidFile=/run/slurmctld.pid
        SlurmdPidFile=/run/slurmd.pid
        TmpFS=/run
        MailProg=/bin/true
        ProctrackType=proctrack/linuxproc
        SelectType=select/cons_tres
        SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
        SlurmdParameters=config_overrides
        ReturnToService=2
        KillWait=20
        GresTypes=gpu
        NodeName=%3$s CPUs=%4$s Gres=gpu:2
        PartitionName=all Nodes=ALL Default=YES OverSubscribe=FORCE MaxTime=10
        """
            .formatted(folder, controller, String.join(",", nodes), CPUS_PER_NODE));
    Files.writeString(
        folder.resolve("gres.conf"), "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");
    // Version 2 would ask systemd for a scope; version 1 is content to find nothing mounted.
    Files.writeString(folder.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
  }

  private void startDaemons() throws Exception {
    // One munged serves all hosts, since its socket is a file.
    hosts.startDaemon(
        controller,
        ("munged -F --key-file=%1$s/key --socket=%1$s/munge.socket --pid-file=/run/munged.pid"
                + " --seed-file=%1$s/seed")
            .formatted(folder),
        log);
    TestHosts.await("munged", log, () -> Files.exists(folder.resolve("munge.socket")));
    hosts.startDaemon(controller, "slurmctld -D -c -f " + configuration, log);
    // A node that finds no controller waits seconds before it tries again.
    TestHosts.await("slurmctld", log, () -> Files.readString(log).contains("Running as primary"));
    for (String node : nodes) {
      startNode(node);
    }
    awaitIdle();
  }

  /** Starts a node's daemon: again, after everything there was killed. */
  public void startNode(String node) throws Exception {
    hosts.startDaemon(node, "env SLURM_CONF=" + configuration + " slurmd -D", log);
  }

  /** Waits until every node is up and has no job. */
  public void awaitIdle() throws Exception {
    String states = "SLURM_CONF=" + configuration + " sinfo --noheader --Node --format %t";
    TestHosts.await(
        "idle nodes",
        log,
        () -> hosts.run(controller, states).equals("idle\n".repeat(nodes.size())));
  }

  /** The words before {@code srun}, {@code salloc} or {@code sbatch}, for the controller's host. */
  public List<String> client() {
    List<String> words = new ArrayList<>(hosts.on(controller));
    words.add("SLURM_CONF=" + configuration);
    return words;
  }
}
