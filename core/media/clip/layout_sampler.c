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
    struct vg_track *track;
    int sampled[2 * POSITIONS + 2], sample_count; /* the first frame of each sample */
    int last_stereo;                              /* the first frame of the latest sample that voted for a layout */
};

static enum vg_status sample_at(struct sampler *self, int first, struct vg_error *error)
{
    int length = self->range->track->plan.index.frame_count, count = 0, stereo_before = self->votes->stereo;
    struct vg_track_frame frames[VG_LAYOUT_SAMPLE_FRAMES] = { 0 };
    AVFrame *views[VG_LAYOUT_SAMPLE_FRAMES];
    enum vg_status status = VG_OK;
    vg_heartbeat_send(self->range->heartbeat);

    for (; count < vg_min(VG_LAYOUT_SAMPLE_FRAMES, length - first); count++) {
        status = vg_track_read(self->track, first + count, &frames[count], error);
        if (status || frames[count].damaged)
            break;
        views[count] = frames[count].views[0];
    }

    /* In a single frame of a moving clip, two fields cannot be distinguished from two eyes. */
    struct vg_packing packing = *self->packing;
    packing.interlaced |= count == 1 && length > 1;
    if (!status && count)
        status = vg_layout_votes_add(self->votes, &packing, views, count, error);
    if (self->votes->stereo > stereo_before)
        self->last_stereo = first;

    for (int i = 0; i < VG_LAYOUT_SAMPLE_FRAMES; i++)
        vg_track_frame_free(&frames[i]);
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
    if (status || self->votes->stereo != 1 || vg_layout_votes_winner(self->votes))
        return status;
    return sample_at(self, self->last_stereo < last ? self->last_stereo + 1 : vg_max(last - 1, 0), error);
}

enum vg_status vg_sample_file_layout(void *context, const struct vg_packing *packing, struct vg_layout_votes *votes,
                                     struct vg_error *error)
{
    struct sampler self = { .range = context, .packing = packing, .votes = votes };

    bool failed = vg_track_open(&self.range->track->location, &self.range->track->plan, 1, &self.track, error) ||
                  sample_range(&self, error);
    vg_track_close(self.track);
    return failed ? error->status : VG_OK;
}
