package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's LAMMPS, which is built for Open MPI, writes on Hawser what it writes on that. */
class LammpsTest {
  private static final String INPUT =
      """
      lattice fcc 0.8
      region cube block 0 7 0 7 0 7
      create_box 1 cube
      create_atoms 1 box
      mass * 1
      velocity all create 2 4711
      pair_style lj/cut 2.5
      pair_coeff * * 1 1
      fix move all nve
      dump places all custom 100 atoms id x y z
      dump_modify places format float %.17g
      run 1000
      """;

  @TempDir static Path reference;
  @TempDir Path folder;

  @BeforeAll
  static void runOnOpenMpi() throws Exception {
    CPrograms.assumeInstalled("lmp");
    lammps(reference, "--mpi native").finish().exited(0);
    assertThat(reference.resolve("atoms")).content().contains("TIMESTEP\n1000\n");
  }

  private static Launch lammps(Path folder, String options) throws Exception {
    Files.writeString(folder.resolve("input"), INPUT);
    return Launch.run("-np 2 " + options + " lmp -in input")
        .environment("OMP_NUM_THREADS", 1)
        .in(folder);
  }

  private void awaitStep(RunningJob job, int step) throws Exception {
    Path atoms = folder.resolve("atoms");
    job.await(
        "step " + step,
        () -> Files.exists(atoms) && Files.readString(atoms).contains("TIMESTEP\n" + step + "\n"));
  }

  private void assertSameAtoms() throws Exception {
    assertThat(Files.mismatch(folder.resolve("atoms"), reference.resolve("atoms"))).isEqualTo(-1);
  }

  @Test
  void throughAKill() throws Exception {
    try (RunningJob job = lammps(folder, "--replicas 2").start()) {
      ProcessHandle leader = job.awaitProcess(0, 0);
      awaitStep(job, 100);
      leader.destroyForcibly();
      assertThat(job.finish().complaint(0)).contains("rank 0 replica 0 was killed");
    }
    assertSameAtoms();
  }

  @Test
  void fromACheckpoint() throws Exception {
    try (RunningJob job = lammps(folder, "--checkpoint saved").start()) {
      awaitStep(job, 100);
      ProcessHandle.of(job.pid()).orElseThrow().destroy();
      assertThat(job.finish().exited(143).err()).contains("stopped at checkpoint 1");
    }
    Launch.command(Launch.HAWSER, "resume", "saved").in(folder).finish().exited(0);
    assertSameAtoms();
  }
}
