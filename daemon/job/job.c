#include "daemon/job/job.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "core/util/arithmetic.h"

#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

const char *const vg_job_state_names[] = { "queued", "running", "done", "failed", "cancelled", NULL };
const char *const vg_webhook_state_names[] = { "none", "pending", "delivered", "failed", NULL };

/* The members that are stored, each in a column of the same name. */
static const struct column {
    const char *name;
    size_t offset;
    enum { INTEGER, ENUM, TEXT, JSON, ERROR } type; /* int64_t, an enum, char *, json_t *, struct vg_error */
    const char *const *enum_names;
} columns[] = {
#define MEMBER(name) #name, offsetof(struct vg_job, name)
    { MEMBER(id), .type = TEXT },
    { MEMBER(name), .type = TEXT },
    { MEMBER(kind_name), .type = TEXT },
    { MEMBER(options), .type = JSON },
    { MEMBER(public_options), .type = JSON },
    { MEMBER(batch), .type = TEXT },
    { MEMBER(previous), .type = TEXT },
    { MEMBER(edit_name), .type = TEXT },
    { MEMBER(secret_count), .type = INTEGER },
    { MEMBER(spool_dir), .type = TEXT },
    { MEMBER(idempotency_key), .type = TEXT },
    { MEMBER(fingerprint), .type = TEXT },
    { MEMBER(origin), .type = JSON },
    { MEMBER(state), .type = ENUM, .enum_names = vg_job_state_names },
    { MEMBER(created_ms), .type = INTEGER },
    { MEMBER(started_ms), .type = INTEGER },
    { MEMBER(ended_ms), .type = INTEGER },
    { MEMBER(frames_done), .type = INTEGER },
    { MEMBER(frames_total), .type = INTEGER },
    { MEMBER(frames_synced), .type = INTEGER },
    { MEMBER(frames_dropped), .type = INTEGER },
    { MEMBER(oldest_frame), .type = INTEGER },
    { MEMBER(input), .type = JSON },
    { MEMBER(summary), .type = JSON },
    { MEMBER(warnings), .type = JSON },
    { MEMBER(kind_data), .type = JSON },
    { MEMBER(verdict), .type = TEXT },
    { MEMBER(reasons), .type = JSON },
    { MEMBER(waiver_revision), .type = INTEGER },
    { MEMBER(error), .type = ERROR },
    { MEMBER(webhook_state), .type = ENUM, .enum_names = vg_webhook_state_names },
    { MEMBER(webhook_attempts), .type = INTEGER },
    { MEMBER(webhook_detail), .type = TEXT },
#undef MEMBER
};

