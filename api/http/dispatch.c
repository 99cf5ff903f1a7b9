#include "api/http/dispatch.h"

#include "api/http/request/reply.h"
#include "api/http/request/upload.h"
#include "api/http/routes.h"
#include "api/options/options.h"

#include <string.h>
#include <strings.h>

/* A reply cannot be sent in the middle of a body, and a client that is still sending may not see one sent before it.
 * So the rest of a refused body is read and discarded, up to this much. */
enum { MAX_DISCARDED_BYTES = 1 << 30 };

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                      const char *value, size_t value_size)
{
    (void)kind;
    struct vg_request *request = context;
    struct vg_error *error = &request->error;

    if (strlen(name) != name_size || (value && strlen(value) != value_size))
        vg_error_set(error, VG_BAD_OPTION, "%.80s has %%00 in it; leave that out", name);
    else if (*name || value)
        vg_options_add_text(request->query, request->scopes, name, value, error);
    return error->status ? MHD_NO : MHD_YES;
}

/* Checks everything that the headers decide. */
static enum vg_status admit(struct vg_request *request)
{
    const struct vg_server *server = request->server;
    struct vg_error *error = &request->error;
    if (server->stopping)
        return vg_fail(error, VG_UNAVAILABLE, "the service is stopping; try again shortly");
    if (server->connections > server->settings.max_connections)
        return vg_fail(error, VG_UNAVAILABLE,
                       "more than %d connections are open; try again shortly, or raise max_connections",
                       server->settings.max_connections);

    /* A client without a token is not told which paths exist: its 401 replaces the 404 or 405. */
    const struct vg_route *route = vg_route_find(request, error);
    if (vg_access_check(request, route ? route->access : VG_ACCESS_READ, error) || !route)
        return error->status;

    request->query = json_object();
    if (!request->query)
        return vg_fail_memory(error);
    if (!route->any_query)
        MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, read_parameter, request);
    if (error->status)
        return error->status;

    request->next = route->handle;
    return route->begin ? route->begin(request, error) : VG_OK;
}

static void free_state(struct vg_request *request)
{
    if (request->free_state)
        request->free_state(request);
    vg_upload_close(request);
    request->free_state = NULL;
    request->receive = NULL;
}

static enum MHD_Result send_problem(struct vg_request *request)
{
    free_state(request);
    if (vg_reply_problem(request, &(struct vg_error){ 0 }))
        return MHD_NO;
    if (request->error.status == VG_METHOD_NOT_ALLOWED)
        vg_reply_header(request, "Allow", "%s", vg_route_methods(request->path).text);
    return vg_reply_send(request);
}

static enum MHD_Result on_headers(struct vg_request *request)
{
    request->error.status = admit(request);
    int64_t length = vg_request_length(request);
    if (!request->error.status) {
        /* An admitted upload that fails later is read to its end, however long it is. */
        if (request->receive && length > MAX_DISCARDED_BYTES)
            request->discard_budget = (uint64_t)length;
        return MHD_YES;
    }

    const char *expect = vg_request_header(request, "Expect");
    bool awaits_continue = expect && strcasecmp(expect, "100-continue") == 0;
    return awaits_continue || length > MAX_DISCARDED_BYTES ? send_problem(request) : MHD_YES;
}

/* Leaves in `size` what was not consumed. */
static enum MHD_Result on_body(struct vg_request *request, const char *bytes, size_t *size)
{
    if (request->server->stopping)
        return MHD_NO;
    if (request->error.status)
        free_state(request);

    if (request->receive) {
        *size -= request->receive(request, bytes, *size);
        return MHD_YES;
    }

    if (*size > request->discard_budget)
        return MHD_NO;
    request->discard_budget -= *size;
    *size = 0;
    return MHD_YES;
}

static enum MHD_Result run_next_step(struct vg_request *request)
{
    vg_step *step = request->next;
    request->next = NULL;
    request->body_complete = true;
    if (request->error.status)
        return send_problem(request);

    /* A step that suspends may have been resumed with an error by the time that it returns, so it has its own. */
    struct vg_error error;
    if (step(request, &error)) {
        request->error = error;
        return send_problem(request);
    }
    return request->next ? MHD_YES : vg_reply_send(request);
}

enum MHD_Result vg_dispatch_request(void *server, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *body, size_t *body_size,
                                    void **context)
{
    (void)version;
    struct vg_request *request = *context;
    if (request)
        return *body_size ? on_body(request, body, body_size) : run_next_step(request);

    *context = request = malloc(sizeof *request);
    if (!request)
        return MHD_NO;
    *request = (struct vg_request){
        .server = server,
        .connection = connection,
        .method = method,
        .path = path,
        .started_ms = uv_now(((struct vg_server *)server)->loop),
        .discard_budget = MAX_DISCARDED_BYTES,
    };

    TAILQ_INSERT_TAIL(&request->server->requests, request, link);
    return on_headers(request);
}

void vg_dispatch_end(void *server, struct MHD_Connection *connection, void **context,
                     enum MHD_RequestTerminationCode code)
{
    (void)server, (void)connection, (void)code;
    struct vg_request *request = *context;
    if (!request)
        return;

    *context = NULL;
    TAILQ_REMOVE(&request->server->requests, request, link);

    free_state(request);
    vg_job_view_free(&request->job);
    json_decref(request->query);
    free(request);
}
