package org.hawser.internal.runtime.job;

import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobSettings;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.spec.JobSpec;

/**
 * One job of a group, once it has its hosts: all of an MPI group, or one process of a plain one.
 *
 * @param spec that of the whole group
 * @param title the programs and their arguments, for the user
 */
public record PreparedJob(
    JobSpec spec,
    ProcessLayout layout,
    List<Program> programsByRank,
    JobSettings settings,
    String title) {

  JobShape shape() {
    return layout.shape();
  }

  Program programOf(int process) {
    return programsByRank.get(shape().rankOf(process));
  }
}
