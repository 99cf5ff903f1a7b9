#include "core/media/clip/probe.h"

#include "core/media/clip/description.h"
#include "core/media/clip/eyes.h"
#include "core/media/clip/identity.h"
#include "core/media/clip/layout.h"
#include "core/media/clip/layout_sampler.h"
#include "core/media/clip/projection.h"
#include "core/media/clip/reels.h"
#include "core/media/io/sequence.h"
#include "core/media/io/warnings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct probe {
    const struct vg_input *input;
    struct vg_track_info tracks[2]; /* they own the indexes and reels, which `plan` borrows */
    struct vg_plan plan;
    struct vg_timeline timeline;
    const char *layout_from;
    int first, count; /* the pairs to measure */
    json_t *warnings;
    json_t *identities[2]; /* of the clip, or of each eye's source */
};

/* For a source that is no package. */
static enum vg_status refuse_folder(const struct vg_location *location, struct vg_error *error)
{
    DIR *folder;
    if (vg_folder_open(location, &folder, &(struct vg_error){ 0 }))
        return VG_OK;

    closedir(folder);
    return vg_fail(error, VG_NOT_VIDEO,
                   "%s is a folder, and has no ASSETMAP as a DCP does; give a file, or an image sequence as "
                   "name.%%04d.exr or name.####.exr",
                   location->name);
}

/* Fills `tracks`, and counts those that hold the eyes. */
static enum vg_status inspect_files(struct probe *self, struct vg_error *error)
{
    const struct vg_input *input = self->input;
    bool one_file = input->clip && !input->left && !input->right,
         two_files = !input->clip && input->left && input->right;
    if (!one_file && !two_files)
        return vg_fail(error, VG_BAD_REQUEST, "give either clip, or both left and right");

    for (int file = 0; file < (two_files ? 2 : 1); file++) {
        struct vg_inspect_params params = {
            .location = vg_track_location(input, file),
            .one_track = two_files || input->layout != VG_LAYOUT_AUTO,
            .frame_rate = input->frame_rate,
            .heartbeat = self->input->heartbeat,
        };

        bool is_package = vg_is_package(&params.location);
        if (!is_package && refuse_folder(&params.location, error))
            return error->status;

        /* This comes early, so that a file that is rewritten while it is indexed counts as changed. */
        if (!vg_is_sequence(params.location.path) &&
            vg_identity_take(input, file, VG_ALL_NUMBERS, &self->identities[file], error))
            return error->status;

        int found = 1;
        if (is_package ? vg_inspect_package(&params, &self->tracks[file], error)
                       : vg_inspect_tracks(&params, &self->tracks[file], &found, error))
            return error->status;
        self->plan.track_count += found;
    }
    return VG_OK;
}

/* A file has two tracks of one size, and the first is tagged as packed. Either that track holds both eyes, or the
 * tracks were cut from a packed master and kept its tag. Their titles decide, or else the first one's pictures. */
static enum vg_status check_packed_track(struct probe *self, struct vg_error *error)
{
    const struct vg_track_info *track = &self->tracks[0];
    enum vg_layout tagged = track->tags.layout;
    bool packed = tagged && tagged != VG_LAYOUT_FRAME_ALTERNATE;
    if (!self->input->clip || self->plan.track_count == 1 || track->plan.kind != VG_TRACK_VIDEO || !packed)
        return VG_OK;

    if (!track->titled) {
        struct vg_sample_range range = { track, 0, track->plan.index.frame_count, .heartbeat = self->input->heartbeat };
        struct vg_packing packing = vg_requested_packing(self->input, track);
        struct vg_layout_votes votes = { 0 };
        packing.layout = tagged;
        if (tagged != VG_LAYOUT_MULTIVIEW && vg_sample_file_layout(&range, &packing, &votes, error))
            return error->status;

        /* A moving 2D track can pass for alternating frames, so those votes do not count. */
        bool looks_packed = votes.stereo > votes.by_layout[VG_LAYOUT_FRAME_ALTERNATE];
        if (looks_packed || votes.non_blank == votes.identical_halves) {
            self->plan.track_count = 1;
            return VG_OK;
        }
    }

    return vg_warn(self->warnings, error, "layout-disagrees",
                   "the clip is tagged as %s, but has a track for each eye and is read so; give layout=%s if the tag "
                   "is right",
                   vg_layout_name(tagged), vg_layout_name(tagged));
}

static enum vg_status plan_tracks(struct probe *self, struct vg_error *error)
{
    enum vg_layout requested = self->input->clip ? self->input->layout : VG_LAYOUT_SEPARATE;

