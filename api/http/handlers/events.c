#include "api/http/handlers/events.h"

#include "api/http/request/access.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "core/record/archive.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    BATCH_FRAMES = 64,        /* read from the archive at a time */
    STATE_INTERVAL_MS = 1000, /* the longest time between events, which keeps a proxy from closing the stream */
    SEND_BLOCK_BYTES = 4096,
    NEWEST = -1, /* as a stream's `next`: begin with the newest frame */
};

struct stream {
    int64_t next, frames_left;
    bool send_state, caught_up, finished;
    uint64_t state_due_ms;
    char *text; /* the current batch of events */
    size_t size, sent;
};

static bool write_event(FILE *out, const char *type, json_t *data)
{
    fprintf(out, "event: %s\ndata: ", type);
    bool written = data && json_dumpf(data, out, VG_JSON_FLAGS) == 0;
    json_decref(data);
    fputs("\n\n", out);
    return written;
}

static enum vg_status open_batch(struct stream *stream, const char *folder, struct vg_records *records,
                                 struct vg_error *error)
{
    int64_t limit = MIN(stream->frames_left, BATCH_FRAMES);
    if (vg_records_open(records, folder, stream->next == NEWEST ? 0 : stream->next, limit, error))
        return error->status;
    if (stream->next >= records->oldest)
        return VG_OK;

    /* The stream begins at the newest frame, or the frames that it wants have expired. */
    stream->next = stream->next == NEWEST && records->total ? records->total - 1 : records->oldest;
    vg_records_close(records);
    return vg_records_open(records, folder, stream->next, limit, error);
}

/* The job was looked up before its frames are read, so the state that ends the stream comes after every frame. */
static enum vg_status write_batch(struct vg_request *request, FILE *out, struct vg_error *error)
{
    struct stream *stream = request->state;
    const json_t *input = json_object_get(request->job.job, "input");
    struct vg_viewing viewing = vg_viewing_from_options(request->job.options, input);

    struct vg_records records = { 0 };
    if (request->job.outputs & VG_OUTPUT_FRAMES && open_batch(stream, request->job.folder, &records, error))
        return error->status;

    bool written = true;
    if (stream->send_state && !request->job.ended)
        written = write_event(out, "state", json_incref(request->job.job));

    for (int64_t i = 0; written && i < records.count; i++) {
        stream->next = records.first + i + 1;
        stream->frames_left--;
        fprintf(out, "id: %" PRId64 "\n", records.first + i);
        written = write_event(out, "frame", vg_json_frame(records.first + i, &records.items[i], &viewing));
    }
    stream->caught_up = stream->next >= records.total;
    vg_records_close(&records);

    stream->finished = (stream->caught_up && request->job.ended) || !stream->frames_left;
    if (stream->finished && written)
        written = write_event(out, "state", json_incref(request->job.job)) && write_event(out, "end", json_object());
    return written ? VG_OK : vg_fail_memory(error);
}

static enum vg_status refill(struct vg_request *request, struct vg_error *error)
{
    struct stream *stream = request->state;
    free(stream->text);
    stream->text = NULL;
    stream->sent = stream->size = 0;

    FILE *out = open_memstream(&stream->text, &stream->size);
    if (!out)
        return vg_fail_memory(error);
    enum vg_status status = write_batch(request, out, error);
    return fclose(out) != 0 ? vg_fail_memory(error) : status;
}

/* The job's input may come after the stream began, and rule out the display that the query asks for. A job whose own
 * display is ruled out fails without a frame, and its stream tells so. */
static enum vg_status find_job(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;

    if (!vg_options_have(request->query, VG_SCOPE_JUDGE))
        return VG_OK;
    return vg_viewing_check(request->job.options, json_object_get(request->job.job, "input"), error);
}

/* Suspends until there may be more to send. False ends the stream. */
static bool wait_for_more(struct vg_request *request)
{
    struct stream *stream = request->state;
    uint64_t now_ms = uv_now(request->server->loop);
    if (stream->finished || vg_request_is_abandoned(request))
        return false;

    if (stream->caught_up && !request->pending_events && now_ms < stream->state_due_ms) {
        vg_request_sleep(request, stream->state_due_ms, NULL);
        return true;
    }

    if (!vg_access_is_valid(request) || find_job(request, &(struct vg_error){ 0 }))
        return false;

    stream->send_state = (request->pending_events & (1U << VG_JOB_CHANGED)) || now_ms >= stream->state_due_ms;
    if (stream->send_state)
        stream->state_due_ms = now_ms + STATE_INTERVAL_MS;

    request->pending_events = 0;
    vg_request_work(request, VG_QUEUE_POLL, refill, NULL);
    return true;
}

static ssize_t read_stream(void *context, uint64_t position, char *bytes, size_t capacity)
{
    (void)position;
    struct vg_request *request = context;
    struct stream *stream = request->state;
    if (request->activity != VG_ACTIVE)
        return 0;
    if (request->error.status)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (stream->sent == stream->size)
        return wait_for_more(request) ? 0 : MHD_CONTENT_READER_END_OF_STREAM;

    size_t size = MIN(stream->size - stream->sent, capacity);
    memcpy(bytes, stream->text + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

static enum vg_status find_first_frame(const struct vg_request *request, int64_t *first, struct vg_error *error)
{
    const char *last_seen = vg_request_header(request, "Last-Event-ID");
    if (!last_seen || !*last_seen) {
        bool is_live = request->job.outputs & VG_OUTPUT_LIVE && !request->job.ended;
        *first = (int64_t)vg_json_get_number(request->query, "from", is_live ? NEWEST : 0);
        return VG_OK;
    }

    if (last_seen[strspn(last_seen, "0123456789")] || strlen(last_seen) > VG_MAX_INDEX_DIGITS)
        return vg_fail(error, VG_BAD_REQUEST, "Last-Event-ID cannot be \"%.40s\"; give a frame's index", last_seen);
    *first = strtoll(last_seen, NULL, 10) + 1;
    return VG_OK;
}

static void free_stream(struct vg_request *request)
{
    struct stream *stream = request->state;
    free(stream->text);
    free(stream);
}

enum vg_status vg_get_events(struct vg_request *request, struct vg_error *error)
{
    struct stream *stream = request->state = calloc(1, sizeof *stream);
    if (!stream)
        return vg_fail_memory(error);
    request->free_state = free_stream;

    if (find_job(request, error) || find_first_frame(request, &stream->next, error))
        return error->status;

    stream->frames_left = (int64_t)vg_json_get_number(request->query, "limit", VG_MAX_INDEX);
    request->watched_events = 1U << VG_JOB_FRAME | 1U << VG_JOB_CHANGED | 1U << VG_JOB_DELETED;

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, SEND_BLOCK_BYTES, read_stream, request, NULL);
    if (vg_reply(request, MHD_HTTP_OK, "text/event-stream", response, error))
        return error->status;
    vg_reply_header(request, "X-Accel-Buffering", "no"); /* or nginx would hold events back */
    return VG_OK;
}
