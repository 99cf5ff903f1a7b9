#include "core/media/live/layout.h"

#include "core/media/clip/description.h"
#include "core/media/clip/eyes.h"
#include "core/media/clip/layout.h"

enum {
    MAX_SAMPLES = 20,       /* a feed that is still not stereo after this many is refused */
    MAX_TAGGED_SAMPLES = 2, /* the content can only add a warning to a tag, so it should not delay the start */
};
static const double SAMPLE_INTERVAL_S = 0.25;

/* Waits for a sample of intact frames that arrived after `from_s`, and adds its vote. */
static enum vg_status add_sample(struct vg_live_segment *segment, double from_s, const struct vg_packing *packing,
                                 struct vg_layout_votes *votes, struct vg_error *error)
{
    struct vg_frame_queue *queue = &segment->feed->cameras[0].queue;
    AVFrame *frames[VG_LAYOUT_SAMPLE_FRAMES];
    int count = 0;

    pthread_mutex_lock(&queue->sync->lock);
    while (count < VG_LAYOUT_SAMPLE_FRAMES && vg_live_segment_continues(segment)) {
        if (!queue->count)
            vg_live_sync_wait(queue->sync);
        else if (queue->frames[0].damaged || queue->frames[0].arrival_s < from_s)
            vg_frame_queue_drop(queue);
        else
            frames[count++] = vg_frame_queue_pop(queue).frame;
    }
    pthread_mutex_unlock(&queue->sync->lock);

    enum vg_status status = count == VG_LAYOUT_SAMPLE_FRAMES
                                ? vg_layout_votes_add(votes, packing, frames, count, error)
                                : vg_fail(error, VG_UNAVAILABLE, "the pictures have stopped");

    for (int i = 0; i < count; i++)
        av_frame_free(&frames[i]);
    return status;
}

/* The function of a vg_layout_sampler whose context is a segment. */
static enum vg_status sample_feed(void *context, const struct vg_packing *packing, struct vg_layout_votes *votes,
                                  struct vg_error *error)
{
    enum vg_layout tagged = packing->layout;
    double from_s = 0;

    for (int i = 0; i < (tagged ? MAX_TAGGED_SAMPLES : MAX_SAMPLES); i++) {
        double start_s = vg_monotonic_s();
        enum vg_status status = add_sample(context, from_s, packing, votes, error);
        if (status || vg_layout_votes_suffice(votes, tagged))
            return status;

        /* Black, or a test pattern in both eyes, may last for any time before the programme starts. */
        if (!tagged && votes->non_blank == votes->identical_halves)
            return vg_fail(error, VG_UNAVAILABLE,
                           "the pictures are blank or have no depth, so they do not yet tell the layout; give layout "
                           "to measure them anyway");
        from_s = start_s + SAMPLE_INTERVAL_S;
    }

    bool mostly_blank = 2 * votes->non_blank < MAX_SAMPLES;
    if (!tagged && mostly_blank && !vg_layout_votes_winner(votes))
        return vg_fail(error, VG_UNAVAILABLE, "the pictures do not yet tell the layout; give layout to measure them");
    return VG_OK;
}

static enum vg_status find_eyes(struct vg_live_segment *segment, const char **layout_from, json_t *warnings,
                                struct vg_error *error)
{
    const struct vg_input *input = &segment->feed->params.input;
    segment->packing = vg_requested_packing(input, &segment->tracks[0]);
    if (input->clip)
        return vg_layout_choose(input, &segment->tracks[0], (struct vg_layout_sampler){ sample_feed, segment },
                                &segment->packing, layout_from, warnings, error);

    if (input->right_offset_frames &&
        abs(input->right_offset_frames) * segment->interval_s > VG_LIVE_MAX_WAIT_S - segment->interval_s)
        return vg_fail(error, VG_BAD_OPTION,
                       "right_offset_frames would keep a frame waiting longer than the %.1f s that it may; reduce the "
                       "delay in the slower camera",
                       VG_LIVE_MAX_WAIT_S);

    segment->packing.layout = VG_LAYOUT_SEPARATE;
    *layout_from = "feeds";
    return vg_eyes_match_shapes(segment->tracks, &segment->packing, warnings, error);
}

static enum vg_status choose_and_describe(struct vg_live_segment *segment, json_t *warnings, json_t **description,
                                          struct vg_error *error)
{
    const struct vg_track_info *track = &segment->tracks[0];
    const char *layout_from = NULL;
    if (find_eyes(segment, &layout_from, warnings, error))
        return error->status;

    if (segment->packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is frame-alternate, and on joining a feed, or after a lost frame, there is no telling "
                       "which eye is which; send the eyes side by side or as two feeds",
                       track->location.name);
    if (vg_packing_check(&segment->packing, track->location.name, error))
        return error->status;

    AVRational rate = { segment->timecode.rate_num, segment->timecode.rate_den };
    *description = json_pack("{s:o, s:O}", "input", vg_input_description(track, &segment->packing, layout_from, rate),
                             "warnings", warnings);
    return *description ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_live_choose_packing(struct vg_live_segment *segment, json_t **description, struct vg_error *error)
{
    json_t *warnings = json_array();
    enum vg_status status =
        warnings ? choose_and_describe(segment, warnings, description, error) : vg_fail_memory(error);

    json_decref(warnings);
    return status;
}
