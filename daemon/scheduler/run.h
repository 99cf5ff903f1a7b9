/* A run: the scheduler's state for one unfinished job, from the queue to the storing of its end.
 *
 * Callbacks only record what happened and wake the scheduler, which then advances every run. Each phase waits for the
 * one before it, and is retried after a delay if the disk was full or descriptors ran out. The API shows a job as ended
 * only when its frames and its end are on disk and its uploads, unless kept, are gone. */
#pragma once

#include "daemon/kinds/kind.h"
#include "daemon/results/verdicts.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/frame_writer.h"

enum vg_run_phase { VG_RUN_QUEUED, VG_RUN_OPENING, VG_RUN_WORKING, VG_RUN_JUDGING, VG_RUN_STORING, VG_RUN_CLEANING };

/* The part of a job that one worker does at a time: see ranges.h. */
struct vg_run_range {
    struct vg_run *run;
    struct vg_frame_range frames; /* those that have yet to arrive */
    struct vg_inbox inbox;
    bool finished; /* no more frames will come after this, or after a failure */
    struct vg_error failure;

    struct vg_process *worker;
    int threads;
    int64_t messages;      /* from this worker */
    char *share;           /* the one that it is looking at, or NULL */
    bool read_blocked;     /* it has said that a file does not answer */
    bool awaits_key_frame; /* frames were dropped, and those that are predicted from them must be too */
    bool awaits_room;      /* it has been told to pause for a full disk */
    int lost_workers;      /* since its last frame */
    int failed_starts;     /* in a row, by a fault of the machine */
    uint64_t retry_ms;
    TAILQ_ENTRY(vg_run_range) link;
};

struct vg_speed_sample {
    uint64_t time_ms;
    int64_t frames;
};

struct vg_run {
    struct vg_job *job;
    struct vg_engine *engine;
    char *folder;

    /* Its place in the queue. */
    int priority;
    uint64_t sequence;
    json_t *shares; /* from vg_sources_shares() */
    TAILQ_ENTRY(vg_run) link;

    enum vg_run_phase phase;
    struct vg_work_item work; /* the phase's blocking work */
    bool storing;             /* the phase is waiting for the database */
    bool plan_unsaved;        /* frames wait for the job's plan, by which a resumed job knows their source */
    uint64_t retry_ms;

    /* The archive, for a kind that has VG_OUTPUT_FRAMES. */
    struct vg_frame_writer writer;
    struct vg_totals *totals;
    struct vg_checkpoint checkpoint;
    uint64_t checkpoint_due_ms;

    /* The workers. */
    bool remote;       /* they are started through Slurm */
    bool awaits_share; /* one of them found a share not mounted, or not answering */
    bool share_hangs;  /* and is still there, waiting for the answer */
    bool awaits_file;  /* only a file of its own does not answer, which says nothing of other jobs' */
    bool has_had_range;
    TAILQ_HEAD(vg_range_list, vg_run_range) ranges;
    int range_count, worker_count;
    int64_t frames_assigned;           /* the ranges so far cover the frames before this one */
    struct vg_speed_sample samples[2]; /* the speed is measured from the first; the second will replace it */

    /* The end. */
    bool ending, deleting;
    enum vg_job_state outcome; /* once it is ending */
    struct vg_error failure;
    struct vg_job *ended_job; /* the job as it is being judged and stored, while the API still shows `job` */
    struct vg_criteria criteria;
    struct vg_waiter *waiters; /* requests to stop or delete the job */
};

/* Takes ownership of `job`, even on failure. NULL if that is NULL, or when out of memory. */
struct vg_run *vg_run_new(struct vg_engine *engine, struct vg_job *job);
void vg_run_free(struct vg_run *run);
void vg_run_remove_range(struct vg_run *run, struct vg_run_range *range);

static inline bool vg_run_is_real_time(const struct vg_run *run)
{
    return run->job->kind->pool == VG_POOL_REAL_TIME;
}

/* Decides the outcome. The first one stands, unless a failure follows it. */
void vg_run_end(struct vg_run *run, enum vg_job_state outcome);
void vg_run_fail(struct vg_run *run, const struct vg_error *error);

/* Records why the job cannot proceed or, with NULL, that it can again. */
void vg_run_set_blocked(struct vg_run *run, const struct vg_error *error);
/* Records why the phase's own work failed, and delays the next attempt. */
void vg_run_retry_later(struct vg_run *run, const struct vg_error *error);

/* Sets the number of frames received, and measures the speed afresh from there. */
void vg_run_count_from(struct vg_run *run, int64_t frames);
/* Call it whenever the run advances. */
void vg_run_sample_speed(struct vg_run *run);
/* Over the last 10 to 20 seconds; NAN until it is known. */
double vg_run_frames_per_s(const struct vg_run *run);

/* Returns the job, after updating the members that are computed only on demand: the summary and the speed. */
struct vg_job *vg_run_current_job(struct vg_run *run);
/* Stores the job's progress. A failure is ignored, since a restart finds the progress in the archive. */
void vg_run_save(struct vg_run *run);

void vg_run_answer_waiters(struct vg_run *run, const struct vg_error *error);
