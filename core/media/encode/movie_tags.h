/* Carries the tags, reel names and chapters of a movie's sources over to it. Of two sources, each adds what the other
 * lacks, and where they disagree the left's is kept. */
#pragma once

#include "core/media/encode/writer.h"

/* The muxer's first streams are its video tracks. */
enum vg_status vg_movie_tags_add(AVFormatContext *muxer, const struct vg_writer_params *params, struct vg_error *error);

/* Muxers leave out what they have no place for, and do not say so. This reads the finished movie, and notes which tags
 * and reel names it lacks. */
enum vg_status vg_movie_tags_check(const struct vg_writer_params *params, struct vg_error *error);

/* Whether a tag describes the camera or where it stood. Those are never written. */
bool vg_is_camera_tag(const char *key);
