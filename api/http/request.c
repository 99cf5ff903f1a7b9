#include "api/http/request.h"

#include "api/http/access.h"
#include "api/http/reply.h"
#include "api/http/routes.h"
#include "api/options/options.h"

#include <string.h>
#include <strings.h>

/* A reply cannot be sent in the middle of a body, and a client that is still sending may not see one sent before. So
 * the rest of a refused body is read, up to this much. */
enum { MOST_DISCARDED = 1 << 30 };

const char *vg_request_header(const struct vg_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

int64_t vg_request_length(const struct vg_request *request)
{
    const char *length = vg_request_header(request, "Content-Length");
    if (vg_request_header(request, "Transfer-Encoding"))
        return -1;
    return length ? strtoll(length, NULL, 10) : 0;
}

static void forget_job(struct vg_request *request)
{
    json_decref(request->job.job);
    json_decref(request->job.options);
    request->job.job = request->job.options = NULL;
}

enum vg_status vg_request_find_job(struct vg_request *request, struct vg_error *error)
{
    struct vg_jobs *jobs = request->server->jobs;
    struct vg_job_view found;
    enum vg_status status = jobs->find(jobs, request->id, &found, error);
    if (status)
        return status;
    forget_job(request);
    request->job = found;
    return VG_OK;
}

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                      const char *value, size_t value_size)
{
    (void)kind;
    struct vg_request *request = context;
    struct vg_error *error = &request->error;
    unsigned scopes = request->view ? request->view->scopes : request->route->scopes;
    if (strlen(name) != name_size || (value && strlen(value) != value_size))
        vg_error_set(error, VG_BAD_OPTION, "%.80s has %%00 in it; leave that out", name);
    else if (json_object_get(request->query, name))
        vg_error_set(error, VG_BAD_OPTION, "%s is given twice; give it once", name);
    else if (*name || value)
        vg_options_set_text(request->query, scopes, name, value, error);
    return error->status ? MHD_NO : MHD_YES;
}

/* All that can be decided from the headers. */
static enum vg_status admit(struct vg_request *request, struct vg_error *error)
{
    const struct vg_server *server = request->server;
    if (server->stopping)
        return vg_fail(error, VG_UNAVAILABLE, "the service is stopping; try again shortly");
    if (server->connections > server->settings.max_connections)
        return vg_fail(error, VG_UNAVAILABLE,
                       "more than %d connections are open; try again shortly, or raise max_connections",
                       server->settings.max_connections);

    struct vg_error no_route;
    enum vg_status routed = vg_route_find(request, &no_route);
    enum vg_access access = routed ? VG_ACCESS_READ : request->route->access;
    if (vg_access_check(request, access, error))
        return error->status;
    if (routed)
        return vg_fail(error, routed, "%s", no_route.detail);

    request->query = json_object();
    if (!request->query)
        return vg_fail_memory(error);
    if (!request->route->any_query)
        MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, read_parameter, request);
    if (error->status)
        return error->status;
    request->next = request->route->handle;
    return request->route->begin ? request->route->begin(request, error) : VG_OK;
}

static enum MHD_Result begin(struct vg_request *request)
{
    TAILQ_INSERT_TAIL(&request->server->requests, request, in_server);
    request->began_ms = uv_now(request->server->loop);
    request->may_discard = MOST_DISCARDED;
    request->error.status = admit(request, &request->error);
    int64_t length = vg_request_length(request);
    if (!request->error.status) {
        if (request->receive && length > MOST_DISCARDED)
            request->may_discard = (uint64_t)length;
        return MHD_YES;
    }
    const char *expect = vg_request_header(request, "Expect");
    bool holds_back = expect && strcasecmp(expect, "100-continue") == 0;
    return holds_back || length > MOST_DISCARDED ? vg_reply_send(request) : MHD_YES;
}

static void release_state(struct vg_request *request)
{
    if (request->release)
        request->release(request);
    request->release = NULL;
    request->receive = NULL;
}

static enum MHD_Result receive(struct vg_request *request, const char *bytes, size_t *size)
{
    if (request->server->stopping)
        return MHD_NO;
    if (request->error.status)
        release_state(request);
    if (request->receive) {
        *size -= request->receive(request, bytes, *size);
        return MHD_YES;
    }
    if (*size > request->may_discard)
        return MHD_NO;
    request->may_discard -= *size;
    *size = 0;
    return MHD_YES;
}

static enum MHD_Result advance(struct vg_request *request)
{
    request->received = true;
    if (!request->error.status) {
        struct vg_error error;
        vg_step *step = request->next;
        request->next = NULL;
        if (step(request, &error))
            request->error = error;
        else if (request->next)
            return MHD_YES;
    }
    if (request->error.status)
        release_state(request);
    return vg_reply_send(request);
}

enum MHD_Result vg_request_serve(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *body, size_t *body_size, void **context)
{
    (void)version;
    struct vg_request *request = *context;
    if (request)
        return *body_size ? receive(request, body, body_size) : advance(request);
    *context = request = malloc(sizeof *request);
    if (!request)
        return MHD_NO;
    *request = (struct vg_request){ .server = server, .connection = connection, .method = method, .path = path };
    return begin(request);
}

void vg_request_end(void *server, struct MHD_Connection *connection, void **context,
                    enum MHD_RequestTerminationCode code)
{
    (void)server, (void)connection, (void)code;
    struct vg_request *request = *context;
    if (!request)
        return;
    *context = NULL;
    TAILQ_REMOVE(&request->server->requests, request, in_server);
    release_state(request);
    forget_job(request);
    json_decref(request->query);
    free(request);
}
