#include "daemon/webhooks/webhooks.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "core/util/clock.h"
#include "daemon/log.h"
#include "daemon/scheduler/job.h"
#include "daemon/webhooks/post.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

/* The pauses double from two seconds up to an hour, so the attempts span about a day. */
enum { MAX_CALLS = 8, MAX_ATTEMPTS = 35, LONGEST_PAUSE_S = 3600, STORE_PAUSE_MS = 10000 };

struct delivery {
    struct vg_engine *engine;
    json_t *row; /* NULL while this place is free */
    char *body;
    struct vg_post post;
    struct vg_error result;
    uv_thread_t thread;
    uv_async_t returned;
    int steps_left; /* closing `returned`, and storing the result */
};

struct vg_webhooks {
    struct delivery deliveries[MAX_CALLS];
    uint64_t resume_ms; /* results that cannot be stored must not turn into a flood of calls */
};

enum vg_status vg_webhooks_open(struct vg_engine *engine, struct vg_error *error)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT))
        return vg_fail(error, VG_UNAVAILABLE, "libcurl cannot start");
    engine->webhooks = calloc(1, sizeof *engine->webhooks);
    return engine->webhooks ? VG_OK : vg_fail_memory(error);
}

void vg_webhooks_close(struct vg_engine *engine)
{
    if (engine->webhooks)
        curl_global_cleanup();
    free(engine->webhooks);
}

static const char *id_of(const struct delivery *delivery)
{
    return vg_json_get_text(json_object_get(delivery->row, "shown"), "id");
}

static void release(struct delivery *delivery)
{
    json_decref(delivery->row);
    free(delivery->body);
    *delivery = (struct delivery){ 0 };
}

static void finish_step(struct delivery *delivery)
{
    struct vg_engine *engine = delivery->engine;
    if (--delivery->steps_left > 0)
        return;
    release(delivery);
    vg_webhooks_send_due(engine);
}

static void on_closed(uv_handle_t *handle)
{
    finish_step(handle->data);
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct delivery *delivery = context;
    if (error)
        delivery->engine->webhooks->resume_ms = uv_now(delivery->engine->loop) + STORE_PAUSE_MS;
    delivery->engine->revision++;
    finish_step(delivery);
}

static void store_result(struct delivery *delivery)
{
    struct vg_counters *counters = &delivery->engine->counters;
    const struct vg_error *result = &delivery->result;
    json_t *shown = json_object_get(delivery->row, "shown");
    int attempts = (int)vg_json_get_number(json_object_get(shown, "webhook"), "attempts", 0) + 1;
    bool again = result->status && result->status != VG_ADDRESS_REFUSED && attempts < MAX_ATTEMPTS;
    *(again            ? &counters->webhook_retries
      : result->status ? &counters->webhooks_failed
                       : &counters->webhooks_delivered) += 1;
    if (result->status)
        vg_log(LOG_WARNING, id_of(delivery), "webhook: %s; %s", result->detail,
               again ? "it will be retried" : "giving up");
    const char *state = again ? "pending" : result->status ? "failed" : "delivered";
    json_object_set_new(shown, "webhook",
                        json_pack("{ss si so}", "state", state, "attempts", attempts, "detail",
                                  vg_json_text(result->status ? result->detail : NULL)));
    int64_t due_s = again ? (int64_t)vg_now_s() + vg_min(1 << vg_min(attempts, 20), LONGEST_PAUSE_S) : 0;
    delivery->steps_left++;
    vg_store_update(delivery->engine->store, shown, json_object_get(delivery->row, "kept"), due_s, on_stored, delivery);
}

static void on_returned(uv_async_t *returned)
{
    struct delivery *delivery = returned->data;
    uv_thread_join(&delivery->thread);
    uv_close((uv_handle_t *)returned, on_closed);
    if (!delivery->result.status || !delivery->engine->stopping)
        store_result(delivery);
}

static void call(void *context)
{
    struct delivery *delivery = context;
    delivery->result.status = vg_post_send(&delivery->post, &delivery->result);
    uv_async_send(&delivery->returned);
}

static void start(struct vg_engine *engine, struct delivery *delivery, const char *id)
{
    json_t *rows;
    if (vg_store_find(engine->store, id, &rows, &delivery->result))
        return;
    delivery->row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    json_t *job = json_copy(json_object_get(delivery->row, "shown"));
    json_object_del(job, "webhook"); /* so that every attempt has the same body */
    delivery->body = json_dumps(job, VG_JSON_FLAGS);
    json_decref(job);
    const json_t *options = json_object_get(json_object_get(delivery->row, "kept"), "options");
    delivery->post = (struct vg_post){ .url = vg_json_get_text(options, "webhook"),
                                       .body = delivery->body,
                                       .secret = engine->settings->webhook_secret,
                                       .allowed_hosts = engine->settings->allowed_hosts,
                                       .give_up = &engine->stopping };
    if (!delivery->body || uv_async_init(engine->loop, &delivery->returned, on_returned)) {
        release(delivery);
        return;
    }
    delivery->engine = engine;
    delivery->returned.data = delivery;
    delivery->steps_left = 1;
    if (uv_thread_create(&delivery->thread, call, delivery)) {
        engine->webhooks->resume_ms = uv_now(engine->loop) + STORE_PAUSE_MS;
        uv_close((uv_handle_t *)&delivery->returned, on_closed);
    }
}

/* NULL if there is none, or if the job's webhook is being called already. */
static struct delivery *free_place_for(struct vg_webhooks *webhooks, const char *id)
{
    struct delivery *place = NULL;
    for (struct delivery *each = webhooks->deliveries; each < webhooks->deliveries + MAX_CALLS; each++) {
        if (!each->row)
            place = each;
        else if (strcmp(id_of(each), id) == 0)
            return NULL;
    }
    return place;
}

void vg_webhooks_send_due(struct vg_engine *engine)
{
    json_t *rows, *row;
    struct vg_error error;
    if (engine->stopping || uv_now(engine->loop) < engine->webhooks->resume_ms ||
        vg_store_webhooks_due(engine->store, (int64_t)vg_now_s(), 2 * MAX_CALLS, &rows, &error))
        return;
    size_t i;
    json_array_foreach(rows, i, row) {
        const char *id = vg_json_get_text(row, "id");
        struct delivery *place = free_place_for(engine->webhooks, id);
        /* While a job is in memory, a receiver that asked for it would find it still running. */
        if (place && !vg_job_find(engine, id))
            start(engine, place, id);
    }
    json_decref(rows);
}
