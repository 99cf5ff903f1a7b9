/* A job while it runs, from opening its archive to storing its end.
 *
 * Each phase waits for the one before it, and is tried again after a pause if the disk was full. A job shows as ended
 * only when its frames and its end are on the disk and its uploads are gone. */
#pragma once

#include "daemon/scheduler/state.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/frame_writer.h"

enum vg_phase { VG_OPENING, VG_MEASURING, VG_JUDGING, VG_STORING, VG_CLEARING };

struct vg_pace {
    uint64_t at_ms;
    int64_t frames;
};

struct vg_run {
    struct vg_job *job;
    enum vg_phase phase;
    bool remote;
    char folder[PATH_MAX], spool[PATH_MAX];
    struct vg_work_item chore; /* the phase's */
    bool storing;
    struct vg_error obstacle; /* why it is waiting, if it is */
    uint64_t retry_ms;

    /* Frames in the archive */
    struct vg_intake intake;
    struct vg_totals *tally;
    int64_t count;
    struct vg_checkpoint checkpoint;
    uint64_t checkpoint_ms;

    /* Workers: see ranges.h */
    TAILQ_HEAD(vg_range_list, vg_range) ranges;
    int range_count, worker_count;
    json_t *plan, *offered_plan;
    int64_t total;    /* -1 until it is known */
    int64_t assigned; /* the ranges so far cover the frames before this */
    int64_t received;
    struct vg_pace pace[2]; /* the older and the newer start of a stretch to take the speed over */

    /* A live job's newest frame */
    double reading_s; /* Unix time; 0 before the first */
    uint64_t reading_ms;
    int64_t dropped, dropped_by_worker;
    bool worker_is_new; /* it has sent no frame yet */

    const char *outcome; /* the state that it will end in, once that is decided */
    struct vg_error failure;
    json_t *ending; /* the job as it will be shown then */
    struct vg_viewing viewing;
    const char *profile_dir;
};

struct vg_run *vg_run_new(struct vg_job *job);
void vg_run_free(struct vg_run *run);

/* Shows the job as running. A run that is only there to end a queued job never begins. */
void vg_run_begin(struct vg_run *run);
/* Does what can be done now. Only the scheduler calls it. It may free the job. */
void vg_run_advance(struct vg_run *run);

/* Each dismisses the workers. The first outcome stands, unless a failure follows it. */
void vg_run_end(struct vg_run *run, const char *outcome);
void vg_run_fail(struct vg_run *run, const struct vg_error *error);

/* Each stores the job as it is now, and the second also tells the routes. */
void vg_run_save(struct vg_run *run);
void vg_run_changed(struct vg_run *run);

/* Shows why the job is not getting on, or with NULL that it is again. */
void vg_run_set_obstacle(struct vg_run *run, const struct vg_error *error);
