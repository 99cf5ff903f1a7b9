/* Live feeds from a real RTSP server. Nothing here depends on how fast the machine is. */
#include "core/media/live/live.h"

#include "core/util/arithmetic.h"
#include "tests/support/camera.h"
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"
#include "tests/support/sphere.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct scene SCENE = { 320, 180, 1, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.25, 0.4, 0.5, -3 } } };

static struct vg_error error;
static struct vg_live *live;
static struct vg_source *segment;
static json_t *description;

static void close_segment(void)
{
    if (segment)
        segment->close(segment);
    json_decref(description);
    segment = NULL;
    description = NULL;
}

static enum vg_status next_segment(void)
{
    close_segment();
    return vg_live_next_segment(live, &segment, &description, &error);
}

static void close_feed(void)
{
    close_segment();
    if (live)
        vg_live_close(live);
    live = NULL;
}

TestSuite(feed, .fini = close_feed);

static enum vg_status open_feed(struct vg_live_params params)
{
    close_feed();
    params.duration_s = params.duration_s ? params.duration_s : params.elapsed_s + 120;
    enum vg_status status = vg_live_open(&params, &live, &error);
    return status ? status : next_segment();
}

/* Reads one pair, and returns its moment. The time is NAN if the segment has ended. */
static struct vg_moment read_moment(void)
{
    struct vg_pair *pair = NULL;
    cr_assert(segment && !segment->read(segment, &pair, &error));
    if (!pair)
        return (struct vg_moment){ .time_s = NAN };

    struct vg_moment moment = pair->moment;
    pair->release(pair);
    return moment;
}

static struct vg_live_state await_signal(const char *signal, const char *detail)
{
    struct vg_live_state state;
    for (int tries = 0;; poll_delay(&tries, text_of("%s: %s", signal, detail))) {
        vg_live_get_state(live, &state);
        if (strcmp(state.signal, signal) == 0 && strstr(state.detail, detail))
            return state;
    }
}

/* The mean difference of luma between the next pair's `eye` and the scene's `true_eye`. */
static double eye_error(int eye, int true_eye)
{
    struct vg_pair *pair;
    struct vg_picture truth;
    cr_assert(!segment->read(segment, &pair, &error) && pair && !pair->damaged && !pair->unpack(pair, &error));
    scene_draw(&SCENE, 0, true_eye, &truth);

    double sum = 0;
    for (int y = 0; y < SCENE.height; y++)
        for (int x = 0; x < SCENE.width; x++)
            sum += fabs((double)vg_row(&truth.y, y)[x] - vg_row(&pair->eyes[eye].picture.y, y)[x]);

    vg_picture_free(&truth);
    pair->release(pair);
    return sum / (SCENE.width * SCENE.height);
}

Test(feed, the_layout_comes_from_the_request_a_tag_or_the_content)
{
    struct camera camera = { .clips = { camera_clip("plain", &SCENE, VG_EYES, "bframes=3"),
                                        camera_clip("tagged", &SCENE, VG_EYES, "frame-packing=3") } };
    camera_start(&camera);

    static const struct {
        const char *path, *layout_from;
        enum vg_layout layout;
        bool swap, udp;
    } cases[] = { { "plain", "request", VG_LAYOUT_SBS, .swap = true },
                  { "tagged", "tag", .udp = true },
                  { "plain", "content", .udp = false } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct vg_input input = { camera_url(&camera, NULL, cases[i].path), .layout = cases[i].layout,
                                  .swap_eyes = cases[i].swap };
        cr_assert(!open_feed((struct vg_live_params){ input, .udp = cases[i].udp }), "%s", error.detail);

        cr_expect_str_eq(text_at(description, "input.layout_from"), cases[i].layout_from);
        cr_assert(segment->format.width == 320 && segment->format.height == 180);
        cr_expect(number_at(description, "input.frame_rate") == 25);
        cr_expect(eye_error(VG_LEFT, cases[i].swap ? VG_RIGHT : VG_LEFT) < 2);
    }
}

Test(feed, two_cameras_make_a_pair_and_one_of_them_alone_is_refused_as_2d)
{
    struct camera camera = { .clips = { camera_clip("left", &SCENE, VG_LEFT, "bframes=0"),
                                        camera_clip("right", &SCENE, VG_RIGHT, "bframes=0") } };
    camera_start(&camera);

    const char *left = camera_url(&camera, NULL, "left"), *right = camera_url(&camera, NULL, "right");
    cr_assert(!open_feed((struct vg_live_params){ .input = { .left = left, .right = right } }), "%s", error.detail);
    cr_expect_str_eq(text_at(description, "input.layout"), "separate");
    cr_expect(eye_error(VG_LEFT, VG_LEFT) < 2 && eye_error(VG_RIGHT, VG_RIGHT) < 2);

    cr_expect(open_feed((struct vg_live_params){ .input.clip = left }) == VG_NOT_STEREO, "%s", error.detail);
}

