#include "core/media/live/layout.h"

#include "core/media/clip/description.h"
#include "core/media/clip/eyes.h"
#include "core/media/clip/layout.h"
#include "core/media/clip/projection.h"

enum {
    MAX_SAMPLES = 20,       /* a feed that is still not stereo after this many is refused */
    MAX_TAGGED_SAMPLES = 2, /* the content can only add a warning to a tag, so it should not delay the start */
};
static const double SAMPLE_INTERVAL_S = 0.25;

/* With the lock held: drops frames until each queue's oldest is fit for a sample. Returns false if a queue runs empty.
 * One camera's frames stay however long they have waited, since a sample's must be consecutive. */
static bool find_intact_frames(struct vg_live_segment *segment, double from_s)
{
    struct vg_feed *feed = segment->feed;
    struct vg_frame_queue *first = &feed->cameras[0].queue, *last = &feed->cameras[feed->camera_count - 1].queue;

    while (first == last ? first->count > 0 : vg_live_segment_align(segment)) {
        if (!first->frames[0].damaged && !last->frames[0].damaged && first->frames[0].arrival_s >= from_s)
            return true;
        vg_frame_queue_drop(first);
    }
    return false;
}

/* The function of a vg_layout_sample whose context is an array of all its frames, or fewer and a NULL. */
static enum vg_status give_frame(void *context, int index, const AVFrame **frame, struct vg_error *error)
{
    (void)error;
    *frame = ((AVFrame **)context)[index];
    return VG_OK;
}

/* Waits for a sample of intact frames that arrived after `from_s`, and adds its vote. The frames are taken all at once,
 * since the queue would move on while the first is examined. */
static enum vg_status add_sample(struct vg_live_segment *segment, double from_s, const struct vg_packing *packing,
                                 struct vg_layout_votes *votes, struct vg_error *error)
{
    struct vg_feed *feed = segment->feed;
    AVFrame *frames[VG_LAYOUT_SAMPLE_FRAMES] = { 0 };
    int count = 0, needed = votes->layout_known ? feed->camera_count : VG_LAYOUT_SAMPLE_FRAMES;

    pthread_mutex_lock(&feed->sync.lock);
    while (count < needed && vg_live_segment_continues(segment)) {
        if (!find_intact_frames(segment, from_s))
            vg_live_sync_wait(&feed->sync);
        else
            for (int i = 0; i < feed->camera_count; i++)
                frames[count++] = vg_frame_queue_pop(&feed->cameras[i].queue).frame;
    }
    pthread_mutex_unlock(&feed->sync.lock);

    struct vg_layout_sample sample = { .read = give_frame, .context = (void *)frames };
    enum vg_status status = count == needed ? vg_layout_votes_add(votes, packing, sample, error)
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
    struct vg_layout_sampler sampler = { sample_feed, segment };
    segment->packing = vg_requested_packing(input, &segment->tracks[0]);
    segment->packing.projection = input->projection;
    if (input->clip)
        return vg_layout_choose(input, &segment->tracks[0], sampler, &segment->packing, layout_from, warnings, error);

    if (input->right_offset_frames &&
        abs(input->right_offset_frames) * segment->interval_s > VG_LIVE_MAX_WAIT_S - segment->interval_s)
        return vg_fail(error, VG_BAD_OPTION,
                       "right_offset_frames would keep a frame waiting longer than the %.1f s that it may; reduce the "
                       "delay in the slower camera",
                       VG_LIVE_MAX_WAIT_S);

    segment->packing.layout = VG_LAYOUT_SEPARATE;
    *layout_from = "feeds";
    if (vg_eyes_match_shapes(segment->tracks, &segment->packing, warnings, error))
        return error->status;
    return vg_projection_check(&segment->packing, sampler, (struct vg_layout_votes){ 0 },
                               segment->tracks[0].location.name, warnings, error);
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
