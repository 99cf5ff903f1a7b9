/* The clip that a render reads: its plan, and what it declares about its frames. */
#pragma once

#include "core/media/encode/writer.h"
#include "core/media/render/frames.h"
#include "core/media/stereo/tags.h"

/* It points into itself, so it cannot be moved while open. */
struct vg_render_source {
    const struct vg_input *input;
    struct vg_plan plan;
    struct vg_timeline timeline;
    int first, count; /* the pairs to render */

    struct vg_frame_reader frames;
    struct vg_packet_reader packets[2]; /* by track; each holds the packet of its track's first frame */

    bool is_tagged;           /* it declares its layout, rightly or not */
    bool has_unread_channels; /* as in vg_photo, of a track's first file */

    /* Of the first frame to render; of its deeper eye, if they differ */
    struct vg_frame_format format;
    AVFrame *properties; /* its side data and metadata, without its picture */
    struct vg_tags tags;
    AVMasteringDisplayMetadata mastering;
    AVContentLightMetadata light_level;
};

/* `plan` is vg_clip_probe's. Borrows the input. Close the source even if this fails. */
enum vg_status vg_render_source_open(struct vg_render_source *source, const struct vg_input *input, const json_t *plan,
                                     int threads, struct vg_error *error);
void vg_render_source_close(struct vg_render_source *source);

/* As vg_frame_reader_read. A frame that names no matrix gets that of `format`. */
enum vg_status vg_render_source_read(struct vg_render_source *source, const struct vg_eye_request requests[VG_EYES],
                                     AVFrame *frames[VG_EYES], struct vg_error *error);

/* When a pair's frame in that slot is shown, after the first frame to render. */
double vg_render_source_time_s(const struct vg_render_source *source, int pair, int slot);

bool vg_render_source_has_sound(const struct vg_render_source *source, int track);

/* The part of that track's file that goes with the pairs to render. */
struct vg_excerpt vg_render_source_excerpt(const struct vg_render_source *source, int track);

/* The name of the tape or camera roll, or NULL. */
const char *vg_render_source_reel_name(const struct vg_render_source *source, int track);