Test(feed, two_cameras_that_show_vr180_are_warned_of_unless_the_projection_is_given)
{
    const char *picture = sphere_picture("180", (struct sphere_scene){ .side = 400, .span_deg = 180, .dome_m = 1.5 });
    struct camera camera = { .clips = { scratch("left.mp4"), scratch("right.mp4") } };
    for (int eye = 0; eye < VG_EYES; eye++)
        camera_encode(picture, text_of("crop=400:400:%d:0,format=yuv420p", 400 * eye), "bframes=0", camera.clips[eye]);
    camera_start(&camera);

    struct vg_input input = { .left = camera_url(&camera, NULL, "left"), .right = camera_url(&camera, NULL, "right") };
    cr_assert(!open_feed((struct vg_live_params){ .input = input }), "%s", error.detail);
    cr_expect_str_eq(text_at(description, "warnings.0.code"), "projection-disagrees");

    input.projection = VG_PROJECTION_FLAT;
    cr_assert(!open_feed((struct vg_live_params){ .input = input }), "%s", error.detail);
    cr_expect(json_array_size(json_object_get(description, "warnings")) == 0);
}

Test(feed, a_slow_reader_gets_fresh_frames_and_the_rest_are_counted)
{
    struct camera camera = { .clips = { camera_clip("rig", &SCENE, VG_EYES, "bframes=0") } };
    camera_start(&camera);
    struct vg_input input = { camera_url(&camera, NULL, "rig"), .layout = VG_LAYOUT_SBS };
    cr_assert(!open_feed((struct vg_live_params){ input, .elapsed_s = 100 }));

    struct vg_moment moment = read_moment();
    cr_expect(moment.source_frame == 0 && moment.time_s >= 100);
    for (int reads = 1; moment.source_frame < 30; reads++) {
        usleep(600000);
        struct timespec asked;
        clock_gettime(CLOCK_REALTIME, &asked);
        moment = read_moment();

        cr_assert(moment.received_s > asked.tv_sec + asked.tv_nsec / 1e9 - 0.301);
        cr_assert(await_signal("live", "").frames_dropped >= moment.source_frame - reads);
    }
}

Test(feed, damage_marks_the_frames_up_to_the_next_key_frame)
{
    /* Grain makes the frames large enough for scattered wrong bytes to fall in their pictures. */
    const char *one_second = scratch("one-second.mp4");
    struct camera camera = { .clips = { scratch("damaged.mp4") } };
    ffmpeg("-stream_loop", "24", "-i", scene_write_y4m(&SCENE, VG_EYES, 1, scratch("still.y4m")), "-vf",
           "noise=alls=20:allf=t", "-c:v", "libx264", "-preset", "ultrafast", "-bsf:v", "noise=amount=100*eq(n\\,10)",
           one_second);
    ffmpeg("-stream_loop", "29", "-i", one_second, "-c", "copy", camera.clips[0]);
    camera_start(&camera);
    cr_assert(!open_feed(
        (struct vg_live_params){ .input = { camera_url(&camera, NULL, "damaged"), .layout = VG_LAYOUT_SBS } }));

    int damaged = 0;
    for (bool recovered = false; !recovered;) {
        struct vg_pair *pair = NULL;
        cr_assert(segment && !segment->read(segment, &pair, &error) && pair, "the clip ended after %d damaged frames",
                  damaged);
        recovered = damaged >= 2 && !pair->damaged;
        damaged = pair->damaged ? damaged + 1 : 0;
        pair->release(pair);
    }
}

Test(feed, a_camera_may_stall_reboot_and_return_at_another_size)
{
    struct camera camera = { .clips = { camera_clip("rig", &SCENE, VG_EYES, "bframes=0") } };
    camera_start(&camera);
    cr_assert(
        !open_feed((struct vg_live_params){ .input = { camera_url(&camera, NULL, "rig"), .layout = VG_LAYOUT_SBS } }));
    struct vg_moment before = read_moment();

    kill(camera.pid, SIGSTOP);
    await_signal("stalled", "stopped");
    await_signal("lost", "no video for 5 seconds");
    cr_expect(isnan(read_moment().time_s));
    close_segment();
    camera_kill(&camera);

    camera.clips[0] = scratch("rig-once.mp4");
    camera_start(&camera);
    await_signal("lost", "404");
    camera_kill(&camera);

    camera.clips[0] = camera_clip("rig", &(struct scene){ .width = 160, .height = 96 }, VG_EYES, "bframes=0");
    camera_start(&camera);
    cr_assert(!next_segment() && segment->format.width == 160 && number_at(description, "input.eye_height") == 96);
    struct vg_moment after = read_moment();
    cr_expect(after.time_s > before.time_s + 4, "time runs on through the outage");
    cr_expect(await_signal("live", "").frames_dropped >= 4 * 25);
}

