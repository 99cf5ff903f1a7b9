/* Decides once what holds for a whole clip. */
#include "core/media/clip/probe.h"
#include "core/media/clip/eyes.h"
#include "core/media/clip/layout.h"
#include "core/media/clip/layout_sampler.h"
#include "core/media/io/warnings.h"

#include <math.h>

struct probe {
    const struct vg_input *input;
    struct vg_heartbeat heartbeat;
    struct vg_track_survey tracks[2]; /* they own the indexes, which `plan` borrows */
    struct vg_plan plan;
    struct vg_timeline timeline;
    const char *layout_from;
    int first, count;
    json_t *warnings;
};

/* The rate of the other eye is the best guess for a sequence that has none. */
static void share_rate(struct vg_track_survey *tracks)
{
    for (int i = 0; i < 2; i++)
        if (tracks[i].rate_assumed)
            tracks[i].plan.index.rate = tracks[!i].plan.index.rate;
}

static enum vg_status survey_files(struct probe *self, struct vg_error *error)
{
    const struct vg_input *input = self->input;
    if (input->clip ? input->left || input->right : !input->left || !input->right)
        return vg_fail(error, VG_BAD_REQUEST, "give either clip, or both left and right");
    int count = 0;
    for (int file = 0, found; file < (input->clip ? 1 : 2); file++, count += found) {
        struct vg_survey_params params = { .location = vg_track_location(input, file),
                                           .one_track = !input->clip || input->layout != VG_LAYOUT_AUTO,
                                           .frame_rate = input->frame_rate,
                                           .heartbeat = self->heartbeat };
        enum vg_status status = vg_survey(&params, &self->tracks[file], &found, error);
        if (status)
            return status;
    }
    /* A packed track may have a second copy beside it, and its tag says that it is not one eye. */
    enum vg_layout tagged = self->tracks[0].tags.layout;
    if (input->clip && self->tracks[0].plan.kind == VG_TRACK_VIDEO && tagged && tagged != VG_LAYOUT_FRAME_ALTERNATE)
        count = 1;
    if (count == 2)
        share_rate(self->tracks);
    enum vg_status status = VG_OK;
    for (int i = 0; !status && i < count; i++) {
        const struct vg_track_survey *track = &self->tracks[i];
        self->plan.tracks[self->plan.track_count++] = track->plan;
        status =
            vg_tags_check(&track->tags, input->clip ? input->layout : VG_LAYOUT_SEPARATE, track->location.name, error);
    }
    vg_track_start(&self->tracks[0], &self->plan.start);
    return status;
}

/* The frames that the range covers, as far as that can be told before the layout is known. */
static struct vg_file_poll part_to_poll(const struct probe *self)
{
    struct vg_file_poll poll = { self->tracks, 0, self->tracks[0].plan.index.frame_count, self->heartbeat };
    struct vg_timeline frames;
    struct vg_error reported_later;
    if (!vg_timeline_make(&frames, &self->plan, &reported_later))
        vg_timeline_range(&frames, self->input, &poll.first, &poll.count, &reported_later);
    vg_timeline_free(&frames);
    return poll;
}

/* Eyes that were packed out of step are read from two places in the one track. */
static enum vg_status offset_packed_eyes(struct probe *self, struct vg_error *error)
{
    struct vg_plan *plan = &self->plan;
    if (vg_layout_takes_two_frames(plan->packing.layout))
        return vg_fail(error, VG_BAD_OPTION,
                       "right_offset_frames does not apply to a %s clip; export each eye to a file",
                       vg_layout_name(plan->packing.layout));
    plan->tracks[plan->track_count++] = plan->tracks[0];
    plan->packing.out_of_step = true;
    plan->second_start_us = llround(-1e6 * self->input->right_offset_frames / av_q2d(plan->tracks[0].index.rate));
    return VG_OK;
}

static enum vg_status find_packed_eyes(struct probe *self, struct vg_error *error)
{
    const struct vg_track_survey *track = self->tracks;
    struct vg_file_poll poll = part_to_poll(self);
    enum vg_status status = vg_layout_choose_by(self->input, track, vg_poll_file, &poll, &self->plan.packing,
                                                &self->layout_from, self->warnings, error);
    if (status == VG_NOT_STEREO && track->smaller_track.width)
        return vg_fail(
            error, VG_EYES_DIFFER,
            "%s looks 2D, and its video tracks are not a stereo pair: one is %dx%d and another %dx%d; export "
            "both eyes at one size",
            track->location.name, track->packing.shapes[0].width, track->packing.shapes[0].height,
            track->smaller_track.width, track->smaller_track.height);
    return !status && self->input->right_offset_frames ? offset_packed_eyes(self, error) : status;
}

