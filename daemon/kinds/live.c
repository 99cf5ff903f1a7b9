/* Live jobs: measuring RTSP feeds as they arrive, until the job is stopped or its `duration_s` has passed.
 *
 * The job's `kind_data` holds the newest frame's "time_s", and the number of "frames" received or dropped up to it. */
#include "api/json/json.h"
#include "core/util/address.h"
#include "core/util/clock.h"
#include "daemon/kinds/sources.h"
#include "daemon/log.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STALE_MS = 2000, /* a feed that is reported as live but delivers nothing for this long is shown as stalled */
    OVERRUN_S = 2,   /* the worker ends the job at the exact frame; the daemon does so only if it is this late */
};
static const double MAX_GAP_FRAMES = 1e12; /* a longer gap can only come from a bad timestamp */

enum signal { CONNECTING, LIVE, STALLED, LOST, ENDED };
static const char *const signal_names[] = { "connecting", "live", "stalled", "lost", "ended", NULL };

struct feed {
    enum signal signal;
    char detail[sizeof(struct vg_error)];
    bool worker_started, worker_sent_frame;
    int64_t dropped_by_worker; /* the current worker's own count */
};

static bool matches(const json_t *options)
{
    return vg_sources_any(options, vg_clip_sources, vg_is_rtsp_url);
}

/* A URL that holds a password is stored masked, and kept whole only in memory. */
static enum vg_status admit_feed(struct vg_job *job, const char *name, const char *url, struct vg_error *error)
{
    if (!vg_is_rtsp_url(url))
        return vg_fail(error, VG_BAD_OPTION, "one eye is a feed and the other a file; give two feeds or two files");
    if (strncasecmp(url, "rtsps", strlen("rtsps")) == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s: rtsps is not read, because FFmpeg does not check the camera's certificate; use rtsp:// on "
                       "a network that you trust, or through a tunnel",
                       name);
    if (vg_sources_admit_url(job, name, (const char *const[]){ "rtsp", NULL }, error))
        return error->status;

    char *masked = vg_url_redact(url);
    bool failed = !masked;
    if (masked && strcmp(masked, url) != 0) {
        if (job->secret_count++ == 0)
            job->secrets = json_object();
        failed = json_object_set_new(job->secrets, name, json_string(url)) ||
                 json_object_set_new(job->options, name, json_string(masked));
    }

    free(masked);
    return failed ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status admit(struct vg_job *job, const char *spool, struct vg_error *error)
{
    (void)spool;
    for (const char *const *name = vg_clip_sources; *name; name++) {
        const char *url = vg_json_get_text(job->options, *name);
        if (url && admit_feed(job, *name, url, error))
            return error->status;
    }
    return VG_OK;
}

static json_t *task(struct vg_job *job, struct vg_frame_range frames)
{
    (void)frames;
    struct feed *feed = job->kind_state;
    feed->worker_started = true;
    feed->worker_sent_frame = false;
    feed->dropped_by_worker = 0;

    json_t *hosts = json_array();
    for (const char *const *host = job->engine->settings->allowed_hosts; *host; host++)
        hosts = vg_json_push(hosts, vg_json_text(*host));
    return json_pack("{ss so sf sb}", "task", "live", "allowed_hosts", hosts, "elapsed_s", vg_job_elapsed_s(job),
                     "known_good", job->frames_done > 0);
}

static void set_signal(struct vg_job *job, enum signal signal, const char *detail)
{
    struct feed *feed = job->kind_state;
    snprintf(feed->detail, sizeof feed->detail, "%s", detail ? detail : "");
    if (signal == feed->signal)
        return;

    feed->signal = signal;
    vg_log(LOG_INFO, job->id, "signal: %s%s%s", signal_names[signal], *feed->detail ? ": " : "", feed->detail);
    vg_job_notify_changed(job);
}

/* A new worker's first frame shows how many frames went by while no worker ran. */
static void handle_frame(struct vg_job *job, const struct vg_message *frame)
{
    struct feed *feed = job->kind_state;
    struct vg_record record;
    vg_message_frame(frame, &record, &(struct vg_packed_pictures){ 0 });

    if (!feed->worker_sent_frame) {
        double gap_s = record.moment.time_s - vg_json_get_number(job->kind_data, "time_s", NAN);
        double expected = vg_json_get_number(job->kind_data, "frames", NAN) +
                          round(gap_s * vg_json_get_number(job->input, "frame_rate", NAN));
        double missed = expected - (double)(job->frames_received + job->frames_dropped);
        if (missed > 0 && missed < MAX_GAP_FRAMES)
            vg_job_count_dropped(job, (int64_t)missed);
    }

    feed->worker_sent_frame = true;
    json_object_update_new(job->kind_data, json_pack("{sf sI}", "time_s", record.moment.time_s, "frames",
                                                     (json_int_t)job->frames_received + job->frames_dropped));
}

static void handle_signal(struct vg_job *job, const json_t *body)
{
    struct feed *feed = job->kind_state;
    int64_t dropped = json_integer_value(json_object_get(body, "frames_dropped"));
    if (dropped > feed->dropped_by_worker) {
        vg_job_count_dropped(job, dropped - feed->dropped_by_worker);
        feed->dropped_by_worker = dropped;
    }

    set_signal(job, vg_name_index(signal_names, vg_json_get_text(body, "signal"), feed->signal),
               vg_json_get_text(body, "detail"));
}

static void message(struct vg_job *job, const struct vg_message *received, json_t *body)
{
    if (received->type == VG_MESSAGE_FRAME)
        handle_frame(job, received);
    else if (received->type == VG_MESSAGE_SIGNAL)
        handle_signal(job, body);
}

static void worker_lost(struct vg_job *job)
{
    set_signal(job, LOST, "the worker failed, and is being started again");
}

static double time_left_s(const struct vg_job *job)
{
    return vg_json_get_number(job->options, "duration_s", INFINITY) - vg_job_elapsed_s(job);
}

static enum vg_job_state poll_end(const struct vg_job *job, struct vg_error *error)
{
    if (job->secret_count > 0 && !job->secrets) {
        vg_error_set(error, VG_INTERRUPTED,
                     "the daemon was restarted, and the password or token in the feed's URL is never stored; the "
                     "frames so far are kept; submit the feed again");
        return VG_JOB_FAILED;
    }

