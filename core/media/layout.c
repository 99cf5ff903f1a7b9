#include "core/media/layout.h"

#include "core/base/util.h"
#include "core/media/warnings.h"

#include <libavutil/avstring.h>

enum {
    SPREAD = 16,          /* glimpses across the clip */
    WITHOUT_SEEKS = 3000, /* frames that are looked through where none can be skipped */
};

struct poll {
    const struct vg_index *index;
    const struct vg_packing *packing;
    struct vg_track *track;
    struct vg_heartbeat heartbeat;
    enum vg_layout tagged;
    struct vg_ballot ballot;
    int seen[2 * SPREAD + 2], seen_count;
};

static bool is_settled(const struct poll *poll)
{
    return vg_ballot_is_clear(&poll->ballot) || (poll->tagged && poll->ballot.votes[poll->tagged]);
}

static enum vg_status glimpse_at(struct poll *poll, int first, struct vg_error *error)
{
    for (int i = 0; i < poll->seen_count; i++)
        if (first >= poll->seen[i] && first < poll->seen[i] + VG_GLIMPSE_FRAMES)
            return VG_OK;
    if (first >= poll->index->frame_count || is_settled(poll))
        return VG_OK;
    poll->seen[poll->seen_count++] = first;
    vg_heartbeat_beat(poll->heartbeat);

    AVFrame *frames[VG_GLIMPSE_FRAMES];
    enum vg_status status = VG_OK;
    int count = 0;
    for (bool whole = true; whole && count < vg_min(VG_GLIMPSE_FRAMES, poll->index->frame_count - first);) {
        struct vg_track_frame frame;
        status = vg_track_read(poll->track, first + count, &frame, error);
        if ((whole = !status && !frame.damaged)) {
            frames[count++] = frame.views[0];
            frame.views[0] = NULL;
        }
        vg_track_frame_free(&frame);
    }
    /* One frame of a moving clip cannot tell its fields from two eyes. */
    struct vg_packing packing = *poll->packing;
    packing.one_field |= count == 1 && poll->index->frame_count > 1;
    if (!status && count)
        status = vg_ballot_add(&poll->ballot, &packing, frames, count, error);
    while (count)
        av_frame_free(&frames[--count]);
    return status;
}

/* Key frames come first, from the middle outward, since they cost least and programmes open and close on titles. */
static enum vg_status take_poll(struct poll *poll, struct vg_error *error)
{
    static const int sixteenths[SPREAD] = { 8, 4, 12, 6, 10, 2, 14, 7, 9, 5, 11, 3, 13, 1, 15, 0 };
    const struct vg_index *index = poll->index;
    int length = index->order_unknown ? vg_min(index->frame_count, WITHOUT_SEEKS) : index->frame_count;
    enum vg_status status = VG_OK;
    for (int i = 0; i < SPREAD && !status && !index->order_unknown; i++)
        status = glimpse_at(poll, vg_index_key_frame(index, length * sixteenths[i] / SPREAD), error);
    if (!status && poll->seen_count == 1)
        status = glimpse_at(poll, poll->seen[0] + VG_GLIMPSE_FRAMES, error);
    bool enough_keys = poll->seen_count == SPREAD && poll->ballot.showing >= SPREAD / 2;
    for (int i = 0; i <= SPREAD && !status && !enough_keys; i++)
        status = glimpse_at(poll, vg_min(length * i / SPREAD, length - 1), error);
    return status;
}

struct file_content {
    const struct vg_track_survey *track;
    struct vg_heartbeat heartbeat;
};

static enum vg_status look_at_content(void *context, const struct vg_packing *packing, struct vg_ballot *ballot,
                                      struct vg_error *error)
{
    const struct file_content *content = context;
    const struct vg_track_survey *track = content->track;
    struct poll poll = {
        .index = &track->plan.index, .packing = packing, .heartbeat = content->heartbeat, .tagged = packing->layout
    };
    enum vg_status status = vg_track_open(&track->location, &track->plan, 1, &poll.track, error);
    if (!status)
        status = take_poll(&poll, error);
    vg_track_close(poll.track);
    *ballot = poll.ballot;
    return status;
}