Test(feed, a_wrong_password_or_path_is_final_and_no_message_holds_the_password)
{
    struct camera camera = { .clips = { camera_clip("rig", &SCENE, VG_EYES, "bframes=0") }, .login = "rig:made-up@1" };
    camera_start(&camera);
    static const char *const cases[][3] = { { "rig:made-up%402", "rig", "password" },
                                            { NULL, "rig", "password" },
                                            { "rig:made-up%401", "other", "path" } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *url = camera_url(&camera, cases[i][0], cases[i][1]);
        cr_expect(open_feed((struct vg_live_params){ .input.clip = url }) == VG_FEED_REFUSED, "%s", url);
        cr_expect(strstr(error.detail, cases[i][2]) && !strstr(error.detail, "made-up"), "%s", error.detail);
    }

    const char *url = text_of("RTSP://rig:made-up%%401@localhost:%d/rig", camera.port);
    cr_expect(!open_feed((struct vg_live_params){ .input = { url, .layout = VG_LAYOUT_SBS } }) && segment, "%s",
              error.detail);
}

/* A socket on loopback that refuses connections until it listens. */
static int bound_socket(int *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(descriptor >= 0 && !bind(descriptor, (struct sockaddr *)&address, size) &&
              !getsockname(descriptor, (struct sockaddr *)&address, &size));

    *port = ntohs(address.sin_port);
    return descriptor;
}

static bool has_pending_connection(int listener)
{
    return poll(&(struct pollfd){ .fd = listener, .events = POLLIN }, 1, 0) > 0;
}

Test(feed, a_redirect_is_refused_without_connecting_to_where_it_leads)
{
    int port, other_port, listener = bound_socket(&port), target = bound_socket(&other_port);
    cr_assert(!listen(listener, 1) && !listen(target, 1));

    for (int udp = 0; udp < 2; udp++) {
        struct vg_live_params params = { .input.clip = text_of("rtsp://127.0.0.1:%d/rig", port),
                                         .udp = udp,
                                         .duration_s = 60 };
        cr_assert(!vg_live_open(&params, &live, &error));

        int client = accept(listener, NULL, NULL);
        read_until(client, "\r\n\r\n");
        dprintf(client, "RTSP/1.0 302 Moved\r\nCSeq: 1\r\nLocation: rtsp://127.0.0.1:%d/rig\r\n\r\n", other_port);

        cr_expect(next_segment() == VG_ADDRESS_REFUSED && strstr(error.detail, "redirect"), "%s", error.detail);
        cr_expect(!has_pending_connection(target));
        close_feed();
        close(client);
    }
}

Test(feed, vr180_is_refused_by_name)
{
    int port, listener = bound_socket(&port);
    struct vg_input input = { .clip = text_of("rtsp://127.0.0.1:%d/", port), .projection = VG_PROJECTION_EQUIRECT180 };

    cr_expect(open_feed((struct vg_live_params){ .input = input }) == VG_UNSUPPORTED);
    cr_expect(strstr(error.detail, "projection=equirect180"));
    close(listener);
}

Test(feed, rtsps_and_hosts_that_are_not_allowed_are_refused_before_any_connection)
{
    int port, listener = bound_socket(&port);
    cr_assert(!listen(listener, 1));
    cr_expect(open_feed((struct vg_live_params){ .input.clip = text_of("rtsps://127.0.0.1:%d/", port) }) ==
              VG_UNSUPPORTED);
    cr_expect(strstr(error.detail, "rtsps"));

    static const char *const hosts[] = { "127.0.0.1", "localhost" }, *const allowed[] = { "127.0.0.2/32", NULL };
    for (size_t i = 0; i < VG_COUNT(hosts); i++)
        cr_expect(open_feed((struct vg_live_params){ .input.clip = text_of("rtsp://%s:%d/", hosts[i], port),
                                                     .allowed_hosts = allowed }) == VG_ADDRESS_REFUSED);
    cr_expect(!has_pending_connection(listener));
}

Test(feed, a_camera_that_is_off_is_awaited_until_the_time_is_up)
{
    int port;
    bound_socket(&port);
    cr_assert(
        !open_feed((struct vg_live_params){ .input.clip = text_of("rtsp://127.0.0.1:%d/", port), .duration_s = 0.3 }));

    cr_expect(!segment);
    await_signal("connecting", "refused");
}