int vg_name_index(const char *const *names, const char *name, int otherwise)
{
    for (int i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return otherwise;
}

/* Returns false when out of memory. */
static bool read_column(struct vg_job *job, const struct column *column, const json_t *value)
{
    void *member = (char *)job + column->offset;
    if (!value || json_is_null(value))
        return true;

    switch (column->type) {
    case TEXT:
        *(char **)member = json_is_string(value) ? strdup(json_string_value(value)) : NULL;
        return *(char **)member;
    case JSON:
        *(json_t **)member = json_deep_copy(value);
        return *(json_t **)member;
    case INTEGER:
        *(int64_t *)member = json_integer_value(value);
        break;
    case ENUM:
        *(int *)member = vg_name_index(column->enum_names, json_string_value(value), 0);
        break;
    case ERROR:
        vg_error_from_json(value, member);
    }
    return true;
}

struct vg_job *vg_job_from_row(const json_t *row)
{
    struct vg_job *job = row ? calloc(1, sizeof *job) : NULL;
    for (size_t i = 0; job && i < VG_COUNT(columns); i++) {
        if (!read_column(job, &columns[i], json_object_get(row, columns[i].name))) {
            vg_job_free(job);
            return NULL;
        }
    }
    return job;
}

static json_t *copy_or_null(const json_t *value)
{
    return value ? json_deep_copy(value) : json_null();
}

static json_t *error_or_null(const struct vg_error *error)
{
    return error->status ? vg_json_error(error) : json_null();
}

static json_t *write_column(const struct vg_job *job, const struct column *column)
{
    const void *member = (const char *)job + column->offset;
    switch (column->type) {
    case TEXT:
        return vg_json_text(*(char *const *)member);
    case JSON:
        return copy_or_null(*(json_t *const *)member);
    case INTEGER:
        return json_integer(*(const int64_t *)member);
    case ENUM:
        return json_string(column->enum_names[*(const int *)member]);
    case ERROR:
        return error_or_null(member);
    }
    return NULL;
}

json_t *vg_job_to_row(const struct vg_job *job)
{
    json_t *row = json_object();
    for (size_t i = 0; i < VG_COUNT(columns); i++)
        row = vg_json_join(row, json_pack("{so}", columns[i].name, write_column(job, &columns[i])));
    return row;
}

json_t *vg_job_time_json(int64_t unix_ms)
{
    /* vg_json_time() truncates, so the half keeps rounding errors from losing a millisecond. */
    return unix_ms ? vg_json_time(((double)unix_ms + 0.5) / 1000) : json_null();
}

static json_t *progress_to_json(const struct vg_job *job)
{
    bool total_known = job->frames_total >= 0;
    json_t *progress = json_pack("{sI so}", "frames_done", (json_int_t)job->frames_done, "frames_total",
                                 total_known ? json_integer(job->frames_total) : json_null());
    if (job->state != VG_JOB_RUNNING)
        return progress;

    double left_s = total_known ? (double)(job->frames_total - job->frames_received) / job->frames_per_s : NAN;
    return vg_json_join(progress, json_pack("{so so}", "frames_per_s", vg_json_number(job->frames_per_s, 2),
                                            "time_left_s", vg_json_number(left_s, 1)));
}

/* NULL if the job has no webhook. */
static json_t *webhook_to_json(const struct vg_job *job)
{
    if (job->webhook_state == VG_WEBHOOK_NONE)
        return NULL;
    return json_pack("{ss sI so}", "state", vg_webhook_state_names[job->webhook_state], "attempts",
                     (json_int_t)job->webhook_attempts, "detail", vg_json_text(job->webhook_detail));
}

json_t *vg_job_file_name(const json_t *options, const char *option)
{
    const char *uploaded = vg_options_upload_name(options, option), *path = vg_json_get_text(options, option);
    if (uploaded || !path || path[0] != '/')
        return json_string(uploaded);

    /* This basename() drops the final slash of a folder's path, in place. */
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return json_string(basename(copy));
}

json_t *vg_job_file_names(const json_t *options)
{
    json_t *names = json_object();
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & (VG_SCOPE_SOURCE | VG_SCOPE_VERIFY))
            names = vg_json_join(names, json_pack("{so*}", option->name, vg_job_file_name(options, option->name)));
    return names;
}

void vg_job_set_failing(struct vg_job *job, const char *code, const char *detail)
{
    free(job->verdict);
    job->verdict = strdup("fail");
    json_decref(job->reasons);
    job->reasons = json_pack("[{ss ss so}]", "code", code, "severity", "fail", "detail", vg_json_text(detail));
}

json_t *vg_job_to_json(const struct vg_job *job)
{
    struct vg_viewing viewing = vg_viewing_from_options(job->options, job->input);

    /* clang-format off */
    return json_pack("{ss ss so ss? ss? ss? ss ss so so so so so so so so ss? so so* so so so* so*}",
                     "id", job->id,
                     "name", job->name,
                     "files", vg_job_file_names(job->options),
                     "batch", job->batch,
                     "previous", job->previous,
                     "edit", job->edit_name,
                     "kind", job->kind_name,
                     "state", vg_job_state_names[job->state],
                     "created_at", vg_job_time_json(job->created_ms),
                     "started_at", vg_job_time_json(job->started_ms),
                     "ended_at", vg_job_time_json(job->ended_ms),
                     "options", json_deep_copy(job->public_options),
                     "progress", progress_to_json(job),
                     "input", copy_or_null(job->input),
                     "viewing", vg_json_viewing(&viewing),
                     "summary", copy_or_null(job->summary),
                     "verdict", job->verdict,
                     "reasons", copy_or_null(job->reasons),
                     "measured", job->ended_ms && job->frames_done == 0 ? json_false() : NULL,
                     "warnings", json_deep_copy(job->warnings),
                     "error", error_or_null(&job->error),
                     "webhook", webhook_to_json(job),
                     "waiting", job->blocked_by.status ? vg_json_error(&job->blocked_by) : NULL);
    /* clang-format on */
}

void vg_job_free(struct vg_job *job)
{
    if (!job)
        return;

    for (size_t i = 0; i < VG_COUNT(columns); i++) {
        void *member = (char *)job + columns[i].offset;
        if (columns[i].type == TEXT)
            free(*(char **)member);
        else if (columns[i].type == JSON)
            json_decref(*(json_t **)member);
    }

    free(job->kind_state);
    json_decref(job->secrets);
    json_decref(job->plan);
    json_decref(job->edit);
    json_decref(job->corrections);
    json_decref(job->source_plan);
    free(job);
}
