#include "tests/support/camera.h"

#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void camera_start(struct camera *camera)
{
    /* GStreamer's bindings are the distribution's, which another python3 on the path would lack. */
    const char *argv[] = { "/usr/bin/python3",
                           source_path("tests/support/rtsp_server.py"),
                           text_of("%d", camera->port),
                           camera->login ? camera->login : "",
                           camera->clips[0],
                           camera->clips[1],
                           NULL };

    int output[2];
    cr_assert(pipe2(output, O_CLOEXEC) == 0);
    camera->pid = fork();
    if (camera->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output[1], STDOUT_FILENO);
        execv(argv[0], (char *const *)argv);
        _exit(127);
    }
    close(output[1]);

    /* The server prints its port once it is listening. */
    char line[16] = "";
    for (size_t i = 0; i < sizeof line - 1 && read(output[0], &line[i], 1) == 1 && line[i] != '\n'; i++)
        continue;
    close(output[0]);

    camera->port = (int)strtol(line, NULL, 10);
    cr_assert(camera->port > 0, "the RTSP server did not start; scripts/packages lists what it needs");
}

void camera_kill(struct camera *camera)
{
    cr_assert(camera->pid > 0 && kill(camera->pid, SIGKILL) == 0 && waitpid(camera->pid, NULL, 0) > 0);
    camera->pid = 0;
}

const char *camera_url(const struct camera *camera, const char *login, const char *name)
{
    return text_of("rtsp://%s%s127.0.0.1:%d/%s", login ? login : "", login ? "@" : "", camera->port, name);
}

void camera_encode(const char *picture, const char *filters, const char *x264, const char *path)
{
    /* One second is encoded, and then repeated without encoding it again. */
    const char *one_second = text_of("%s-once.mp4", path);
    ffmpeg("-stream_loop", "24", "-i", picture, "-vf", filters, "-c:v", "libx264", "-preset", "ultrafast", "-crf", "18",
           "-x264-params", x264, one_second);
    ffmpeg("-stream_loop", "119", "-i", one_second, "-c", "copy", path);
}

const char *camera_clip(const char *name, const struct scene *scene, int eye, const char *x264)
{
    const char *path = scratch("%s.mp4", name);
    camera_encode(scene_write_y4m(scene, eye, 1, scratch("%s.y4m", name)), "null", x264, path);
    return path;
}
