/* The interface between the HTTP routes and the scheduler, which stores and runs the jobs.
 *
 * Every call and callback is on the loop's thread, and none blocks. A json_t that comes back is a new reference that
 * shares nothing, so it can go to another thread. */
#pragma once

#include "api/job_editorial.h"
#include "core/record/record.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

enum { VG_JOB_ID_SIZE = 37 };

/* A job whose request is still arriving. It ends in `submit` or `abandon`. */
struct vg_draft {
    char id[VG_JOB_ID_SIZE];
    char spool[PATH_MAX]; /* the folder for its uploads, which the first of them makes */
    bool has_uploads;     /* so the spool is touched only for a request that needs it */
};

struct vg_submission {
    const char *kind;            /* the name of a kind of job, or NULL to choose it by the sources */
    const json_t *options;       /* checked by the table; an upload is given as its path in the spool */
    const char *idempotency_key; /* 1 to 255 ASCII characters, or NULL */

    /* For a render. */
    const char *source_job;
    json_t *corrections; /* the plan to apply, with its "predicted" */
};

/* What a kind of job produces, and so which routes apply to it. */
enum vg_job_output {
    VG_OUTPUT_FRAMES = 1, /* an archive of frames, from which the views are made */
    VG_OUTPUT_FILES = 2,  /* files in its folder once it is done, report.json among them */
    VG_OUTPUT_LIVE = 4,   /* its frames arrive in real time */
    VG_OUTPUT_CLIP = 8,   /* a clip in VG_CLIP_FOLDER, and the plan that made it in VG_CORRECTIONS_FILE */
};

/* In a render's folder. */
#define VG_CLIP_FOLDER "output"
#define VG_CORRECTIONS_FILE "applied-corrections.json"

struct vg_job_view {
    json_t *job;      /* as the API shows it (Job in openapi.yaml), judged by its own options */
    json_t *options;  /* as submitted, with no secrets */
    unsigned outputs; /* a mask of enum vg_job_output */
    char folder[PATH_MAX];
    bool ended;
    bool frames_lost; /* it has ended, and its folder lacks frames that it measured */

    struct vg_job_editorial editorial; /* empty until `find_editorial` */
};

/* Leaves it empty. */
static inline void vg_job_view_free(struct vg_job_view *view)
{
    json_decref(view->job);
    json_decref(view->options);
    view->job = view->options = NULL;
    vg_job_editorial_free(&view->editorial);
}

struct vg_job_event {
    enum { VG_JOB_FRAME, VG_JOB_CHANGED, VG_JOB_DELETED } type; /* CHANGED: its state, input, signal or verdict */
    const char *id;
    int64_t index; /* of a frame, which readers of the archive can already see */
    const struct vg_record *record;
};

/* `error` is NULL on success. May be called before the call that it belongs to returns. */
typedef void vg_job_callback(void *context, const char *id, const struct vg_error *error);

/* `result` is the JSON of a worker's VG_MESSAGE_DONE, which lasts only for the call, or NULL with an `error`. */
typedef void vg_task_callback(void *context, const char *result, size_t size, const struct vg_error *error);

struct vg_jobs {
    /* Fails when the queue or the disk is full. `upload_bytes` is 0 if unknown. */
    enum vg_status (*draft)(struct vg_jobs *jobs, int64_t upload_bytes, struct vg_draft *draft, struct vg_error *error);
    /* Whether an upload may continue: VG_DISK_FULL once free space is down to the reserve. */
    enum vg_status (*check_disk_space)(struct vg_jobs *jobs, struct vg_error *error);
    void (*abandon)(struct vg_jobs *jobs, const struct vg_draft *draft);
    /* Checks paths and URLs, and calls back once the job and its uploads are on disk. A key that was seen before gives
     * the earlier job's id. A draft that does not become a job is abandoned. */
    void (*submit)(struct vg_jobs *jobs, const struct vg_draft *draft, const struct vg_submission *submission,
                   vg_job_callback *done, void *context);

    /* The caller frees what these find. */
    enum vg_status (*find)(struct vg_jobs *jobs, const char *id, struct vg_job_view *view, struct vg_error *error);
    enum vg_status (*find_editorial)(struct vg_jobs *jobs, const char *id, struct vg_job_editorial *editorial,
                                     struct vg_error *error);
    /* {"jobs": [...], "next": from or null}, newest first, by the query's from, limit, state, verdict, measured, batch
     * and search. */
    enum vg_status (*list)(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error);
    /* {"batches": [...], "next": from or null}, by the query's from and limit. That with the newest job comes first. */
    enum vg_status (*list_batches)(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error);
    /* {"name", "jobs": [{"id"}, ...]}, oldest first, without superseded versions. VG_NOT_FOUND if no job has the
     * label. */
    enum vg_status (*find_batch)(struct vg_jobs *jobs, const char *label, json_t **batch, struct vg_error *error);
    /* Looks for jobs whose frames are lost, so that a listing of failures has them. The callback gets no id. */
    void (*find_lost)(struct vg_jobs *jobs, vg_job_callback *done, void *context);
    /* Changes whenever a listing might, also across restarts. */
    uint64_t (*revision)(struct vg_jobs *jobs);

    /* Each calls back when it has taken effect. */
    void (*stop)(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);
    void (*retry)(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);
    void (*remove)(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);

    /* Each calls back once the change is on disk, and the verdicts that depend on it are up to date. If the job has a
     * waiver in force with the same terms and signer, nothing is added, and `waiver` is overwritten with that one. A
     * withdrawal has the waiver's "id", "withdrawn_at" and "withdrawn_by", and also applies to its copies. */
    void (*add_waiver)(struct vg_jobs *jobs, const char *id, json_t *waiver, vg_job_callback *done, void *context);
    void (*withdraw_waiver)(struct vg_jobs *jobs, const char *id, json_t *withdrawal, vg_job_callback *done,
                            void *context);

    /* Runs a task of a few seconds in a worker, outside the queue, and releases `task`. `id` is for the log. */
    void (*run_task)(struct vg_jobs *jobs, const char *id, json_t *task, vg_task_callback *done, void *context);

    /* In Prometheus's text format. */
    void (*write_metrics)(struct vg_jobs *jobs, FILE *out);

    /* Set by the server, to receive every job's events. */
    void (*listener)(void *context, const struct vg_job_event *event);
    void *listener_context;
};
