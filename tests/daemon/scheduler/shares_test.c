/* A network share that stops answering. A FUSE mount that nobody serves stands for it: every call on it blocks. */
#include "tests/support/stand_in.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closing the descriptor makes the blocked calls fail. */
static int hang(const char *folder)
{
    int device = open("/dev/fuse", O_RDWR | O_CLOEXEC);
    const char *options = text_of("fd=%d,rootmode=40000,user_id=0,group_id=0", device);
    return device >= 0 && mount("share", folder, "fuse", 0, options) == 0 ? device : -1;
}

Test(shares, one_that_hangs_holds_up_only_the_uploads_and_the_reload_that_need_it, .timeout = 120)
{
    if (unshare(CLONE_NEWNS) || mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL))
        cr_skip_test("skipped: this machine allows no mount namespace");
    mkdir(scratch("share"), 0700);
    struct daemon daemon = { .words = { "--spool-dir", scratch("share/spool"), "--media-root",
                                        scratch("share/shows") } };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });

    int share = hang(scratch("share"));
    if (share < 0) {
        daemon_stop(&daemon);
        cr_skip_test("skipped: this machine has no FUSE");
    }

    /* More uploads than there are threads for them. */
    int uploads[8];
    for (int i = 0; i < 8; i++) {
        uploads[i] = daemon_begin(&daemon, "POST", "/v1/jobs", "Content-Type: video/mp4\r\nContent-Length: 4\r\n");
        cr_assert(write(uploads[i], "film", 4) == 4);
    }
    kill(daemon.pid, SIGHUP);

    const char *id = stand_in_submit(&daemon, ":");
    assert_complete(&daemon, id, 10);
    cr_expect(daemon_call(&daemon, "/metrics").status == 200);
    cr_expect(daemon_call(&daemon, text_of("/v1/jobs/%s", id), .method = "DELETE").status == 204);
    cr_expect(!strstr(read_text(daemon.log), "reloaded"));

    close(share);
    umount2(scratch("share"), MNT_DETACH);
    daemon_await_log(&daemon, "reloaded");
    for (int i = 0; i < 8; i++)
        close(uploads[i]);
    daemon_stop(&daemon);
}
