#include "core/media/clip/clip.h"

#include "core/media/clip/timeline.h"
#include "core/media/decode/track.h"
#include "core/media/io/sequence.h"
#include "core/media/io/warnings.h"
#include "core/media/stereo/reduction.h"
#include "core/media/stereo/remapped_source.h"
#include "core/media/stereo/unpack.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

/* For all tracks together. Each decoding thread holds frames of its own, and more threads than this gain little. */
enum { MAX_THREADS = 4 };

struct clip {
    struct vg_source source;
    struct vg_plan plan;
    struct vg_timeline timeline;
    struct vg_track *tracks[2];
    int next, end; /* the pairs that remain to be read */
    bool started;

    const struct vg_input *input;
    json_t *identities;             /* NULL in a plan of release 1.0 */
    struct vg_number_span spans[2]; /* of each source: the frames that must not change */
};

static enum vg_status check_unchanged(const struct clip *self, struct vg_error *error)
{
    for (int i = 0; self->identities && i < vg_input_source_count(self->input); i++)
        if (vg_identity_check(self->input, i, self->spans[i], json_array_get(self->identities, (size_t)i), error))
            return error->status;
    return VG_OK;
}

/* Lets the decoders save work if only small pictures are wanted. Both eyes are halved alike, or not at all. */
static enum vg_status reduce_tracks(struct clip *self, struct vg_error *error)
{
    struct vg_track *first = self->tracks[0], *last = self->tracks[self->plan.track_count - 1];
    int spare = vg_packing_spare_halvings(&self->plan.packing, self->source.wanted);
    int *halvings = &self->plan.packing.halvings, other;

    if (vg_track_reduce(first, spare, halvings, error) || vg_track_reduce(last, spare, &other, error))
        return error->status;
    if (other != *halvings && (vg_track_reduce(first, 0, halvings, error) || vg_track_reduce(last, 0, &other, error)))
        return error->status;
    return VG_OK;
}

/* Reads the next pair's frames, which the caller frees even on failure. `second` stays zeroed if one frame holds both
 * eyes. */
static enum vg_status read_frames(struct clip *self, struct vg_track_frame *first, struct vg_track_frame *second,
                                  struct vg_error *error)
{
    const int32_t *numbers = self->timeline.frames[self->next];

    enum vg_status status = vg_track_read(self->tracks[0], numbers[0], first, error);
    if (status || (self->plan.track_count == 1 && numbers[1] == numbers[0]))
        return status;
    return vg_track_read(self->tracks[self->plan.track_count - 1], numbers[1], second, error);
}

static bool is_other_size(const struct vg_plan *plan, int track, const AVFrame *frame)
{
    int width = AV_CEIL_RSHIFT(plan->tracks[track].width, plan->packing.halvings);
    int height = AV_CEIL_RSHIFT(plan->tracks[track].height, plan->packing.halvings);

    return frame && width && (frame->width != width || frame->height != height);
}

static enum vg_status read_pair(struct vg_source *source, struct vg_pair **pair, struct vg_error *error)
{
    struct clip *self = (struct clip *)source;
    *pair = NULL;
    if (self->next == self->end)
        return VG_OK;

    if (!self->started && reduce_tracks(self, error))
        return error->status;
    self->started = true;

    struct vg_track_frame first, second = { 0 };
    enum vg_status status = read_frames(self, &first, &second, error);

    /* The last pair is withheld from a changed source, so that no job can hold all its frames of two renders. A change
     * is also the better explanation of a failure. */
    if ((status || self->next + 1 == self->end) && check_unchanged(self, error))
        status = error->status;

    /* MV-HEVC delivers the other eye as a second view of the first frame. */
    const AVFrame *other = second.views[0] ? second.views[0] : first.views[1];
    bool damaged = first.damaged || second.damaged;
    if (!status && !damaged && !other && vg_layout_has_frame_per_eye(self->plan.packing.layout))
        status = vg_fail_plan(error);
    if (!status)
        status = vg_pair_from_frames(&self->plan.packing, damaged ? NULL : first.views[0], other, pair, error);
    if (*pair) {
        (*pair)->moment = vg_timeline_moment(&self->timeline, self->next++);
        (*pair)->wanted = source->wanted;
        (*pair)->resized = !damaged && (is_other_size(&self->plan, 0, first.views[0]) ||
                                        is_other_size(&self->plan, self->plan.track_count - 1, other));
    }