    for (int i = 0; i < self->plan.track_count; i++) {
        struct vg_track_info *track = &self->tracks[i];
        if (vg_tags_check(&track->tags, requested, track->location.name, error))
            return error->status;

        if (track->stereo_edit_units && !self->input->clip)
            return vg_fail(error, VG_BAD_REQUEST, "%s is a 3D DCP, and holds both eyes; give it alone, as clip",
                           track->location.name);

        /* The other eye's rate is the best guess for a sequence that has none. */
        if (self->plan.track_count == 2 && track->rate_assumed)
            track->plan.index.rate = self->tracks[1 - i].plan.index.rate;

        self->plan.tracks[i] = track->plan;
        self->plan.tracks[i].width = track->packing.shapes[0].width;
        self->plan.tracks[i].height = track->packing.shapes[0].height;
    }

    vg_track_start_timecode(&self->tracks[0], &self->plan.start);
    return VG_OK;
}

/* The frames that the requested range covers, as far as that is known before the layout is. An invalid range gives the
 * whole track here, and is reported once the layout is known. */
static struct vg_sample_range range_to_sample(const struct probe *self)
{
    struct vg_sample_range range = { self->tracks, 0, self->tracks[0].plan.index.frame_count,
                                     .heartbeat = self->input->heartbeat };
    struct vg_timeline frames;
    struct vg_error ignored;

    if (!vg_timeline_make(&frames, &self->plan, &ignored))
        vg_timeline_range(&frames, self->input, &range.first, &range.count, &ignored);
    vg_timeline_free(&frames);
    return range;
}

/* Packed eyes that are offset in time are read from two places in the one track, as if it were two. */
static enum vg_status offset_packed_eyes(struct probe *self, struct vg_error *error)
{
    struct vg_plan *plan = &self->plan;
    if (vg_layout_has_frame_per_eye(plan->packing.layout))
        return vg_fail(error, VG_BAD_OPTION,
                       "right_offset_frames does not apply to a %s clip; export each eye to a file",
                       vg_layout_name(plan->packing.layout));

    plan->tracks[plan->track_count++] = plan->tracks[0];
    plan->packing.offset_eyes = true;
    plan->second_start_us = llround(-1e6 * self->input->right_offset_frames / av_q2d(plan->tracks[0].index.rate));
    return VG_OK;
}

/* The same label at half the rate: hours, minutes and seconds stay, and the frames are halved. */
static struct vg_timecode count_pairs(struct vg_timecode frames)
{
    AVRational rate = av_div_q((AVRational){ frames.rate_num, frames.rate_den }, (AVRational){ 2, 1 });
    struct vg_timecode pairs = { frames.frames / 2, rate.num, rate.den, frames.drop_frame && rate.num % 30000 == 0 };

    char label[VG_TIMECODE_SIZE];
    char *count = vg_timecode_format(frames, label) + strlen("00:00:00:");
    snprintf(count, sizeof label - (size_t)(count - label), "%02ld", strtol(count, NULL, 10) / 2);
    vg_timecode_parse(&pairs, label);
    return pairs;
}

static void pair_alternate_frames(struct probe *self)
{
    const struct vg_track_info *track = &self->tracks[0];

    self->plan.skipped_frames = track->tags.starts_mid_pair;
    if (!track->stereo_edit_units)
        self->plan.start = count_pairs(self->plan.start);
}

static enum vg_status find_packed_eyes(struct probe *self, struct vg_error *error)
{
    const struct vg_track_info *track = &self->tracks[0];
    struct vg_sample_range range = range_to_sample(self);

    enum vg_status status =
        vg_layout_choose(self->input, track, (struct vg_layout_sampler){ vg_sample_file_layout, &range },
                         &self->plan.packing, &self->layout_from, self->warnings, error);
    if (status == VG_NOT_STEREO && track->smaller_track.width)
        return vg_fail(error, VG_EYES_DIFFER,
                       "%s looks 2D, and its video tracks are not a stereo pair: one is %dx%d and another %dx%d; "
                       "export both eyes at one size",
                       track->location.name, track->packing.shapes[0].width, track->packing.shapes[0].height,
                       track->smaller_track.width, track->smaller_track.height);

    if (!status && self->plan.packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        pair_alternate_frames(self);
    return !status && self->input->right_offset_frames ? offset_packed_eyes(self, error) : status;
}

static enum vg_status find_eyes(struct probe *self, struct vg_error *error)
{
    self->plan.packing = vg_requested_packing(self->input, &self->tracks[0]);
    if (vg_projection_choose(self->input, self->tracks, self->plan.track_count, &self->plan.packing, self->warnings,
                             error))
        return error->status;
    if (self->plan.track_count == 1)
        return find_packed_eyes(self, error);

    self->plan.packing.layout = VG_LAYOUT_SEPARATE;
    self->layout_from = self->input->clip ? "tracks" : "files";
    if (vg_eyes_match_shapes(self->tracks, &self->plan.packing, self->warnings, error))
        return error->status;
    return vg_eyes_synchronise(self->tracks, self->input->right_offset_frames, &self->plan, self->warnings, error);
}

static enum vg_status report_losses(struct probe *self, int track, struct vg_error *error)
{
    const struct vg_scan *scan = &self->tracks[track].scan;
    if (!scan->losses)
        return VG_OK;

