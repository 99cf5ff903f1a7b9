#include "core/media/clip/layout_sampler.h"

#include "core/util/arithmetic.h"

enum {
    SPREAD = 16,          /* glimpses across the clip */
    WITHOUT_SEEKS = 3000, /* frames that are looked through where none can be skipped */
};

struct poll {
    struct vg_file_poll file;
    const struct vg_packing *packing;
    struct vg_track *track;
    struct vg_ballot *ballot;
    int seen[2 * SPREAD + 2], seen_count;
    int last_stereo; /* where the latest vote was cast */
};

static int votes_cast(const struct vg_ballot *ballot)
{
    int votes = 0;
    for (size_t i = 0; i < VG_COUNT(ballot->votes); i++)
        votes += ballot->votes[i];
    return votes;
}

static enum vg_status glimpse_at(struct poll *poll, int first, struct vg_error *error)
{
    int length = poll->file.track->plan.index.frame_count, count = 0, votes = votes_cast(poll->ballot);
    AVFrame *frames[VG_GLIMPSE_FRAMES];
    enum vg_status status = VG_OK;
    vg_heartbeat_beat(poll->file.heartbeat);
    for (bool whole = true; whole && count < vg_min(VG_GLIMPSE_FRAMES, length - first);) {
        struct vg_track_frame frame;
        status = vg_track_read(poll->track, first + count, &frame, error);
        whole = !status && !frame.damaged;
        if (whole) {
            frames[count++] = frame.views[0];
            frame.views[0] = NULL;
        }
        vg_track_frame_free(&frame);
    }
    /* One frame of a moving clip cannot tell its fields from two eyes. */
    struct vg_packing packing = *poll->packing;
    packing.one_field |= count == 1 && length > 1;
    if (!status && count)
        status = vg_ballot_add(poll->ballot, &packing, frames, count, error);
    while (count)
        av_frame_free(&frames[--count]);
    poll->last_stereo = votes_cast(poll->ballot) > votes ? first : poll->last_stereo;
    return status;
}

/* Glimpses there, unless that has been seen or the answer is known. */
static enum vg_status visit(struct poll *poll, int first, struct vg_error *error)
{
    enum vg_layout tagged = poll->packing->layout;
    if (vg_ballot_is_clear(poll->ballot) || (tagged && poll->ballot->votes[tagged]))
        return VG_OK;
    for (int i = 0; i < poll->seen_count; i++)
        if (first >= poll->seen[i] && first < poll->seen[i] + VG_GLIMPSE_FRAMES)
            return VG_OK;
    poll->seen[poll->seen_count++] = first;
    return glimpse_at(poll, first, error);
}

/* Key frames come first, from the middle outward, since they cost least and programmes open and close on titles. */
static enum vg_status take_poll(struct poll *poll, struct vg_error *error)
{
    static const int sixteenths[SPREAD] = { 8, 4, 12, 6, 10, 2, 14, 7, 9, 5, 11, 3, 13, 1, 15, 0 };
    const struct vg_index *index = &poll->file.track->plan.index;
    int first = poll->file.first;
    int count = index->order_unknown ? vg_min(poll->file.count, WITHOUT_SEEKS) : poll->file.count;
    int last = first + count - 1;
    enum vg_status status = VG_OK;
    for (int i = 0; i < SPREAD && !status && !index->order_unknown; i++)
        status = visit(poll, vg_max(vg_index_key_frame(index, first + count * sixteenths[i] / SPREAD), first), error);
    if (!status && poll->seen_count == 1)
        status = visit(poll, vg_min(poll->seen[0] + VG_GLIMPSE_FRAMES, last), error);
    bool enough_keys = poll->seen_count == SPREAD && poll->ballot->showing >= SPREAD / 2;
    for (int i = 0; i <= SPREAD && !status && !enough_keys; i++)
        status = visit(poll, vg_min(first + count * i / SPREAD, last), error);
    /* A short shot after a long slate gets one glimpse, and needs a second to count. */
    if (!status && votes_cast(poll->ballot) == 1 && !vg_ballot_winner(poll->ballot))
        status = glimpse_at(poll, poll->last_stereo < last ? poll->last_stereo + 1 : vg_max(last - 1, 0), error);
    return status;
}

enum vg_status vg_poll_file(void *context, const struct vg_packing *packing, struct vg_ballot *ballot,
                            struct vg_error *error)
{
    struct poll poll = { .file = *(const struct vg_file_poll *)context, .packing = packing, .ballot = ballot };
    *ballot = (struct vg_ballot){ 0 };
    enum vg_status status = vg_track_open(&poll.file.track->location, &poll.file.track->plan, 1, &poll.track, error);
    if (!status)
        status = take_poll(&poll, error);
    vg_track_close(poll.track);
    return status;
}
