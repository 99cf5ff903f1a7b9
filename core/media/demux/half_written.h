/* Finds a picture whose last part was never written. In an uncompressed file, such as DPX, those zeros decode as a
 * black bar. In a sequence the files beside it tell the two apart; in a still, the byte at which the zeros start. */
#pragma once

#include "core/media/io/file.h"
#include "core/media/io/sequence.h"

bool vg_still_is_half_written(const struct vg_file *file);

/* `file` is frame `number` of a sequence that has the frames in `span`. A file that cannot be read proves nothing. */
bool vg_picture_is_half_written(const struct vg_file *file, const struct vg_location *pattern, int number,
                                struct vg_number_span span);