    const char *eye_file = track ? "the right eye's file" : "the left eye's file";
    return vg_warn(self->warnings, error, "damaged-file",
                   "%s is damaged in %d place%s, first after %d frames, and frames may be missing there; copy or "
                   "export it again",
                   self->input->clip ? "the file" : eye_file, scan->losses, scan->losses == 1 ? "" : "s",
                   scan->first_loss);
}

static enum vg_status find_pairs(struct probe *self, struct vg_error *error)
{
    if (vg_timeline_make(&self->timeline, &self->plan, error) || report_losses(self, 0, error) ||
        report_losses(self, 1, error) || vg_eyes_report_unpaired(&self->timeline, self->warnings, error))
        return error->status;

    if (vg_timeline_range(&self->timeline, self->input, &self->first, &self->count, error))
        return error->status;
    return vg_timeline_report_unfilled(&self->timeline, self->input, self->warnings, error);
}

/* For one track, this is part of choosing the layout. */
static enum vg_status check_separate_projection(struct probe *self, struct vg_error *error)
{
    if (self->plan.packing.layout != VG_LAYOUT_SEPARATE)
        return VG_OK;

    struct vg_sample_range range = { self->tracks, self->timeline.frames[self->first][0], self->count,
                                     self->input->heartbeat, &self->timeline };
    return vg_projection_check(&self->plan.packing, (struct vg_layout_sampler){ vg_sample_file_layout, &range },
                               (struct vg_layout_votes){ 0 }, self->tracks[0].location.name, self->warnings, error);
}

/* Frames outside the range may still be rendering, and are no part of the job. */
static enum vg_status identify_sequences(struct probe *self, struct vg_error *error)
{
    for (int i = 0; i < vg_input_source_count(self->input); i++) {
        struct vg_number_span span = vg_timeline_numbers(&self->timeline, self->input, i, self->first, self->count);
        if (!self->identities[i] && vg_identity_take(self->input, i, span, &self->identities[i], error))
            return error->status;
    }
    return VG_OK;
}

/* Returns NULL if memory runs out. */
static json_t *describe_input(const struct probe *self)
{
    int frames_per_pair = self->plan.packing.layout == VG_LAYOUT_FRAME_ALTERNATE ? 2 : 1;
    AVRational rate = av_div_q(self->tracks[0].plan.index.rate, (AVRational){ frames_per_pair, 1 });
    struct vg_moment first = vg_timeline_moment(&self->timeline, self->first);
    struct vg_moment last = vg_timeline_moment(&self->timeline, self->first + self->count - 1);
    char start[VG_TIMECODE_SIZE], end[VG_TIMECODE_SIZE];

    /* clang-format off */
    json_t *range = json_pack("{s:f, s:I, s:I, s:s, s:s}",
                              "duration_s", last.time_s - first.time_s + 1 / av_q2d(rate),
                              "first_frame", (json_int_t)first.source_frame,
                              "last_frame", (json_int_t)last.source_frame,
                              "start_timecode", vg_timecode_format(first.timecode, start),
                              "end_timecode", vg_timecode_format(last.timecode, end));
    /* clang-format on */

    json_t *input = vg_input_description(&self->tracks[0], &self->plan.packing, self->layout_from, rate);
    if (json_object_update_new(input, range) == 0)
        return input;
    json_decref(input);
    return NULL;
}

static enum vg_status make_plan(struct probe *self, json_t **plan, struct vg_error *error)
{
    if (inspect_files(self, error) || check_packed_track(self, error) || plan_tracks(self, error) ||
        find_eyes(self, error) || vg_packing_check(&self->plan.packing, self->tracks[0].location.name, error) ||
        find_pairs(self, error) || check_separate_projection(self, error) || identify_sequences(self, error))
        return error->status;

    /* clang-format off */
    *plan = json_pack("{s:o, s:O, s:i, s:i, s:i, s:o, s:[OO*], s:o}",
                      "input", describe_input(self),
                      "warnings", self->warnings,
                      "first", self->first,
                      "count", self->count,
                      "length", self->timeline.length,
                      "interpretation", vg_plan_interpretation(&self->plan),
                      "identity", self->identities[0], self->identities[1],
                      "reading", vg_plan_to_json(&self->plan));
    /* clang-format on */
    return *plan ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_clip_probe(const struct vg_input *input, void (*alive)(void *context), void *context, json_t **plan,
                             struct vg_error *error)
{
    struct vg_input own_input = *input;
    own_input.heartbeat = (struct vg_heartbeat){ alive, context };

    struct probe self = { .input = &own_input, .warnings = json_array() };
    enum vg_status status = self.warnings ? make_plan(&self, plan, error) : vg_fail_memory(error);

    json_decref(self.warnings);
    json_decref(self.identities[0]);
    json_decref(self.identities[1]);
    vg_timeline_free(&self.timeline);
    vg_track_plan_free(&self.tracks[0].plan);
    vg_track_plan_free(&self.tracks[1].plan);
    return status;
}
