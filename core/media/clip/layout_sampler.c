#include "core/media/clip/layout_sampler.h"

#include "core/util/arithmetic.h"

enum {
    POSITIONS = 16,               /* samples that are spread across the range */
    MAX_UNSEEKABLE_FRAMES = 3000, /* limits the range in a stream that must be decoded from its start */
};

struct sampler {
    const struct vg_sample_range *range;
    const struct vg_packing *packing;
    struct vg_layout_votes *votes;
    struct vg_track *tracks[2];                   /* opened when first needed; the second only for separate eyes */
    int sampled[2 * POSITIONS + 2], sample_count; /* the first frame of each sample */
    int last_stereo;                              /* the first frame of the latest sample that voted for a layout */

    /* The present sample */
    int first;
    struct vg_track_frame frames[VG_LAYOUT_SAMPLE_FRAMES];
};

/* Reads a track's frame as the sample's frame `index`. */
static enum vg_status read_from(struct sampler *self, int track, int number, int index, const AVFrame **picture,
                                struct vg_error *error)
{
    const struct vg_track_info *info = &self->range->track[track];
    struct vg_track_frame *frame = &self->frames[index];
    *picture = NULL;
    if (number >= info->plan.index.frame_count)
        return VG_OK;

    if (!self->tracks[track] && vg_track_open(&info->location, &info->plan, 1, &self->tracks[track], error))
        return error->status;

    vg_track_set_heartbeat(self->tracks[track], self->range->heartbeat);
    if (vg_track_read_alone(self->tracks[track], number, frame, error))
        return error->status;

    *picture = frame->damaged ? NULL : frame->views[0];
    return VG_OK;
}

/* The functions of a vg_layout_sample: for consecutive frames, for two tracks, and for the views of MV-HEVC. */
static enum vg_status read_frame(void *context, int index, const AVFrame **picture, struct vg_error *error)
{
    struct sampler *self = context;
    return read_from(self, 0, self->first + index, index, picture, error);
}

static enum vg_status read_eye(void *context, int eye, const AVFrame **picture, struct vg_error *error)
{
    struct sampler *self = context;
    const struct vg_timeline *timeline = self->range->timeline;
    return read_from(self, eye, timeline->frames[vg_timeline_pair_from(timeline, self->first)][eye], eye, picture,
                     error);
}

static enum vg_status read_view(void *context, int view, const AVFrame **picture, struct vg_error *error)
{
    struct sampler *self = context;
    *picture = self->frames[0].views[view];
    return view == 0 ? read_frame(self, 0, picture, error) : VG_OK;
}

static enum vg_status sample_at(struct sampler *self, int first, struct vg_error *error)
{
    struct vg_layout_sample sample = { read_frame, self, .is_still = self->range->track->plan.index.frame_count == 1 };
    if (self->range->timeline)
        sample.read = read_eye;
    else if (self->votes->layout_known && self->packing->layout == VG_LAYOUT_MULTIVIEW)
        sample.read = read_view;

    int stereo_before = self->votes->stereo;
    vg_heartbeat_send(self->range->heartbeat);

    self->first = first;
    enum vg_status status = vg_layout_votes_add(self->votes, self->packing, sample, error);
    if (self->votes->stereo > stereo_before)
        self->last_stereo = first;

    for (int i = 0; i < VG_LAYOUT_SAMPLE_FRAMES; i++)
        vg_track_frame_free(&self->frames[i]);
    return status;
}

/* Samples there, unless the votes already suffice or an earlier sample covered that frame. */
static enum vg_status sample_if_needed(struct sampler *self, int first, struct vg_error *error)
{
    if (vg_layout_votes_suffice(self->votes, self->packing->layout))
        return VG_OK;
    for (int i = 0; i < self->sample_count; i++)
        if (first >= self->sampled[i] && first < self->sampled[i] + VG_LAYOUT_SAMPLE_FRAMES)
            return VG_OK;

    self->sampled[self->sample_count++] = first;
    return sample_at(self, first, error);
}

static enum vg_status sample_range(struct sampler *self, struct vg_error *error)
{
    const struct vg_index *index = &self->range->track->plan.index;
    int count = index->order_unknown ? vg_min(self->range->count, MAX_UNSEEKABLE_FRAMES) : self->range->count;
    int first = self->range->first, last = first + count - 1;
    enum vg_status status = VG_OK;

    /* Key frames cost least to decode. The middle comes first, since programmes open and close on titles. */
    static const int sixteenths[POSITIONS] = { 8, 4, 12, 6, 10, 2, 14, 7, 9, 5, 11, 3, 13, 1, 15, 0 };
    for (int i = 0; i < POSITIONS && !status && !index->order_unknown; i++) {
        int key_frame = vg_index_gop_start(index, first + count * sixteenths[i] / POSITIONS);
        status = sample_if_needed(self, vg_max(key_frame, first), error);
    }

    /* If there was only one key frame, the frames right after its sample are the next cheapest. */
    if (!status && self->sample_count == 1)
        status = sample_if_needed(self, vg_min(self->sampled[0] + VG_LAYOUT_SAMPLE_FRAMES, last), error);

    /* If key frames were scarce or mostly blank, sample evenly whatever it costs. */
    bool enough_key_frames = self->sample_count == POSITIONS && self->votes->non_blank >= POSITIONS / 2;
    for (int i = 0; i <= POSITIONS && !status && !enough_key_frames; i++)
        status = sample_if_needed(self, vg_min(first + count * i / POSITIONS, last), error);

    /* A short shot after a long slate gets only one sample, and needs a second vote to win. */
    if (status || self->votes->layout_known || self->votes->stereo != 1 || vg_layout_votes_winner(self->votes))
        return status;
    return sample_at(self, self->last_stereo < last ? self->last_stereo + 1 : vg_max(last - 1, 0), error);
}

enum vg_status vg_sample_file_layout(void *context, const struct vg_packing *packing, struct vg_layout_votes *votes,
                                     struct vg_error *error)
{
    struct sampler self = { .range = context, .packing = packing, .votes = votes };

    enum vg_status status = sample_range(&self, error);
    vg_track_close(self.tracks[0]);
    vg_track_close(self.tracks[1]);
    return status;
}
