/* Server-sent events. A stream is a cursor into the job's archive, and reads on only when the client has taken what
 * came before. So nothing queues up behind a slow reader, and a stream can resume anywhere. */
#include "api/http/access.h"
#include "api/http/handlers.h"
#include "api/http/reply.h"
#include "api/http/views.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/options.h"
#include "core/record/archive.h"

#include <inttypes.h>
#include <string.h>

enum { BATCH_FRAMES = 64, STATE_EVERY_MS = 1000, NEWEST = -1 };

struct stream {
    struct vg_viewing viewing;
    int64_t next, frames_left;
    bool tell_state, caught_up, finished;
    uint64_t state_due_ms;
    char *text;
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
    int64_t limit = stream->frames_left < BATCH_FRAMES ? stream->frames_left : BATCH_FRAMES;
    if (vg_records_open(records, folder, stream->next == NEWEST ? 0 : stream->next, limit, error))
        return error->status;
    if (stream->next >= records->oldest)
        return VG_OK;
    stream->next = stream->next == NEWEST && records->total ? records->total - 1 : records->oldest;
    vg_records_close(records);
    return vg_records_open(records, folder, stream->next, limit, error);
}

/* The job was looked up before its frames are read, so the state that ends the stream comes after every frame. */
static enum vg_status write_batch(struct vg_request *request, FILE *out, struct vg_error *error)
{
    struct stream *stream = request->state;
    struct vg_records records = { 0 };
    if (!vg_request_job_is(request, "verification") && open_batch(stream, request->job.folder, &records, error))
        return error->status;
    bool written = true;
    if (stream->tell_state && !request->job.ended)
        written = write_event(out, "state", json_incref(request->job.job));
    for (int64_t i = 0; written && i < records.count; i++) {
        stream->next = records.first + i + 1;
        stream->frames_left--;
        fprintf(out, "id: %" PRId64 "\n", records.first + i);
        written = write_event(out, "frame", vg_json_frame(records.first + i, &records.items[i], &stream->viewing));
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

/* Suspends until there may be more to send. False ends the stream. */
static bool await_more(struct vg_request *request)
{
    struct stream *stream = request->state;
    uint64_t now_ms = uv_now(request->server->loop);
    if (stream->finished || vg_request_in_vain(request))
        return false;
    if (stream->caught_up && !request->news && now_ms < stream->state_due_ms) {
        vg_request_sleep(request, stream->state_due_ms, NULL);
        return true;
    }
    if (!vg_access_holds(request) || vg_request_find_job(request, &(struct vg_error){ 0 }))
        return false;
    stream->tell_state = request->news & 1U << VG_JOB_CHANGED || now_ms >= stream->state_due_ms;
    if (stream->tell_state)
        stream->state_due_ms = now_ms + STATE_EVERY_MS;
    request->news = 0;
    vg_request_work(request, VG_LANE_POLL, refill, NULL);
    return true;
}

static ssize_t read_stream(void *context, uint64_t position, char *bytes, size_t most)
{
    (void)position;
    struct vg_request *request = context;
    struct stream *stream = request->state;
    if (request->activity != VG_ACTIVE)
        return 0;
    if (request->error.status)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (stream->sent == stream->size)
        return await_more(request) ? 0 : MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = stream->size - stream->sent < most ? stream->size - stream->sent : most;
    memcpy(bytes, stream->text + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

static enum vg_status find_start(const struct vg_request *request, int64_t *first, struct vg_error *error)
{
    const char *last_seen = vg_request_header(request, "Last-Event-ID");
    if (!last_seen || !*last_seen) {
        bool on_air = vg_request_job_is(request, "live") && !request->job.ended;
        *first = (int64_t)vg_json_get_number(request->query, "from", on_air ? NEWEST : 0);
        return VG_OK;
    }
    if (last_seen[strspn(last_seen, "0123456789")] || strlen(last_seen) > 15)
        return vg_fail(error, VG_BAD_REQUEST, "Last-Event-ID cannot be \"%.40s\"; give a frame's index", last_seen);
    *first = strtoll(last_seen, NULL, 10) + 1;
    return VG_OK;
}

static void release_stream(struct vg_request *request)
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
    request->release = release_stream;
    if (vg_request_find_job(request, error) || find_start(request, &stream->next, error))
        return error->status;
    json_t *options = vg_options_merge(request->job.options, request->query);
    if (!options)
        return vg_fail_memory(error);
    stream->viewing = vg_options_viewing(options);
    json_decref(options);
    stream->frames_left = (int64_t)vg_json_get_number(request->query, "limit", 1e15);
    request->watched = 1U << VG_JOB_FRAME | 1U << VG_JOB_CHANGED | 1U << VG_JOB_DELETED;

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 4096, read_stream, request, NULL);
    if (vg_reply(request, MHD_HTTP_OK, "text/event-stream", response, error))
        return error->status;
    vg_reply_header(request, "X-Accel-Buffering", "no"); /* or nginx would hold events back */
    return VG_OK;
}
