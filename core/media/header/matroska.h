/* The video tracks of a Matroska or WebM file (RFC 9559). */
#pragma once

#include "core/media/header/track_header.h"
#include "core/media/io/file.h"

enum { VG_MATROSKA_SEGMENT = 0x18538067 };

/* Appends to `headers`. Whatever cannot be parsed is left zero. Returns false if memory runs out. */
bool vg_matroska_read_tracks(const struct vg_file *file, struct vg_track_headers *headers);
