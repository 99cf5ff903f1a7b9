/* The boxes of a HEIF picture (ISO/IEC 23008-12), for what libheif 1.15 does not report: which two images are a stereo
 * pair, and what Apple's spatial photos say about them. In each call, `name` is for messages. */
#pragma once

#include "core/media/io/file.h"
#include "core/media/still/photo_info.h"

/* Whether it is a HEIF picture in HEVC, which is the kind that is read. */
bool vg_heif_is_heic(const struct vg_file *file);

/* Fails if it is any other HEIF picture, such as AVIF, which would pass for an MP4 that has lost its index. */
enum vg_status vg_heif_refuse_others(const struct vg_file *file, const char *name, struct vg_error *error);

/* Adds to `photo` what the file says. Fails if it is truncated. */
enum vg_status vg_heif_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                               struct vg_error *error);

/* Makes a named view the primary image, in a copy of the file's `size` bytes. Returns false if it lacks the view. */
bool vg_heif_select_view(const struct vg_file *file, uint8_t *bytes, size_t size, const struct vg_photo_view *view);