static enum vg_status find_eyes(struct probe *self, struct vg_error *error)
{
    const struct vg_input *input = self->input;
    struct vg_packing packing = self->tracks[0].packing;
    packing.right_first = input->swap_eyes;
    packing.flips[VG_LEFT] = input->flip_left;
    packing.flips[VG_RIGHT] = input->flip_right;
    self->plan.packing = packing;
    if (self->plan.track_count == 1)
        return find_packed_eyes(self, error);
    self->plan.packing.layout = VG_LAYOUT_SEPARATE;
    self->layout_from = input->clip ? "tracks" : "files";
    enum vg_status status = vg_eyes_match_shapes(self->tracks, &self->plan.packing, self->warnings, error);
    return status ? status
                  : vg_eyes_align(self->tracks, input->right_offset_frames, &self->plan, self->warnings, error);
}

static enum vg_status report_losses(struct probe *self, struct vg_error *error)
{
    enum vg_status status = VG_OK;
    for (int i = 0; i < 2 && !status; i++)
        if (self->tracks[i].losses)
            status =
                vg_warn(self->warnings, error, "damaged-file",
                        "%s is damaged in %d place%s, first after %d frames, and frames may be missing there; copy or "
                        "export it again",
                        self->input->clip ? "the file"
                        : i               ? "the right eye's file"
                                          : "the left eye's file",
                        self->tracks[i].losses, self->tracks[i].losses == 1 ? "" : "s", self->tracks[i].first_loss);
    return status;
}

static enum vg_status find_pairs(struct probe *self, struct vg_error *error)
{
    enum vg_status status = vg_timeline_make(&self->timeline, &self->plan, error);
    if (status || (status = report_losses(self, error)) ||
        (status = vg_eyes_report_unpaired(&self->timeline, self->warnings, error)))
        return status;
    return vg_timeline_range(&self->timeline, self->input, &self->first, &self->count, error);
}

static json_t *describe_input(const struct probe *self)
{
    const struct vg_track_survey *track = &self->tracks[0];
    const struct vg_index *index = &track->plan.index;
    struct vg_packing both_fields = self->plan.packing;
    both_fields.one_field = false;
    struct vg_eye_format eye = vg_packing_format(&both_fields);
    struct vg_moment first = vg_timeline_moment(&self->timeline, self->first);
    struct vg_moment last = vg_timeline_moment(&self->timeline, self->first + self->count - 1);
    AVRational rate = av_div_q(index->rate, (AVRational){ both_fields.layout == VG_LAYOUT_FRAME_ALTERNATE ? 2 : 1, 1 });
    char start[VG_TIMECODE_SIZE], end[VG_TIMECODE_SIZE];
    return json_pack("{s:s, s:s, s:b, s:i, s:i, s:f, s:f, s:o, s:b, s:b, s:s, s:i, s:s*, s:f, s:I, s:I, s:s, s:s}",
                     "layout", vg_layout_name(both_fields.layout), "layout_from", self->layout_from, "right_eye_first",
                     both_fields.right_first, "eye_width", eye.width, "eye_height", eye.height, "pixel_aspect",
                     eye.pixel_aspect, "frame_rate", av_q2d(rate), "frame_rate_exact",
                     json_sprintf("%d/%d", rate.num, rate.den), "variable_frame_rate", index->times_us != NULL,
                     "interlaced", self->plan.packing.one_field, "codec", track->codec, "bit_depth", track->bit_depth,
                     "transfer", track->transfer, "duration_s", last.time_s - first.time_s + 1 / av_q2d(rate),
                     "first_frame", (json_int_t)first.source_frame, "last_frame", (json_int_t)last.source_frame,
                     "start_timecode", vg_timecode_format(first.timecode, start), "end_timecode",
                     vg_timecode_format(last.timecode, end));
}

enum vg_status vg_clip_probe(const struct vg_input *input, void (*alive)(void *context), void *context, json_t **plan,
                             struct vg_error *error)
{
    struct probe self = { .input = input, .heartbeat = { alive, context }, .warnings = json_array() };
    enum vg_status status = self.warnings ? survey_files(&self, error) : vg_fail_memory(error);
    if (!status && !(status = find_eyes(&self, error)) &&
        !(status = vg_packing_check(&self.plan.packing, self.tracks[0].location.name, error)) &&
        !(status = find_pairs(&self, error))) {
        *plan = json_pack("{s:o, s:O, s:i, s:i, s:i, s:o}", "input", describe_input(&self), "warnings", self.warnings,
                          "first", self.first, "count", self.count, "length", self.timeline.length, "reading",
                          vg_plan_to_json(&self.plan));
        status = *plan ? VG_OK : vg_fail_memory(error);
    }
    json_decref(self.warnings);
    vg_timeline_free(&self.timeline);
    vg_index_free(&self.tracks[0].plan.index);
    vg_index_free(&self.tracks[1].plan.index);
    return status;
}
