#include "core/media/live/feed.h"

#include "core/util/address.h"

#include <strings.h>

static enum vg_status check_url(const char *url, const struct vg_live_params *params, struct vg_error *error)
{
    if (strncasecmp(url, "rtsps:", 6) == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "rtsps is not read, since FFmpeg would accept any certificate; use rtsp://, through a tunnel "
                       "that verifies the camera if the network is not trusted");

    return vg_url_check(url, (const char *const[]){ "rtsp", NULL }, params->allowed_hosts, error);
}

static enum vg_status add_camera(struct vg_feed *feed, const char *url, const char *name, struct vg_error *error)
{
    struct vg_receiver *camera = &feed->cameras[feed->camera_count];
    *camera = (struct vg_receiver){ .params = &feed->params, .url = url, .queue = { &feed->sync, name } };
    if (pthread_create(&camera->thread, NULL, vg_receiver_run, camera) != 0)
        return vg_fail(error, VG_NO_MEMORY, "cannot start a thread");

    feed->camera_count++;
    return VG_OK;
}

enum vg_status vg_feed_open(struct vg_feed *feed, const struct vg_live_params *params, struct vg_error *error)
{
    *feed = (struct vg_feed){
        .params = *params,
        .sync = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
        .origin_s = vg_monotonic_s() - params->elapsed_s,
        .wait_budget_s = VG_LIVE_MAX_WAIT_S / 3,
    };

    const struct vg_input *input = &params->input;
    if (input->first_frame || input->last_frame)
        return vg_fail(error, VG_BAD_OPTION, "first_frame and last_frame are for files; for a feed give duration_s");

    if (input->clip)
        return check_url(input->clip, params, error) ? error->status
                                                     : add_camera(feed, input->clip, "the camera", error);

    /* Both URLs are checked before either camera is contacted. */
    if (check_url(input->left, params, error) || check_url(input->right, params, error) ||
        add_camera(feed, input->left, "the left camera", error))
        return error->status;
    return add_camera(feed, input->right, "the right camera", error);
}

void vg_feed_close(struct vg_feed *feed)
{
    feed->sync.closing = true;
    for (int i = 0; i < feed->camera_count; i++)
        pthread_join(feed->cameras[i].thread, NULL);
}

bool vg_feed_has_time_left(const struct vg_feed *feed)
{
    return vg_monotonic_s() - feed->origin_s < feed->params.duration_s;
}
