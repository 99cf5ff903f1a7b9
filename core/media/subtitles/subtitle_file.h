/* Reads an SRT or WebVTT file, whatever its name, into JSON that a worker can send:
 *
 *   {"format": "srt", "encoding": "WINDOWS-1252", "encoding_guessed": true,
 *    "cues": [{"start_ms": 100, "end_ms": 800, "text": "Hello.", "styles": "000000"}]}
 *
 * A cue with a position of its own also has "y" and "anchor", as in position.h, or "may_be_anywhere".
 * There is at least one cue. They are in order of their start, without empty ones and exact repeats. */
#pragma once

#include "core/media/io/file.h"

#include <jansson.h>

/* `encoding` is that of a file that is not UTF-8, or NULL to detect it. Messages start with the location's name. */
enum vg_status vg_subtitle_file_read(const struct vg_location *location, const char *encoding, json_t **parsed,
                                     struct vg_error *error);
