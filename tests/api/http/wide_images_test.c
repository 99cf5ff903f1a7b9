/* What wide images cost the daemon, and other requests. */
#include "tests/support/daemon.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDE_IMAGES = 24 };

static long resident_mb(const struct daemon *daemon)
{
    const char *line = run("grep", "RssAnon:", text_of("/proc/%d/status", daemon->pid)).out;
    return strtol(line + strlen("RssAnon:"), NULL, 10) / 1024;
}

Test(wide_images, an_ordinary_image_overtakes_them_and_their_memory_is_given_back)
{
    struct daemon daemon = { 0 };
    daemon_start(&daemon);
    const char *clip = scene_write_clip(&(struct scene){ .width = 160, .height = 90, .seed = 1 }, 2, scratch("a.mp4"));
    const char *id = daemon_submit(&daemon, .form = { text_of("clip=@%s", clip), "layout=sbs" });
    daemon_finish(&daemon, id);

    const char *path = text_of("/v1/jobs/%s/frames/0/anaglyph.jpg", id);
    struct pollfd wide[WIDE_IMAGES];
    for (int i = 0; i < WIDE_IMAGES; i++)
        wide[i] = (struct pollfd){ daemon_begin(&daemon, "HEAD", text_of("%s?width=4096", path), ""), POLLIN, 0 };

    cr_expect(daemon_call(&daemon, text_of("%s?width=160", path)).status == 200);
    cr_expect(poll(wide, WIDE_IMAGES, 0) < WIDE_IMAGES / 2);

    for (int i = 0; i < WIDE_IMAGES; i++) {
        cr_expect(strstr(read_until(wide[i].fd, "\r\n\r\n"), "200 OK"));
        close(wide[i].fd);
    }

#ifndef __SANITIZE_ADDRESS__ /* which holds freed memory back */
    cr_expect(resident_mb(&daemon) < 100, "%ld MB", resident_mb(&daemon));
#else
    (void)resident_mb;
#endif
    daemon_stop(&daemon);
}
