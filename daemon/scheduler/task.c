#include "daemon/scheduler/task.h"

#include "api/json/json.h"
#include "daemon/kinds/sources.h"

#include <string.h>

/* Work from the queue yields the CPU to real-time jobs and to the daemon. */
enum { QUEUED_NICENESS = 10 };

const char *const *vg_task_command(const struct vg_run *run, struct vg_worker_command *command)
{
    const struct vg_engine_settings *settings = run->engine->settings;
    const char **word = command->words;

    if (run->remote) {
        snprintf(command->job_name, sizeof command->job_name, "--job-name=vergence-%s", run->job->id);
        snprintf(command->cpus, sizeof command->cpus, "--cpus-per-task=%d", settings->slurm_cpus);

        /* Without --unbuffered, Slurm holds output back until it sees a newline. */
        const char *const srun[] = { "srun",      "--quiet",   "--unbuffered",    "--ntasks=1",
                                     "--nodes=1", "--chdir=/", command->job_name, command->cpus };
        word = mempcpy(word, srun, sizeof srun);
        for (int i = 0; settings->srun_arguments[i]; i++)
            *word++ = settings->srun_arguments[i];
    }

    *word++ = settings->worker_program;
    *word++ = "worker";
    *word = NULL;
    return command->words;
}

json_t *vg_task_line(const struct vg_run_range *range)
{
    const struct vg_run *run = range->run;
    const struct vg_engine_settings *settings = run->engine->settings;

    /* clang-format off */
    json_t *common = json_pack("{so so so si si si so*}",
                               "options", vg_sources_options(run->job),
                               "roots", vg_sources_roots(run->job),
                               "shares", vg_sources_shares(run->job),
                               "threads", range->threads,
                               "max_threads", run->remote ? range->threads : settings->threads,
                               "memory_limit_mb", settings->worker_memory_mb,
                               "nice", vg_run_is_real_time(run) ? NULL : json_integer(QUEUED_NICENESS));
    /* clang-format on */
    return vg_json_join(common, run->job->kind->task(run->job, range->frames));
}

/* It is given no shares, since a source that is not there is a reason to refuse the job and not to wait. */
json_t *vg_task_preflight(struct vg_job *job)
{
    return vg_json_join(json_pack("{so so}", "options", vg_sources_options(job), "roots", vg_sources_roots(job)),
                        job->kind->preflight(job));
}
