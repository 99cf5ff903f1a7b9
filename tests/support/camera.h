/* A real RTSP server on loopback. A failure here fails the test, and the server does not outlive it. */
#pragma once

#include "tests/support/scene.h"

#include <sys/types.h>

struct camera {
    const char *clips[2]; /* each is served at its name: "rig.mp4" at /rig */
    const char *login;    /* "user:password", or NULL */

    /* Set by camera_start. A camera that is restarted keeps its port. */
    pid_t pid;
    int port;
};

void camera_start(struct camera *camera);
void camera_kill(struct camera *camera);

/* The URL of the stream `name`. `login` is inserted without escaping, unless it is NULL. */
const char *camera_url(const struct camera *camera, const char *login, const char *name);

/* Writes two minutes of a picture at 25 frames a second, after FFmpeg's `filters`. `x264` is a list of that encoder's
 * parameters. */
void camera_encode(const char *picture, const char *filters, const char *x264, const char *path);

/* The same of a still scene: one eye, or both side by side for VG_EYES. Returns the path. */
const char *camera_clip(const char *name, const struct scene *scene, int eye, const char *x264);
