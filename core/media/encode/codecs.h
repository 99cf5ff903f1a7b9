/* The codecs and the kinds of file that can be written, as tables. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

enum { VG_MAX_CODEC_PROFILES = 3 };

/* Options are FFmpeg's, as "name=value name=value". */
struct vg_codec_profile {
    const char *pixels; /* FFmpeg's names of the pixel formats that it takes, separated by commas */
    const char *options;
};

struct vg_codec {
    const char *name;    /* as the option `codec` spells it */
    const char *title;   /* for people */
    const char *encoder; /* FFmpeg's name */

    struct vg_codec_profile profiles[VG_MAX_CODEC_PROFILES + 1]; /* ends in one with no pixels */
    const char *options;                                         /* for every profile */
    double compression;                                          /* a typical ratio, for estimating a file's size */

    enum AVCodecID id;

    /* What it requires of Y'CbCr, having no way to declare anything else; 0 if it takes any. */
    enum AVColorRange range;
    enum AVColorSpace matrix;

    int min_width, min_height;
    bool needs_even_width;
    bool codes_fields;
    bool has_captions, has_icc_profile; /* its encoder writes those that a frame carries */
};

/* A container, or a kind of picture file. Lists are separated by commas. */
struct vg_file_type {
    const char *title;
    const char *extensions;
    const char *codecs; /* by our names; of two that keep as much of a source, the first is chosen */

    const char *muxer; /* FFmpeg's name; NULL for a picture file, to which none of the rest applies */

    const char *sound_codecs;   /* FFmpeg's names of those that are copied */
    enum AVCodecID sound_codec; /* to which the rest are converted */
    int sound_rate;             /* at which they are; 0 for their own */

    bool has_one_track;     /* of video */
    bool has_constant_rate; /* only */
    bool has_chapters;
    bool tags_orientation, tags_layout, tags_eye_order;
};

/* NULL if there is none of that name. */
const struct vg_codec *vg_codec_named(const char *name);

/* By the path's extension, in any letter case. NULL if no such file is written. */
const struct vg_file_type *vg_file_type_of(const char *path);
