/* A digital cinema package (DCP), given as its folder or as one of its XML files. Every file is opened through
 * vg_file_open, and so is held to the location's roots. */
#pragma once

#include "core/media/dcp/playlist.h"

#include <limits.h>

/* Whether it is a folder with an asset map, or is a playlist, an asset map or a packing list. */
bool vg_is_package(const struct vg_location *location);

/* Reads the playlist that was given, or else the package's only one, or else its only stereoscopic one. Each reel then
 * has an unencrypted picture, and its path. Free the playlist even if this fails. */
enum vg_status vg_package_read(const struct vg_location *package, struct vg_playlist *playlist, struct vg_error *error);

/* The location of one of a package's files. Its path is written to `path`, which the result borrows. */
struct vg_location vg_package_file(const struct vg_location *package, const char *file, char path[PATH_MAX]);
