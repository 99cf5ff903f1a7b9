#include "daemon/scheduler/metrics.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/kinds/live.h"
#include "daemon/scheduler/progress.h"
#include "daemon/store/disk.h"

#include <math.h>
#include <string.h>

struct writer {
    FILE *out;
    const char *name;
};

static void begin(struct writer *writer, const char *name, const char *help)
{
    writer->name = name;
    fprintf(writer->out, "# HELP vergence_%s %s\n# TYPE vergence_%s %s\n", name, help, name,
            strstr(name, "_total") ? "counter" : "gauge");
}

/* Labels are our own words and ids, which need no escaping. */
static void sample(const struct writer *writer, const char *label, const char *label_value, double value)
{
    fprintf(writer->out, "vergence_%s", writer->name);
    if (label)
        fprintf(writer->out, "{%s=\"%s\"}", label, label_value);
    if (isnan(value))
        fputs(" NaN\n", writer->out);
    else
        fprintf(writer->out, " %.15g\n", value);
}

static void single(struct writer *writer, const char *name, const char *help, double value)
{
    begin(writer, name, help);
    sample(writer, NULL, NULL, value);
}

static void write_queue(struct writer *writer, const struct vg_engine *engine)
{
    static const char *const states[] = { "queued", "running", "done", "failed", "cancelled" };
    json_t *rows, *row;
    struct vg_error error;
    begin(writer, "jobs", "Stored jobs, by state.");
    if (vg_store_counts(engine->store, &rows, &error) == VG_OK) {
        for (size_t state = 0, i; state < VG_COUNT(states); state++) {
            double count = 0;
            json_array_foreach(rows, i, row)
                if (strcmp(vg_json_get_text(row, "state"), states[state]) == 0)
                    count = vg_json_get_number(row, "count", 0);
            sample(writer, "state", states[state], count);
        }
        json_decref(rows);
    }
    single(writer, "queue_limit", "How many jobs may be queued.", engine->settings->max_queued_jobs);
    single(writer, "jobs_submitted_total", "Jobs accepted.", engine->counters.submitted);
}

static void write_speed(struct writer *writer, const struct vg_engine *engine)
{
    double speed = 0, local = 0, remote = 0, waiting = 0;
    const struct vg_job *job;
    TAILQ_FOREACH(job, &engine->running, link) {
        speed += fmax(0, vg_progress_frames_per_s(job->run));
        *(job->run->remote ? &remote : &local) += job->run->worker_count;
        waiting += job->run->obstacle.status != VG_OK;
    }
    begin(writer, "workers", "Worker processes, with those that wait in Slurm's queue.");
    sample(writer, "launcher", "local", local);
    sample(writer, "launcher", "slurm", remote);
    single(writer, "jobs_waiting", "Running jobs that a full disk or a failing srun holds up.", waiting);
    single(writer, "frames_total", "Frames measured and stored.", engine->counters.frames);
    single(writer, "frames_per_second", "The recent speed of all running jobs together.", round(100 * speed) / 100);
}

static void write_failures(struct writer *writer, const struct vg_counters *counters)
{
    double failed = 0;
    begin(writer, "job_failures_total", "Failed jobs, by error code.");
    for (int status = 0; status < VG_STATUS_COUNT; status++) {
        failed += counters->failed[status];
        if (counters->failed[status] > 0 || status == VG_WORKER_FAILED)
            sample(writer, "code", vg_status_code(status), counters->failed[status]);
    }
    begin(writer, "jobs_ended_total", "Jobs that have ended, by state.");
    sample(writer, "state", "done", counters->done);
    sample(writer, "state", "failed", failed);
    sample(writer, "state", "cancelled", counters->cancelled);
    begin(writer, "workers_lost_total", "Workers that crashed or hung.");
    sample(writer, "cause", "crash", counters->crashes);
    sample(writer, "cause", "hang", counters->hangs);
    begin(writer, "webhook_calls_total", "Calls of webhooks, by result.");
    sample(writer, "result", "delivered", counters->webhooks_delivered);
    sample(writer, "result", "retried", counters->webhook_retries);
    sample(writer, "result", "failed", counters->webhooks_failed);
}

static void write_disk(struct writer *writer, const struct vg_engine *engine)
{
    int64_t state = vg_disk_free_bytes(engine->state_dir), spool = vg_disk_free_bytes(engine->spool_dir);
    begin(writer, "disk_free_bytes", "Free space where results and uploads go.");
    sample(writer, "dir", "state", state < 0 ? NAN : (double)state);
    sample(writer, "dir", "spool", spool < 0 ? NAN : (double)spool);
    single(writer, "disk_reserve_bytes", "New work is refused below this much free space.", vg_reserve_bytes(engine));
}

static void write_live(struct writer *writer, const struct vg_engine *engine)
{
    const struct vg_job *job;
    begin(writer, "live_reading_age_seconds", "The age of a live job's newest frame, or of the job if it has none.");
    TAILQ_FOREACH(job, &engine->running, link) {
        if (job->kind != VG_KIND_LIVE)
            continue;
        double age_s = vg_live_reading_age_s(job->run);
        sample(writer, "id", job->id, round(1000 * (isnan(age_s) ? vg_live_elapsed_s(job) : age_s)) / 1000);
    }
    begin(writer, "live_signal", "1 while a live job has current readings, and 0 while it has not.");
    TAILQ_FOREACH(job, &engine->running, link)
        if (job->kind == VG_KIND_LIVE)
            sample(writer, "id", job->id, vg_live_is_current(job->run));
    single(writer, "live_frames_dropped_total", "Live frames that were not measured.", engine->counters.frames_dropped);
}

void vg_metrics_write(struct vg_jobs *jobs, FILE *out)
{
    const struct vg_engine *engine = vg_engine_of(jobs);
    struct writer writer = { .out = out };
    write_queue(&writer, engine);
    write_speed(&writer, engine);
    write_failures(&writer, &engine->counters);
    write_disk(&writer, engine);
    write_live(&writer, engine);
}
