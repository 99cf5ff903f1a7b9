#include "daemon/results/batches.h"

#include "api/json/json.h"
#include "daemon/job/label.h"
#include "daemon/store/store.h"

#include <stdlib.h>

/* Every request for a batch judges all its jobs. A feature film has about half as many shots. */
enum { MAX_BATCH_JOBS = 5000 };

enum vg_status vg_batch_check_room(const struct vg_engine *engine, const char *label, struct vg_error *error)
{
    json_t *row = vg_store_count_batch(engine->store, label, error);
    if (!row)
        return error->status;

    bool full = json_integer_value(json_object_get(row, "count")) >= MAX_BATCH_JOBS;
    json_decref(row);
    if (full)
        return vg_fail(error, VG_CONFLICT, "the batch has %d jobs, which is the limit; give another label",
                       MAX_BATCH_JOBS);
    return VG_OK;
}

static json_t *batch_to_json(const json_t *row)
{
    /* clang-format off */
    return json_pack("{sO sO s{sO sO sO sO} so}",
        "name", json_object_get(row, "name"),
        "jobs", json_object_get(row, "jobs"),
        "counts",
            "pass", json_object_get(row, "pass"),
            "warn", json_object_get(row, "warn"),
            "fail", json_object_get(row, "fail"),
            "pending", json_object_get(row, "pending"),
        "updated_at", vg_job_time_json(json_integer_value(json_object_get(row, "updated_ms"))));
    /* clang-format on */
}

enum vg_status vg_jobs_list_batches(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    int limit = vg_store_page_limit(query);

    /* The extra row is where the next page starts. */
    json_t *rows = vg_store_batches(engine->store, query, engine->lost.ids, limit + 1, error);
    if (!rows)
        return error->status;

    json_t *list = json_array();
    for (int i = 0; i < limit && i < (int)json_array_size(rows); i++)
        list = vg_json_push(list, batch_to_json(json_array_get(rows, i)));
    *page = json_pack("{so sO?}", "batches", list, "next", json_object_get(json_array_get(rows, limit), "newest"));
    json_decref(rows);
    return *page ? VG_OK : vg_fail_memory(error);
}

static enum vg_status find_batch(struct vg_engine *engine, const char *label, json_t **batch, struct vg_error *error)
{
    json_t *rows = vg_store_batch_jobs(engine->store, label, error);
    if (!rows)
        return error->status;

    if (json_array_size(rows) == 0) {
        json_decref(rows);
        return vg_fail(error, VG_NOT_FOUND, "no job is in a batch called \"%.200s\"; /v1/batches lists them", label);
    }

    *batch = json_pack("{so so}", "name", vg_json_text(label), "jobs", rows);
    return *batch ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_jobs_find_batch(struct vg_jobs *jobs, const char *label, json_t **batch, struct vg_error *error)
{
    char *normal = vg_label_normalize(label);
    enum vg_status status = normal ? find_batch(vg_engine_of(jobs), normal, batch, error) : vg_fail_memory(error);
    free(normal);
    return status;
}
