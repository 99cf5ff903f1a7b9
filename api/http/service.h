/* The server's insides, which the files of this folder share. */
#pragma once

#include "api/http/server.h"

#include <microhttpd.h>
#include <sys/queue.h>

/* Work that leaves the loop runs in a lane. Each has threads of its own, so it waits only behind its like. */
enum vg_request_lane {
    VG_LANE_UPLOAD,
    VG_LANE_POLL,   /* reads a bounded run of records */
    VG_LANE_FRAME,  /* draws one frame */
    VG_LANE_SCAN,   /* reads all of a job's records */
    VG_LANE_REPORT, /* may also draw, and write a large document */
    VG_LANES
};

TAILQ_HEAD(vg_requests, vg_request);

struct vg_server {
    uv_loop_t *loop;
    struct vg_jobs *jobs;
    struct vg_server_settings settings;
    char state_dir[PATH_MAX], profile_dir[PATH_MAX];

    struct MHD_Daemon *daemon;
    struct vg_tls *tls; /* or NULL */
    uv_poll_t ready;
    uv_idle_t again;
    uv_timer_t tick;

    struct vg_requests requests;
    struct vg_lane_queue {
        struct vg_requests waiting;
        int running;
    } lanes[VG_LANES];
    int connections, suspended;
    uint64_t replies[6]; /* by the first digit of their status */

    /* The last page of jobs, since dashboards all poll the same one. */
    struct vg_listing {
        uint64_t revision;
        json_t *query;
        char *text;
    } listing;

    bool stopping;
    void (*stopped)(void *context);
    void *stopped_context;
};

/* Has the library run at the loop's next turn. */
void vg_server_kick(struct vg_server *server);
