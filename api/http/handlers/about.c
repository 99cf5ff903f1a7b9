#include "api/http/handlers/about.h"

#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/screens.h"
#include "api/options/viewing.h"
#include "api/report/json/report.h"
#include "api/report/profiles.h"
#include "config.h"

#include <inttypes.h>

enum vg_status vg_get_health(struct vg_request *request, struct vg_error *error)
{
    return vg_reply_json(request, MHD_HTTP_OK, json_pack("{s:s, s:s}", "status", "ok", "version", PACKAGE_VERSION),
                         error);
}

static void write_http_metrics(const struct vg_server *server, FILE *out)
{
    fprintf(out,
            "# HELP vergence_http_connections Open connections.\n"
            "# TYPE vergence_http_connections gauge\n"
            "vergence_http_connections %d\n"
            "# HELP vergence_http_replies_total Replies, by the class of their status.\n"
            "# TYPE vergence_http_replies_total counter\n",
            server->connections);

    for (int digit = 2; digit <= 5; digit++)
        fprintf(out, "vergence_http_replies_total{class=\"%dxx\"} %" PRIu64 "\n", digit, server->replies[digit]);
}

enum vg_status vg_get_metrics(struct vg_request *request, struct vg_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return vg_fail_memory(error);

    request->server->jobs->write_metrics(request->server->jobs, out);
    write_http_metrics(request->server, out);
    if (fclose(out) != 0) {
        free(text);
        return vg_fail_memory(error);
    }
    return vg_reply_text(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text, error);
}

static json_t *screen_json(const char *name)
{
    json_t *options = json_pack("{s:s}", "screen", name);
    if (!options)
        return NULL;

    struct vg_viewing viewing = vg_viewing_from_options(options, NULL);
    json_decref(options);
    return json_pack("{s:s, s:o}", "name", name, "viewing", vg_json_viewing(&viewing));
}

enum vg_status vg_get_screens(struct vg_request *request, struct vg_error *error)
{
    json_t *screens = json_array();
    for (const char *const *name = vg_screen_names; *name; name++)
        screens = vg_json_push(screens, screen_json(*name));
    return vg_reply_json(request, MHD_HTTP_OK, json_pack("{s:o}", "screens", screens), error);
}

static enum vg_status read_profiles(struct vg_request *request, struct vg_error *error)
{
    json_t *profiles = NULL;
    enum vg_status status = vg_profiles_json(request->server->settings.profile_dir, &profiles, error);
    request->state = status ? NULL : profiles;
    return status;
}

enum vg_status vg_get_profiles(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    request->free_state = vg_request_free_json;
    return vg_request_work(request, VG_QUEUE_POLL, read_profiles, vg_reply_state);
}
