/* Resampling with pixel centres aligned: area averaging to scale down, and bilinear interpolation to scale up. */
#pragma once

#include "core/image/image.h"

/* Fills `to`, which is already allocated, from the whole of `from`. */
enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error);
enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error);

/* Fills only the rows of `to` from `first` to before `end`, as vg_plane_resize would. */
enum vg_status vg_plane_resize_rows(const struct vg_plane *from, const struct vg_plane *to, int first, int end,
                                    struct vg_error *error);

/* A contrast stretch: (level - black) x gain. It is applied before the averages are rounded, so that a dark or flat
 * picture keeps the precision that averaging gives it. The gain must be under 128. */
struct vg_stretch {
    uint8_t black;
    double gain;
};
#define VG_NO_STRETCH ((struct vg_stretch){ 0, 1 })

enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error);

/* A channel of 16-bit samples, which are either read where they lie or loaded a row at a time. */
struct vg_word_source {
    struct vg_size size;

    /* Without `load`: rows that are each followed by VG_PLANE_PADDING readable bytes. */
    const uint8_t *data;
    ptrdiff_t stride;
    int shift; /* the left shift that fills 16 bits */

    /* Fills row y, and may write VG_PLANE_PADDING bytes past it. */
    void (*load)(const void *context, int y, uint16_t *row);
    const void *context;
};

/* Fills `to`, which has no gap between its rows. A result may be too low by one for each sample that it averages down,
 * and one for each across. */
enum vg_status vg_words_resize(const struct vg_word_source *from, uint16_t *to, struct vg_size size,
                               struct vg_error *error);
