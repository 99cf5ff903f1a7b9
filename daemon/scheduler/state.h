/* What the engine's parts share. All of it belongs to the loop's thread.
 *
 * A job is in memory until it has ended, and in the store from the moment that it is accepted. While it runs it has a
 * run (run.h). Events only note what happened and wake the scheduler, which then moves every run along. */
#pragma once

#include "daemon/scheduler/settings.h"
#include "daemon/store/store.h"

enum vg_kind { VG_KIND_FILE, VG_KIND_VERIFICATION, VG_KIND_LIVE, VG_KINDS };

/* A caller of `stop` or `remove`. */
struct vg_waiter {
    vg_job_callback *done;
    void *context;
    struct vg_waiter *next;
};

struct vg_job {
    char id[VG_JOB_ID_SIZE]; /* first, so that a job is its own key */
    struct vg_engine *engine;
    enum vg_kind kind;
    int priority;
    uint64_t arrival;
    json_t *shown;

    /* "options"   with uploads by their names in the spool, and feeds' secrets masked
     * "spool"     where its folder of uploads is, if the settings named a place
     * "masked"    true if a feed's URL lost something by that
     * "started_s" the Unix time at which it first ran
     * "mark"      a live frame's "time_s", and the "frames" received or dropped up to it
     * "synced"    how many frames are known to be on the disk */
    json_t *kept;
    json_t *secrets; /* the feeds' whole URLs, if they were masked; gone after a restart */

    struct vg_run *run;
    struct vg_waiter *waiters;
    bool doomed; /* it is being deleted */
    TAILQ_ENTRY(vg_job) link;
};

TAILQ_HEAD(vg_job_list, vg_job);

struct vg_counters {
    int64_t submitted, frames, frames_dropped;
    int64_t done, cancelled, failed[VG_STATUS_COUNT];
    int64_t crashes, hangs;
    int64_t webhooks_delivered, webhooks_failed, webhook_retries;
};

struct vg_engine {
    struct vg_jobs jobs; /* first, so that the routes' pointer is ours */
    uv_loop_t *loop;
    const struct vg_engine_settings *settings;
    struct vg_settings_copy *settings_copies;
    char state_dir[PATH_MAX], jobs_dir[PATH_MAX], spool_dir[PATH_MAX];
    bool spool_is_set;
    int lock;
    struct vg_database *store;
    struct vg_work_queue lane, upload_lane; /* apart, so that a burst of large uploads does not keep jobs from ending */
    struct vg_webhooks *webhooks;

    void *by_id;                         /* a tsearch tree of the jobs in memory */
    struct vg_job_list queues[VG_KINDS]; /* by priority, then age */
    struct vg_job_list running;          /* likewise */
    int queued, live;                    /* with those whose submission is being stored */
    uint64_t arrivals, revision;
    struct vg_counters counters;

    uv_idle_t wake;
    uv_timer_t tick;
    uint64_t retention_due_ms;
    int retiring; /* deletions under way for retention */
    _Atomic bool stopping;
};

static inline struct vg_engine *vg_engine_of(struct vg_jobs *jobs)
{
    return (struct vg_engine *)jobs;
}

static inline int64_t vg_reserve_bytes(const struct vg_engine *engine)
{
    return (int64_t)engine->settings->disk_reserve_mb << 20;
}
