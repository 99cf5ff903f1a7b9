/* The HTTP service: libmicrohttpd on a libuv loop. Every call is on the loop's thread. */
#pragma once

#include "api/jobs.h"

#include <uv.h>

/* The loop's thread pool must be at least this large, or slow work will hold up quick work. */
enum { VG_SERVER_THREADS = 13 };

struct vg_identity {
    char name[65];
    bool read_only;
};

/* The server copies what it keeps. */
struct vg_server_settings {
    const char *state_dir;                 /* large replies pass through nameless files here */
    const char *profile_dir;               /* or NULL */
    const char *tls_certificate, *tls_key; /* both NULL for plain HTTP */
    int max_upload_mb, max_json_kb, max_connections, idle_timeout_s;

    /* Whose token has this digest, if anyone's. */
    bool (*identify)(const char *state_dir, const char *digest, struct vg_identity *identity);
    void (*log)(int priority, const char *job_id, const char *format, ...) __attribute__((format(printf, 3, 4)));
};

struct vg_server;

/* Serves `socket`, which is listening and stays the caller's. */
enum vg_status vg_server_open(struct vg_server **opened, uv_loop_t *loop, int socket, struct vg_jobs *jobs,
                              const struct vg_server_settings *settings, struct vg_error *error);

/* Takes the new size limits, and reads the certificate again. A failure changes nothing. */
enum vg_status vg_server_reload(struct vg_server *server, const struct vg_server_settings *settings,
                                struct vg_error *error);

/* Accepts no more, answers the requests that wait, and closes its handles. After `stopped` it asks nothing of the jobs.
 */
void vg_server_stop(struct vg_server *server, void (*stopped)(void *context), void *context);

/* After the loop has run dry. */
void vg_server_close(struct vg_server *server);
