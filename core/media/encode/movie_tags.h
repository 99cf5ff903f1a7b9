/* Carries the tags, reel names and chapters of a movie's sources over to it. Of two sources, each adds what the other
 * lacks. Where they disagree the left's is kept, and a note says so. */
#pragma once

#include "core/media/encode/writer.h"

/* The muxer's first streams are its video tracks. */
enum vg_status vg_movie_tags_add(AVFormatContext *muxer, const struct vg_writer_params *params, struct vg_error *error);