    const struct feed *feed = job->kind_state;
    double grace_s = feed->worker_started ? OVERRUN_S : 0;
    return time_left_s(job) + grace_s > 0 ? VG_JOB_RUNNING : VG_JOB_DONE;
}

static void finish(struct vg_job *job)
{
    job->frames_total = job->frames_done;
    if (job->oldest_frame == 0)
        return;

    struct vg_error warning;
    vg_error_set(&warning, VG_EXPIRED,
                 "the frames before %" PRId64 " have expired: the summary covers the whole run, but the verdict and "
                 "the report cover only the rest",
                 job->oldest_frame);
    json_array_append_new(job->warnings, vg_json_error(&warning));
}

static bool has_signal(const struct vg_job *job)
{
    const struct feed *feed = job->kind_state;
    return feed->signal == LIVE && job->newest_frame_ms && uv_now(job->engine->loop) - job->newest_frame_ms < STALE_MS;
}

/* What the worker last reported, except that "live" is shown only while frames really arrive. */
static enum signal current_signal(const struct vg_job *job, const char **detail)
{
    const struct feed *feed = job->kind_state;
    if (feed->signal != LIVE || has_signal(job)) {
        *detail = *feed->detail ? feed->detail : NULL;
        return feed->signal;
    }

    *detail = job->blocked_by.status ? job->blocked_by.detail : "the feed is open, but no frame has been measured";
    return job->newest_frame_ms || job->blocked_by.status ? STALLED : CONNECTING;
}

static void describe(const struct vg_job *job, json_t *document)
{
    enum signal signal = job->ended_ms ? ENDED : CONNECTING;
    const char *detail = NULL;
    if (job->state == VG_JOB_RUNNING) {
        signal = current_signal(job, &detail);
        json_object_set_new(json_object_get(document, "progress"), "time_left_s",
                            vg_json_number(fmax(0, time_left_s(job)), 1));
    }

    double age_s = job->newest_frame_s > 0 ? fmax(0, vg_now_s() - job->newest_frame_s) : NAN;
    /* clang-format off */
    json_object_set_new(document, "live", json_pack("{ss so sI so sI}",
                                                    "signal", signal_names[signal],
                                                    "detail", vg_json_text(detail),
                                                    "frames_dropped", (json_int_t)job->frames_dropped,
                                                    "reading_age_s", vg_json_number(age_s, 3),
                                                    "oldest_frame", (json_int_t)job->oldest_frame));
    /* clang-format on */
}

const struct vg_kind vg_live_kind = {
    .name = "live",
    .sources = vg_clip_sources,
    .outputs = VG_OUTPUT_FRAMES | VG_OUTPUT_LIVE,
    .pool = VG_POOL_REAL_TIME,
    .state_size = sizeof(struct feed),
    .matches = matches,
    .admit = admit,
    .task = task,
    .message = message,
    .worker_lost = worker_lost,
    .poll = poll_end,
    .finish = finish,
    .describe = describe,
    .has_signal = has_signal,
};
