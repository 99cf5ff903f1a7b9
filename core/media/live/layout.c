/* Settles a take by the same rules as a file. Only the way to see its content differs: by watching. */
#include "core/media/clip/layout.h"
#include "core/media/clip/eyes.h"
#include "core/media/live/feed.h"

#include <math.h>

/* A feed that is still not stereo after this many glimpses that show something is refused. */
enum { MOST_GLIMPSES = 20, GLIMPSES_OF_A_TAG = 2 };
static const double BETWEEN_GLIMPSES_S = 0.25;

/* Takes consecutive sound frames that arrive after `from_s`, and returns how many: all, unless the take ends. */
static int collect(struct vg_take *take, double from_s, AVFrame **frames)
{
    struct vg_live_hub *hub = &take->live->hub;
    struct vg_camera *camera = take->live->cameras;
    int count = 0;
    pthread_mutex_lock(&hub->lock);
    while (count < VG_GLIMPSE_FRAMES && vg_take_goes_on(take)) {
        if (!camera->picture_count)
            vg_live_wait(hub);
        else if (camera->pictures[0].damaged || camera->pictures[0].arrival_s < from_s)
            vg_camera_drop(camera);
        else
            frames[count++] = vg_camera_pop(camera).frame;
    }
    pthread_mutex_unlock(&hub->lock);
    return count;
}

static enum vg_status glimpse(struct vg_take *take, double from_s, const struct vg_packing *packing,
                              struct vg_ballot *ballot, struct vg_error *error)
{
    AVFrame *frames[VG_GLIMPSE_FRAMES];
    int count = collect(take, from_s, frames);
    enum vg_status status = count == VG_GLIMPSE_FRAMES ? vg_ballot_add(ballot, packing, frames, count, error)
                                                       : vg_fail(error, VG_UNAVAILABLE, "the pictures have stopped");
    while (count)
        av_frame_free(&frames[--count]);
    return status;
}

static enum vg_status watch(void *context, const struct vg_packing *packing, struct vg_ballot *ballot,
                            struct vg_error *error)
{
    enum vg_layout tagged = packing->layout;
    *ballot = (struct vg_ballot){ 0 };
    double from_s = 0;
    for (int glimpses = 0; glimpses < (tagged ? GLIMPSES_OF_A_TAG : MOST_GLIMPSES); glimpses++) {
        double began_s = vg_live_clock_s();
        enum vg_status status = glimpse(context, from_s, packing, ballot, error);
        if (status || vg_ballot_is_clear(ballot) || (tagged && ballot->votes[tagged]))
            return status;
        /* Black, or a test pattern in both eyes, may stand for any time before the programme. */
        if (!tagged && ballot->showing == ballot->identical_halves)
            return vg_fail(
                error, VG_UNAVAILABLE,
                "the pictures are blank or have no depth, so they do not yet tell the layout; give layout to "
                "measure them anyway");
        from_s = began_s + BETWEEN_GLIMPSES_S;
    }
    bool mostly_blank = 2 * ballot->showing < MOST_GLIMPSES;
    if (!tagged && mostly_blank && !vg_ballot_winner(ballot))
        return vg_fail(error, VG_UNAVAILABLE, "the pictures do not yet tell the layout; give layout to measure them");
    return VG_OK;
}

static enum vg_status find_eyes(struct vg_take *take, const struct vg_track_survey *surveys, const char **chosen_by,
                                json_t *warnings, struct vg_error *error)
{
    const struct vg_input *input = &take->live->params.input;
    struct vg_packing *packing = &take->packing;
    *packing = surveys[0].packing;
    packing->right_first = input->swap_eyes;
    packing->flips[VG_LEFT] = input->flip_left;
    packing->flips[VG_RIGHT] = input->flip_right;
    if (input->clip)
        return vg_layout_choose_by(input, surveys, watch, take, packing, chosen_by, warnings, error);

    packing->layout = VG_LAYOUT_SEPARATE;
    *chosen_by = "feeds";
    if (abs(input->right_offset_frames) * take->interval_s > VG_LIVE_WAIT_S - take->interval_s &&
        input->right_offset_frames)
        return vg_fail(error, VG_BAD_OPTION,
                       "right_offset_frames would keep a frame waiting longer than the %.1f s that it may; reduce the "
                       "delay in the slower camera",
                       VG_LIVE_WAIT_S);
    return vg_eyes_match_shapes(surveys, packing, warnings, error);
}

static json_t *describe(const struct vg_take *take, const struct vg_track_survey *survey, const char *chosen_by)
{
    struct vg_packing both_fields = take->packing;
    both_fields.one_field = false;
    struct vg_eye_format eye = vg_packing_format(&both_fields);
    return json_pack("{ss ss sb si si sf sf sb ss si ss*}", "layout", vg_layout_name(both_fields.layout), "layout_from",
                     chosen_by, "right_eye_first", both_fields.right_first, "eye_width", eye.width, "eye_height",
                     eye.height, "pixel_aspect", eye.pixel_aspect, "frame_rate",
                     (double)take->counter.rate_num / take->counter.rate_den, "interlaced", take->packing.one_field,
                     "codec", survey->codec, "bit_depth", survey->bit_depth, "transfer", survey->transfer);
}

enum vg_status vg_take_settle(struct vg_take *take, const struct vg_track_survey *surveys, json_t **description,
                              struct vg_error *error)
{
    const char *chosen_by = NULL, *name = surveys[0].location.name;
    json_t *warnings = json_array();
    enum vg_status status = warnings ? find_eyes(take, surveys, &chosen_by, warnings, error) : vg_fail_memory(error);
    if (!status && take->packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        status = vg_fail(error, VG_UNSUPPORTED,
                         "%s is frame-alternate, and on joining a feed, or after a lost frame, there is no telling "
                         "which eye is which; send the eyes side by side or as two feeds",
                         name);
    if (!status)
        status = vg_packing_check(&take->packing, name, error);
    if (!status) {
        *description = json_pack("{so sO}", "input", describe(take, surveys, chosen_by), "warnings", warnings);
        status = *description ? VG_OK : vg_fail_memory(error);
    }
    json_decref(warnings);
    return status;
}
