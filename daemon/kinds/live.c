#include "daemon/kinds/live.h"

#include "api/json/json.h"
#include "core/util/clock.h"
#include "daemon/log.h"
#include "daemon/scheduler/job.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A worker that says "live" and delivers nothing for this long is not believed. */
enum { STALE_MS = 2000 };
/* The worker ends the job itself, to the frame. The engine steps in only if it does not. */
static const double overrun_s = 2;

double vg_live_elapsed_s(const struct vg_job *job)
{
    return fmax(0, vg_now_s() - vg_json_get_number(job->kept, "started_s", INFINITY));
}

static double time_left_s(const struct vg_job *job)
{
    return vg_json_get_number(json_object_get(job->kept, "options"), "duration_s", INFINITY) - vg_live_elapsed_s(job);
}

void vg_live_begin(struct vg_run *run)
{
    struct vg_job *job = run->job;
    vg_live_set_signal(run, "connecting", NULL);
    if (json_is_true(json_object_get(job->kept, "masked")) && !job->secrets)
        vg_run_fail(run, &(struct vg_error){ VG_INTERRUPTED,
                                             "the daemon was restarted, and the password or token in the feed's URL is "
                                             "never stored; the frames so far are kept; submit the feed again" });
    else if (time_left_s(job) <= 0)
        vg_run_end(run, "done");
}

void vg_live_watch(struct vg_run *run)
{
    if (time_left_s(run->job) < -overrun_s)
        vg_run_end(run, "done");
}

double vg_live_reading_age_s(const struct vg_run *run)
{
    return run->reading_s > 0 ? fmax(0, vg_now_s() - run->reading_s) : NAN;
}

static bool signal_is(const struct vg_run *run, const char *name)
{
    const char *signal = vg_json_get_text(json_object_get(run->job->shown, "live"), "signal");
    return signal && strcmp(signal, name) == 0;
}

bool vg_live_is_current(const struct vg_run *run)
{
    return signal_is(run, "live") && run->reading_ms && uv_now(run->job->engine->loop) - run->reading_ms < STALE_MS;
}

void vg_live_set_signal(struct vg_run *run, const char *signal, const char *detail)
{
    struct vg_job *job = run->job;
    json_t *live = json_object_get(job->shown, "live");
    json_object_set_new(live, "detail", vg_json_text(detail && *detail ? detail : NULL));
    if (signal_is(run, signal))
        return;
    json_object_set_new(live, "signal", vg_json_text(signal));
    vg_log(LOG_INFO, job->id, "signal: %s%s%s", signal, detail && *detail ? ": " : "", detail ? detail : "");
    vg_announce(job->engine, VG_JOB_CHANGED, job->id);
}

void vg_live_count_dropped(struct vg_run *run, int64_t frames)
{
    run->dropped += frames;
    run->job->engine->counters.frames_dropped += frames;
}

static int64_t frames_accounted(const struct vg_run *run)
{
    return run->received + run->dropped;
}

void vg_live_take_frame(struct vg_run *run, const struct vg_message *message)
{
    struct vg_record record;
    struct vg_packed pictures;
    vg_message_frame(message, &record, &pictures);
    const json_t *mark = json_object_get(run->job->kept, "mark");
    if (run->worker_is_new) {
        double rate = vg_json_get_number(json_object_get(run->job->shown, "input"), "frame_rate", NAN);
        double since_s = record.moment.time_s - vg_json_get_number(mark, "time_s", NAN);
        double missed = round(since_s * rate) + vg_json_get_number(mark, "frames", NAN) - (double)frames_accounted(run);
        if (missed > 0 && missed < 1e12)
            vg_live_count_dropped(run, (int64_t)missed);
    }
    run->worker_is_new = false;
    json_object_set_new(
        run->job->kept, "mark",
        json_pack("{sf sI}", "time_s", record.moment.time_s, "frames", (json_int_t)frames_accounted(run)));
}

void vg_live_hear(struct vg_run *run, const json_t *message)
{
    int64_t dropped = json_integer_value(json_object_get(message, "frames_dropped"));
    if (dropped > run->dropped_by_worker) {
        vg_live_count_dropped(run, dropped - run->dropped_by_worker);
        run->dropped_by_worker = dropped;
    }
    const char *signal = vg_json_get_text(message, "signal");
    if (signal)
        vg_live_set_signal(run, signal, vg_json_get_text(message, "detail"));
}

void vg_live_note_expiry(struct vg_run *run)
{
    json_object_set_new(json_object_get(run->job->shown, "live"), "oldest_frame", json_integer(run->checkpoint.oldest));
}

void vg_live_write(const struct vg_run *run, json_t *shown)
{
    json_t *live = json_object_get(shown, "live");
    json_object_set_new(live, "reading_age_s", vg_json_number(vg_live_reading_age_s(run), 3));
    json_object_set_new(json_object_get(shown, "progress"), "time_left_s",
                        vg_json_number(fmax(0, time_left_s(run->job)), 1));
    if (!signal_is(run, "live") || vg_live_is_current(run))
        return;
    const char *detail =
        run->obstacle.status ? run->obstacle.detail : "the feed is open, but no frame has been measured";
    json_object_set_new(live, "signal",
                        json_string(run->reading_ms || run->obstacle.status ? "stalled" : "connecting"));
    json_object_set_new(live, "detail", vg_json_text(detail));
}

void vg_live_write_end(json_t *shown)
{
    json_t *live = json_object_get(shown, "live");
    json_object_set_new(live, "signal", json_string("ended"));
    json_object_set_new(live, "detail", json_null());
    int64_t oldest = json_integer_value(json_object_get(live, "oldest_frame"));
    if (oldest == 0)
        return;
    struct vg_error warning;
    vg_error_set(&warning, VG_EXPIRED,
                 "the frames before %" PRId64
                 " have expired: the summary covers the whole run, but the verdict and the "
                 "report cover only the rest",
                 oldest);
    json_array_append_new(json_object_get(shown, "warnings"), vg_json_error(&warning));
}
