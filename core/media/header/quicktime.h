/* The video tracks of a QuickTime or MP4 file (ISO/IEC 14496-12), with Google's and Apple's stereo boxes. */
#pragma once

#include "core/media/header/track_header.h"
#include "core/media/io/file.h"

/* Appends to `headers`. Whatever cannot be parsed is left zero. Returns false if memory runs out. */
bool vg_quicktime_read_tracks(const struct vg_file *file, struct vg_track_headers *headers);
