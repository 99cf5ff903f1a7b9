/* The height at which a subtitle file puts one of its cues. */
#pragma once

enum vg_position_kind {
    VG_POSITION_USUAL,
    VG_POSITION_GIVEN,
    VG_POSITION_UNKNOWN, /* it is in pixels of an unknown picture, or in a region or direction of its own */
};

struct vg_cue_position {
    enum vg_position_kind kind;

    /* If it is given: the point that lies `anchor` of the way down the text is `y` of the way down the picture. */
    double y, anchor;
};

/* Each leaves `position` as it is if the text says nothing of it. The first reads one of the {\...} overrides that SRT
 * borrows from ASS, and the second what follows a cue's times: WebVTT's settings, or SRT's coordinates. */
void vg_position_read_override(struct vg_cue_position *position, const char *override);
void vg_position_read_settings(struct vg_cue_position *position, const char *settings);
