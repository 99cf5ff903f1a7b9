/* What the daemon configures the HTTP server with. */
#pragma once

#include <stdbool.h>

/* The owner of a token. */
struct vg_identity {
    char name[65];
    bool read_only;
};

/* The server borrows the two folders until it is closed, and the TLS paths only during a call. */
struct vg_server_settings {
    const char *state_dir;                 /* large replies pass through temporary files here */
    const char *profile_dir;               /* or NULL */
    const char *tls_certificate, *tls_key; /* both NULL for plain HTTP */
    int max_upload_mb, max_json_kb, max_connections, idle_timeout_s;

    /* Finds the owner of the token that has this digest, if there is one. */
    bool (*identify)(const char *state_dir, const char *digest, struct vg_identity *identity);
    void (*log)(int priority, const char *job_id, const char *format, ...) __attribute__((format(printf, 3, 4)));
};
