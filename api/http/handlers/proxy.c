#include "api/http/handlers/proxy.h"

#include "api/http/request/download.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/options/table.h"
#include "core/pictures/proxy.h"

#include <inttypes.h>
#include <string.h>

struct playing {
    struct vg_proxy proxy;
    struct vg_download download;
};

static void free_playing(struct vg_request *request)
{
    free(request->state);
}

static enum vg_status open_proxy(struct vg_request *request, struct vg_error *error)
{
    struct playing *playing = request->state;
    int64_t first = (int64_t)vg_json_get_number(request->query, "from", 0);
    int64_t limit = (int64_t)vg_json_get_number(request->query, "limit", VG_MAX_INDEX);
    double frame_rate = vg_json_get_number(json_object_get(request->job.job, "input"), "frame_rate", 0);
    return vg_proxy_open(&playing->proxy, request->job.folder, first, limit, frame_rate, error);
}

static enum vg_status read_proxy(struct vg_request *request, int64_t offset, void *bytes, size_t size,
                                 struct vg_error *error)
{
    return vg_proxy_read(&((struct playing *)request->state)->proxy, offset, bytes, size, error);
}

static enum vg_status send_proxy(struct vg_request *request, struct vg_error *error)
{
    struct playing *playing = request->state;
    const struct vg_proxy *proxy = &playing->proxy;

    /* Stored frames change only by a retry, which has another start. */
    const char *started = vg_json_get_text(request->job.job, "started_at");
    char contents[128];
    snprintf(contents, sizeof contents, "%s %" PRId64 " %" PRId64 " %" PRId64, started ? started : "", proxy->first,
             proxy->count, proxy->size);
    vg_sha256(contents, strlen(contents), playing->download.version);

    playing->download.media_type = "video/webm";
    playing->download.size = proxy->size;
    playing->download.read = read_proxy;
    if (vg_reply_download(request, &playing->download, error))
        return error->status;

    vg_reply_header(request, "Vergence-First-Frame", "%" PRId64, proxy->first);
    vg_reply_job_file_name(request, VG_INLINE, "-proxy.webm");
    return VG_OK;
}

enum vg_status vg_get_proxy(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error) || vg_request_check_frames(request, false, error))
        return error->status;

    request->state = calloc(1, sizeof(struct playing));
    if (!request->state)
        return vg_fail_memory(error);
    request->free_state = free_playing;
    return vg_request_work(request, VG_QUEUE_DOWNLOAD, open_proxy, send_proxy);
}