    vg_track_frame_free(&first);
    vg_track_frame_free(&second);
    return status;
}

static void close_clip(struct vg_source *source)
{
    struct clip *self = (struct clip *)source;

    vg_track_close(self->tracks[0]);
    vg_track_close(self->tracks[1]);
    vg_timeline_free(&self->timeline);
    vg_plan_free(&self->plan);
    json_decref(self->identities);
    free(self);
}

static enum vg_status select_range(struct clip *self, int64_t first, int64_t count, struct vg_error *error)
{
    if (first < 0 || count < 0 || count > self->timeline.length - first)
        return vg_fail(error, VG_BAD_OPTION, "%" PRId64 " frames from frame %" PRId64 " are not all in a clip of %d",
                       count, first, self->timeline.length);

    self->next = (int)first;
    self->end = (int)(first + count);
    return VG_OK;
}

static enum vg_status check_source(struct clip *self, const json_t *plan, struct vg_error *error)
{
    if (self->next == self->end)
        return VG_OK;

    double planned_end =
        json_number_value(json_object_get(plan, "first")) + json_number_value(json_object_get(plan, "count"));
    for (int i = 0; i < vg_input_source_count(self->input); i++)
        self->spans[i] = self->end >= planned_end
                             ? VG_ALL_NUMBERS
                             : vg_timeline_numbers(&self->timeline, self->input, i, self->next, self->end - self->next);

    self->identities = json_incref(json_object_get(plan, "identity"));
    return check_unchanged(self, error);
}

static enum vg_status open_tracks(struct clip *self, const struct vg_input *input, int threads, struct vg_error *error)
{
    int track_threads = vg_min(threads, MAX_THREADS / self->plan.track_count);

    for (int i = 0; i < self->plan.track_count; i++) {
        struct vg_location location = vg_track_location(input, i);
        if (vg_track_open(&location, &self->plan.tracks[i], track_threads, &self->tracks[i], error))
            return error->status;
        vg_track_set_heartbeat(self->tracks[i], input->heartbeat);
    }
    return VG_OK;
}

enum vg_status vg_clip_open(const struct vg_input *input, const json_t *plan, int64_t first, int64_t count,
                            int decoder_threads, struct vg_source **source, struct vg_error *error)
{
    struct clip *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    self->input = input;
    if (vg_plan_from_json(&self->plan, json_object_get(plan, "reading"), error) ||
        vg_timeline_make(&self->timeline, &self->plan, error) || select_range(self, first, count, error) ||
        check_source(self, plan, error) || open_tracks(self, input, decoder_threads, error)) {
        close_clip(&self->source);
        return error->status;
    }

    self->source =
        (struct vg_source){ .format = vg_packing_format(&self->plan.packing), .read = read_pair, .close = close_clip };
    *source = &self->source;
    return vg_packing_is_vr180(&self->plan.packing) ? vg_remapped_source_open(&self->source, source, error) : VG_OK;
}

static enum vg_status report_track_growth(const struct vg_input *input, int source, const struct vg_track_plan *track,
                                          json_t *warnings, struct vg_error *error)
{
    struct vg_location location = vg_track_location(input, source);
    struct vg_sequence_extent now;
    if (vg_sequence_list(&location, &now, error))
        return error->status;

    int first = track->first_number, last = first + track->index.frame_count - 1;
    bool grew =
        (now.first < first && !vg_is_given(input->first_frame)) || (now.last > last && !vg_is_given(input->last_frame));
    if (!grew)
        return VG_OK;

    const char *eye_sequence = source ? "the right eye's sequence" : "the left eye's sequence";
    return vg_warn(warnings, error, "sequence-grew",
                   "%s grew during the job, and its new frames are not measured: it ran from %d to %d, and runs "
                   "from %d to %d; submit it again when it is finished",
                   input->clip ? "the sequence" : eye_sequence, first, last, now.first, now.last);
}

enum vg_status vg_clip_report_growth(const struct vg_input *input, const json_t *plan, struct vg_error *error)
{
    struct vg_plan reading;
    enum vg_status status = vg_plan_from_json(&reading, json_object_get(plan, "reading"), error);

    for (int i = 0; !status && i < vg_input_source_count(input); i++)
        if (reading.tracks[i].kind == VG_TRACK_SEQUENCE)
            status = report_track_growth(input, i, &reading.tracks[i], json_object_get(plan, "warnings"), error);

    vg_plan_free(&reading);
    return status;
}
