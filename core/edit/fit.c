#include "core/edit/fit.h"

#include <inttypes.h>

static bool is_within(const struct vg_edit *edit, struct vg_clip_span clip)
{
    return clip.start.frames >= edit->start.frames && clip.start.frames + clip.count <= edit->end;
}

/* If so, the list's labels are two frames a minute further apart in the clip's counting than they really are. */
static bool only_list_drops_frames(const struct vg_edl *edl, struct vg_clip_span clip)
{
    return edl->drop_frame && !clip.start.drop_frame && vg_timecode_nominal_rate(clip.start) % 30 == 0;
}

static bool fits_by_timecode(const struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip)
{
    /* A range, or black at the end, would hide that drift. Only equal lengths show that there is none. */
    if (only_list_drops_frames(edl, clip))
        return clip.start.frames == edit->start.frames && clip.start.frames + clip.count == edit->end;

    return is_within(edit, clip) && (clip.may_start_late || clip.start.frames <= edit->picture_start) &&
           (clip.may_end_early || clip.start.frames + clip.count >= edit->picture_end);
}

/* The list's own counting applies. Length is the only evidence, so it must be exact: if the edit starts with black, a
 * shorter clip may lack either end. */
static bool fits_by_length(struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip)
{
    struct vg_timecode counting = clip.start;
    counting.drop_frame = edl->drop_frame;

    struct vg_error ignored;
    if (vg_edit_open(edit, edl, counting, &ignored))
        return false;

    vg_edit_move(edit, clip.start.frames);
    edit->start = clip.start;

    int64_t end = clip.start.frames + clip.count;
    return end == edit->end || (end == edit->picture_end && edit->picture_start == edit->start.frames);
}

static const char *remedy_for(const struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip)
{
    if (clip.lacks_timecode)
        return "the clip has no timecode, so it must be as long as the edit; export the list of this cut, or give "
               "first_frame and last_frame to leave out a slate or handles";
    if (only_list_drops_frames(edl, clip) ||
        (edl->drop_frame != clip.start.drop_frame && edit->start.frames == clip.start.frames))
        return "only one of them counts drop-frame; export the list from the timeline that the clip was made from";
    if (is_within(edit, clip))
        return "export the list of this cut, or give first_frame and last_frame if the clip is a part of it";
    if (clip.start.frames <= edit->picture_start && clip.start.frames + clip.count >= edit->picture_end)
        return "export the list of this cut, or give first_frame and last_frame to leave out a leader or a tail";
    return "export the list of this cut, with the clip's start timecode";
}

static enum vg_status refuse(const struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip,
                             struct vg_error *error)
{
    char labels[4][VG_TIMECODE_SIZE];
    return vg_fail(error, VG_EDIT_MISMATCH,
                   "the edit runs from %s to %s (%" PRId64 " frames), but the clip from %s to %s (%" PRId64
                   " frames); %s",
                   vg_timecode_format(edit->start, labels[0]), vg_timecode_label(edit->start, edit->end - 1, labels[1]),
                   edit->end - edit->start.frames, vg_timecode_format(clip.start, labels[2]),
                   vg_timecode_label(clip.start, clip.start.frames + clip.count - 1, labels[3]), clip.count,
                   remedy_for(edit, edl, clip));
}

/* The list cannot be counted at the clip's rate, so its span is given as it is written. */
static enum vg_status refuse_rate(const struct vg_edl *edl, struct vg_clip_span clip, struct vg_error *error)
{
    char labels[2][VG_TIMECODE_SIZE];
    return vg_fail(error, VG_EDIT_MISMATCH, "the edit runs from %s up to %s, and the clip from %s to %s, but %s",
                   edl->events.items[0].record_in, edl->events.items[edl->events.count - 1].record_out,
                   vg_timecode_format(clip.start, labels[0]),
                   vg_timecode_label(clip.start, clip.start.frames + clip.count - 1, labels[1]), error->detail);
}

enum vg_status vg_edit_fit(struct vg_edit *edit, const struct vg_edl *edl, struct vg_clip_span clip,
                           struct vg_error *error)
{
    enum vg_status status = vg_edit_open(edit, edl, clip.start, error);
    if (status == VG_NO_MEMORY || (!status && fits_by_timecode(edit, edl, clip)))
        return status;

    status = status ? refuse_rate(edl, clip, error) : refuse(edit, edl, clip, error);
    vg_edit_close(edit);
    *edit = (struct vg_edit){ 0 };
    return clip.lacks_timecode && fits_by_length(edit, edl, clip) ? VG_OK : status;
}
