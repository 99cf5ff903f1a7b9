/* A job, and its two JSON forms: the row in the database, and the document that the API shows.
 *
 * A job owns its strings and JSON values. Those that the daemon only passes on, such as `input`, stay as JSON, and are
 * NULL where the API shows null. To store a new member, add it to the table in job.c, to a migration, and to the
 * statements in daemon/store/store.c that change it. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdint.h>

enum vg_job_state { VG_JOB_QUEUED, VG_JOB_RUNNING, VG_JOB_DONE, VG_JOB_FAILED, VG_JOB_CANCELLED, VG_JOB_STATE_COUNT };
enum vg_webhook_state { VG_WEBHOOK_NONE, VG_WEBHOOK_PENDING, VG_WEBHOOK_DELIVERED, VG_WEBHOOK_FAILED };

/* The states as the API and the database spell them. Each list ends in NULL. */
extern const char *const vg_job_state_names[], *const vg_webhook_state_names[];

struct vg_job {
    /* Fixed at submission. */
    char *id, *name, *kind_name;
    json_t *options;        /* with uploads by their names in the spool, and the secrets in feeds' URLs masked */
    json_t *public_options; /* without uploads or any secrets */
    char *batch, *previous; /* a label and a job's id, or NULL; that job may be deleted since */
    char *edit_name;        /* that of the EDL's file, or NULL */
    int64_t secret_count;   /* the number of feeds' URLs that were masked */
    char *spool_dir;        /* the parent of its folder of uploads; NULL if that is in the state directory */
    char *idempotency_key, *fingerprint;
    json_t *origin; /* for a job that derives from another: what its kind noted of that, which may be deleted since */

    enum vg_job_state state;
    int64_t created_ms, started_ms, ended_ms; /* Unix time; 0 until it happens */

    /* Progress. */
    int64_t frames_done, frames_total; /* the total is -1 until it is known */
    int64_t frames_synced;             /* known to be on disk */
    int64_t frames_dropped;            /* not measured, in order to keep up with real time */
    int64_t oldest_frame;              /* earlier frames have expired */
    json_t *input, *summary, *warnings;
    json_t *kind_data; /* an object that only the job's kind reads */

    /* The outcome. */
    char *verdict;           /* NULL until it is judged, and again from a change of its waivers until the next time */
    json_t *reasons;         /* for the verdict; NULL without one, or if release 1.0 gave it */
    int64_t waiver_revision; /* counts the changes to its waivers; a verdict is stored only if it saw them all */
    struct vg_error error;

    enum vg_webhook_state webhook_state;
    int64_t webhook_attempts;
    char *webhook_detail; /* why the last attempt failed */

    /* The rest is not in the row. It is set only while the scheduler holds the job. */
    struct vg_engine *engine;
    const struct vg_kind *kind;
    void *kind_state; /* `kind->state_size` bytes, zeroed at first */
    json_t *secrets;  /* the unmasked URLs, or NULL; they are lost at a restart */
    json_t *plan;     /* what the first worker's probe found, for later workers; stored in a table of its own */

    json_t *edit; /* as JSON text, only while the job is submitted; stored in a table of its own */

    /* For a render, which stores them in its folder. */
    json_t *corrections; /* only while it is submitted */
    json_t *source_plan; /* the `plan` of the job that it renders, or NULL */

    int64_t frames_received;    /* from workers, including those not yet in the archive; or written, in a render */
    double frames_per_s;        /* NAN until it is known */
    double newest_frame_s;      /* the Unix time at which the newest frame left its feed; 0 before the first */
    uint64_t newest_frame_ms;   /* the loop's time at which it was stored */
    struct vg_error blocked_by; /* why the job is waiting, if it is */
};

/* Each of these returns a new object that shares nothing with its argument, or NULL when out of memory. A row is an
 * object with a member for each column. */
struct vg_job *vg_job_from_row(const json_t *row);
json_t *vg_job_to_row(const struct vg_job *job);
/* Without the members that its kind adds: see vg_job_describe(). */
json_t *vg_job_to_json(const struct vg_job *job);

/* One of a job's times as the API shows it: null for 0. */
json_t *vg_job_time_json(int64_t unix_ms);

/* The name of the file that an option gives. NULL for a feed, and for an upload that came without a name. */
json_t *vg_job_file_name(const json_t *options, const char *option);
/* Those of all the job's sources, as an object by option. NULL when out of memory. */
json_t *vg_job_file_names(const json_t *options);

/* Gives the verdict "fail", with one reason. */
void vg_job_set_failing(struct vg_job *job, const char *code, const char *detail);

void vg_job_free(struct vg_job *job);

/* The index of `name` in a list that ends in NULL, or `otherwise`. */
int vg_name_index(const char *const *names, const char *name, int otherwise);
