/* The ways in which a request waits without holding up the loop. */
#include "api/http/request.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

/* These add up to VG_SERVER_THREADS. */
static const int lane_threads[VG_LANES] = {
    [VG_LANE_UPLOAD] = 4, [VG_LANE_POLL] = 2, [VG_LANE_FRAME] = 3, [VG_LANE_SCAN] = 2, [VG_LANE_REPORT] = 2,
};

enum vg_status vg_request_suspend(struct vg_request *request, vg_step *next)
{
    request->next = next;
    request->activity = VG_SUSPENDED;
    request->server->suspended++;
    MHD_suspend_connection(request->connection);
    return VG_OK;
}

void vg_request_resume(struct vg_request *request)
{
    request->activity = VG_ACTIVE;
    request->server->suspended--;
    MHD_resume_connection(request->connection);
    vg_server_kick(request->server);
}

void vg_request_job_done(void *context, const char *id, const struct vg_error *error)
{
    struct vg_request *request = context;
    if (error)
        request->error = *error;
    else if (id && id != request->id)
        snprintf(request->id, sizeof request->id, "%s", id);
    vg_request_resume(request);
}

static int socket_of(const struct vg_request *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static bool has_hung_up(const struct vg_request *request)
{
    return poll(&(struct pollfd){ .fd = socket_of(request), .events = POLLRDHUP }, 1, 0) > 0;
}

bool vg_request_in_vain(const struct vg_request *request)
{
    return request->server->stopping || has_hung_up(request);
}

static void fill_lane(struct vg_server *server, enum vg_request_lane lane);

static void do_work(uv_work_t *worker)
{
    struct vg_request *request = worker->data;
    request->error.status = request->work(request, &request->error);
}

static void after_work(uv_work_t *worker, int status)
{
    (void)status;
    struct vg_request *request = worker->data;
    request->server->lanes[request->lane].running--;
    vg_request_resume(request);
    fill_lane(request->server, request->lane);
}

static void fill_lane(struct vg_server *server, enum vg_request_lane lane)
{
    struct vg_lane_queue *queue = &server->lanes[lane];
    while (queue->running < lane_threads[lane] && !TAILQ_EMPTY(&queue->waiting)) {
        struct vg_request *request = TAILQ_FIRST(&queue->waiting);
        TAILQ_REMOVE(&queue->waiting, request, in_lane);
        queue->running++;
        request->worker.data = request;
        uv_queue_work(server->loop, &request->worker, do_work, after_work);
    }
}

enum vg_status vg_request_work(struct vg_request *request, enum vg_request_lane lane, vg_step *work, vg_step *next)
{
    request->work = work;
    request->lane = lane;
    vg_request_suspend(request, next);
    TAILQ_INSERT_TAIL(&request->server->lanes[lane].waiting, request, in_lane);
    fill_lane(request->server, lane);
    return VG_OK;
}

enum vg_status vg_request_sleep(struct vg_request *request, uint64_t wake_ms, vg_step *next)
{
    vg_request_suspend(request, next);
    request->activity = VG_SLEEPING;
    request->wake_ms = wake_ms;
    return VG_OK;
}

/* Scrubbing a timeline asks for many frames and then wants only the last. An upload is kept, as it may be whole. */
static void drop_work_in_vain(struct vg_server *server, enum vg_request_lane lane)
{
    struct vg_requests *waiting = &server->lanes[lane].waiting;
    for (struct vg_request *request = TAILQ_FIRST(waiting), *later; request; request = later) {
        later = TAILQ_NEXT(request, in_lane);
        if (lane == VG_LANE_UPLOAD ? !server->stopping : !vg_request_in_vain(request))
            continue;
        TAILQ_REMOVE(waiting, request, in_lane);
        vg_error_set(&request->error, VG_UNAVAILABLE, "the request was dropped before its turn; try again shortly");
        vg_request_resume(request);
    }
}

void vg_requests_sweep(struct vg_server *server)
{
    for (int lane = 0; lane < VG_LANES; lane++)
        drop_work_in_vain(server, lane);
    struct vg_request *request;
    TAILQ_FOREACH(request, &server->requests, in_server) {
        if (request->activity == VG_SLEEPING) {
            if (uv_now(server->loop) >= request->wake_ms || vg_request_in_vain(request))
                vg_request_resume(request);
        } else if (request->activity == VG_ACTIVE && !request->received && has_hung_up(request)) {
            /* The library misses a hang-up that comes together with the last bytes. This raises a new event. */
            shutdown(socket_of(request), SHUT_RD);
        }
    }
}

void vg_requests_notify(void *context, const struct vg_job_event *event)
{
    struct vg_server *server = context;
    unsigned news = 1U << event->type;
    struct vg_request *request;
    TAILQ_FOREACH(request, &server->requests, in_server) {
        if (!(request->watched & news) || strcmp(request->id, event->id) != 0)
            continue;
        request->news |= news;
        if (request->activity == VG_SLEEPING)
            vg_request_resume(request);
    }
}
