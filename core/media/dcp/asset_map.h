/* A package's asset map (SMPTE 429-9, and Interop), which gives the file of each asset. */
#pragma once

#include "core/media/io/file.h"
#include "core/util/list.h"

enum { VG_ASSET_ID_SIZE = 64, VG_ASSET_PATH_SIZE = 256 };

struct vg_asset {
    char id[VG_ASSET_ID_SIZE];
    char path[VG_ASSET_PATH_SIZE]; /* within the package's folder */
    int chunk_count;               /* above 1 if the asset is split into files, of which `path` is the last */
};

struct vg_asset_map {
    VG_LIST(struct vg_asset) assets;
};

/* `map` starts zeroed. Free its list even if this fails. */
enum vg_status vg_asset_map_read(const struct vg_location *location, struct vg_asset_map *map, struct vg_error *error);

/* Returns NULL if the map does not list it. */
const struct vg_asset *vg_asset_map_find(const struct vg_asset_map *map, const char *id);