/* JPS and PNS photos are side by side for crossed eyes, unless their header says otherwise. */
static bool is_cross_eyed_photo(const struct vg_input *input, const struct vg_track_survey *track)
{
    const char *names[] = { input->clip, input->name };
    for (size_t i = 0; i < VG_COUNT(names) && track->plan.kind != VG_TRACK_VIDEO; i++) {
        const char *ending = names[i] ? strrchr(names[i], '.') : NULL;
        if (ending && av_match_name(ending + 1, "jps,pns"))
            return true;
    }
    return false;
}

static enum vg_status refuse_second_view(const struct vg_track_survey *track, struct vg_error *error)
{
    if (strcmp(track->codec, "h264") == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is MVC (Blu-ray 3D), of which FFmpeg decodes only one view; use an MVC decoder to export "
                       "the eyes side by side or as two files",
                       track->location.name);
    return vg_fail(error, VG_UNSUPPORTED,
                   "%s is MV-HEVC (spatial video), whose second view needs FFmpeg 7.1 or later, and this build has %s; "
                   "build Vergence against a newer FFmpeg, or export the eyes side by side or as two files",
                   track->location.name, av_version_info());
}

static enum vg_status compare_with_tag(const struct vg_ballot *ballot, enum vg_layout tagged, json_t *warnings,
                                       struct vg_error *error)
{
    enum vg_layout seen = vg_ballot_winner(ballot);
    if (ballot->votes[tagged] || ballot->showing == ballot->identical_halves)
        return VG_OK;
    if (!seen)
        return vg_warn(warnings, error, "layout-disagrees",
                       "the clip is tagged as %s and is read so, but its pictures do not look like stereo",
                       vg_layout_name(tagged));
    return vg_warn(warnings, error, "layout-disagrees",
                   "the clip is tagged as %s and is read so, but its pictures look like %s; give layout=%s if the tag "
                   "is wrong",
                   vg_layout_name(tagged), vg_layout_name(seen), vg_layout_name(seen));
}

enum vg_status vg_layout_choose(const struct vg_input *input, const struct vg_track_survey *track,
                                struct vg_heartbeat heartbeat, struct vg_packing *packing, const char **chosen_by,
                                json_t *warnings, struct vg_error *error)
{
    return vg_layout_choose_by(input, track, look_at_content, &(struct file_content){ track, heartbeat }, packing,
                               chosen_by, warnings, error);
}

enum vg_status vg_layout_choose_by(const struct vg_input *input, const struct vg_track_survey *track,
                                   vg_content_poll *look, void *context, struct vg_packing *packing,
                                   const char **chosen_by, json_t *warnings, struct vg_error *error)
{
    enum vg_layout tagged = track->tags.layout;
    bool right_first = track->tags.right_first;
    packing->full_size = is_cross_eyed_photo(input, track);
    if (!tagged && packing->full_size) {
        tagged = VG_LAYOUT_SBS;
        right_first = true;
    }
    /* A request names a packing and not an eye order, so the tag's order stands where the two agree. */
    packing->layout = input->layout ? input->layout : tagged;
    packing->right_first ^= right_first && packing->layout == tagged;
    *chosen_by = input->layout ? "request" : tagged ? "tag" : "content";
    tagged = track->second_view ? VG_LAYOUT_MULTIVIEW : tagged;
    if (input->layout && tagged && tagged != input->layout)
        return vg_warn(warnings, error, "layout-disagrees", "the clip is read as %s, as asked, but it is tagged as %s",
                       vg_layout_name(input->layout), vg_layout_name(tagged));
    if (input->layout || track->plan.two_views)
        return VG_OK;
    if (track->second_view)
        return refuse_second_view(track, error);

    struct vg_ballot ballot;
    enum vg_status status = look(context, packing, &ballot, error);
    if (status)
        return status;
    if (tagged)
        return compare_with_tag(&ballot, tagged, warnings, error);
    packing->layout = vg_ballot_winner(&ballot);
    return packing->layout ? VG_OK : vg_ballot_refuse(&ballot, track->location.name, error);
}
