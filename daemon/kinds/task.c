#include "daemon/kinds/task.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/kinds/live.h"
#include "daemon/kinds/sources.h"

enum { BATCH_NICENESS = 10 };

const char *const *vg_task_command(const struct vg_run *run, struct vg_command *command)
{
    const struct vg_engine_settings *settings = run->job->engine->settings;
    const char **word = command->words;
    if (run->remote) {
        snprintf(command->name, sizeof command->name, "--job-name=vergence-%s", run->job->id);
        snprintf(command->cpus, sizeof command->cpus, "--cpus-per-task=%d", settings->slurm_cpus);
        /* Without --unbuffered, Slurm holds output back until it sees a newline. */
        const char *const start[] = { "srun",      "--quiet",   "--unbuffered", "--ntasks=1",
                                      "--nodes=1", "--chdir=/", command->name,  command->cpus };
        for (size_t i = 0; i < VG_COUNT(start); i++)
            *word++ = start[i];
        for (int i = 0; settings->srun_arguments[i]; i++)
            *word++ = settings->srun_arguments[i];
    }
    *word++ = settings->worker_program;
    *word++ = "worker";
    *word = NULL;
    return command->words;
}

static json_t *list_of(const char *const *texts)
{
    json_t *list = json_array();
    for (; *texts; texts++) {
        if (json_array_append_new(list, vg_json_text(*texts))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *particulars(const struct vg_range *range)
{
    const struct vg_run *run = range->run;
    const struct vg_job *job = run->job;
    if (job->kind == VG_KIND_LIVE)
        return json_pack("{ss so sf sb}", "task", "live", "allowed_hosts",
                         list_of(job->engine->settings->allowed_hosts), "elapsed_s", vg_live_elapsed_s(job),
                         "known_good", run->count > 0);
    json_t *roots = vg_sources_roots(job, run->spool);
    if (job->kind == VG_KIND_VERIFICATION)
        return json_pack("{ss so ss si}", "task", "verify", "roots", roots, "folder", run->folder, "nice",
                         BATCH_NICENESS);
    return json_pack("{ss so sO* sI so* si}", "task", "measure", "roots", roots, "plan", run->plan, "from",
                     (json_int_t)range->next, "count",
                     range->end == INT64_MAX ? NULL : json_integer(range->end - range->next), "nice", BATCH_NICENESS);
}

json_t *vg_task_line(const struct vg_range *range)
{
    const struct vg_job *job = range->run->job;
    int memory_mb = job->engine->settings->worker_memory_mb;
    json_t *line =
        json_pack("{so si si so*}", "options", vg_sources_options(job, range->run->spool), "threads", range->threads,
                  "max_threads", range->run->remote ? range->threads : job->engine->settings->threads,
                  "memory_limit_mb", memory_mb > 0 ? json_integer(memory_mb) : NULL);
    if (json_object_update_new(line, particulars(range))) {
        json_decref(line);
        return NULL;
    }
    return line;
}
