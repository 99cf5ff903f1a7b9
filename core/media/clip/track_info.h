/* Inspects one file or image sequence: selects its tracks, indexes them, and reads their tags and first frames. */
#pragma once

#include "core/media/decode/track.h"
#include "core/media/demux/scan.h"
#include "core/media/stereo/tags.h"

struct vg_track_info {
    struct vg_location location;
    struct vg_track_plan plan;
    struct vg_scan scan; /* zeroed for pictures */
    struct vg_tags tags;
    struct vg_packing packing;     /* the shape, aspect and interlacing of its frames; no layout yet */
    const char *container, *codec; /* FFmpeg's names */
    int bit_depth;
    const char *transfer;                /* "pq", "hlg" or "linear"; NULL for the rest */
    bool rate_assumed;                   /* neither the request nor the file gives a frame rate */
    struct vg_frame_shape smaller_track; /* the size of a video track that was skipped, if any */
    bool titled;                         /* its title, and the other track's, say which eye each is */
    bool stereo_edit_units;              /* a 3D DCP: two frames make an edit unit, which its timecode counts */
};

struct vg_inspect_params {
    struct vg_location location;
    bool one_track;    /* only the main picture is wanted, even if the file has two */
    double frame_rate; /* as in vg_input */
    struct vg_heartbeat heartbeat;
};

/* Fills one of `tracks`, which start zeroed, or two if the file has a track for each eye, the left first. Free their
 * plans even if this fails. */
enum vg_status vg_inspect_tracks(const struct vg_inspect_params *params, struct vg_track_info *tracks, int *count,
                                 struct vg_error *error);

/* Completes the tags from a track's first frame, and sets the packing, bit depth and transfer. A valid
 * `container_aspect` overrides the frame's sample aspect. */
void vg_track_info_read_frame(struct vg_track_info *track, const AVFrame *frame, AVRational container_aspect);

/* Gives the timecode of a track's first frame, and returns whether that came from a tag. Without one, it counts from
 * 0, or from a sequence's first number. */
bool vg_track_start_timecode(const struct vg_track_info *track, struct vg_timecode *start);
