/* What one file or sequence holds: its tracks, indexed, and what their tags and first frames say. */
#pragma once

#include "core/media/decode/track.h"
#include "core/media/demux/scan.h"
#include "core/media/stereo/tags.h"

struct vg_track_survey {
    struct vg_location location;
    struct vg_track_plan plan;
    struct vg_tags tags;
    struct vg_packing packing; /* the shape of its frames; no layout yet */
    const char *container, *codec;
    int bit_depth;
    const char *transfer;   /* "pq", "hlg" or "linear"; NULL for the rest */
    double start_s;         /* by the container's clock */
    bool second_view;       /* as in vg_scan */
    int losses, first_loss; /* likewise */
    bool rate_assumed;
    struct vg_frame_shape smaller_track; /* of a video track that was passed over, if any */
};

struct vg_survey_params {
    struct vg_location location;
    bool one_track;    /* only the main picture is wanted, even if the file has two */
    double frame_rate; /* as in vg_input */
    struct vg_heartbeat heartbeat;
};

/* Fills one of `tracks`, which start zeroed, or two if the file has one for each eye, the left first. Free their
 * indexes even if this fails. */
enum vg_status vg_survey(const struct vg_survey_params *params, struct vg_track_survey *tracks, int *count,
                         struct vg_error *error);

/* Adds what a track's first frame says to its tags, packing, bit depth and transfer. */
void vg_survey_frame(struct vg_track_survey *track, const AVFrame *frame, AVRational container_aspect);
