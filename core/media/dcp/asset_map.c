#include "core/media/dcp/asset_map.h"

#include "core/media/dcp/xml.h"
#include "core/media/io/limits.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define ASSET "AssetMap/AssetList/Asset"

struct reader {
    const char *name;
    struct vg_asset_map *map;
    struct vg_asset asset; /* the one being read */
};

static bool leaves_folder(const char *path)
{
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            return true;
    }
    return false;
}

static bool has_control_character(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            return true;
    return false;
}

/* Interop may write a path as a URL, whose root is the package's folder. */
static enum vg_status read_path(struct reader *self, const char *path, struct vg_error *error)
{
    if (strncasecmp(path, "file:", strlen("file:")) == 0)
        path += strlen("file:");
    path += strspn(path, "/");

    if (strlen(path) >= VG_ASSET_PATH_SIZE)
        return vg_fail(error, VG_TOO_LARGE, "%s has a path over the limit of %d bytes; export the package again",
                       self->name, VG_ASSET_PATH_SIZE - 1);
    if (!*path || has_control_character(path) || leaves_folder(path))
        return vg_fail(error, VG_PATH_REFUSED,
                       "%s has a path that names no file inside the package's folder; export the package again",
                       self->name);

    snprintf(self->asset.path, sizeof self->asset.path, "%s", path);
    self->asset.chunk_count++;
    return VG_OK;
}

static enum vg_status add_asset(struct reader *self, struct vg_error *error)
{
    struct vg_asset asset = self->asset;
    self->asset = (struct vg_asset){ 0 };
    if (!asset.chunk_count)
        return VG_OK;

    if (self->map->assets.count == VG_MAX_PACKAGE_ASSETS)
        return vg_fail(error, VG_TOO_LARGE, "%s lists more than the limit of %d files; give the picture's MXF file",
                       self->name, VG_MAX_PACKAGE_ASSETS);
    return vg_list_add(&self->map->assets, asset) ? VG_OK : vg_fail_memory(error);
}

static enum vg_status visit(void *context, const char *path, const char *text, struct vg_error *error)
{
    struct reader *self = context;

    if (strcmp(path, ASSET "/Id") == 0)
        snprintf(self->asset.id, sizeof self->asset.id, "%s", text);
    if (strcmp(path, ASSET "/ChunkList/Chunk/Path") == 0)
        return read_path(self, text, error);
    return strcmp(path, ASSET) == 0 ? add_asset(self, error) : VG_OK;
}

enum vg_status vg_asset_map_read(const struct vg_location *location, struct vg_asset_map *map, struct vg_error *error)
{
    struct reader self = { .name = location->name, .map = map };
    return vg_xml_read(location, visit, &self, error);
}

const struct vg_asset *vg_asset_map_find(const struct vg_asset_map *map, const char *id)
{
    for (int i = 0; i < map->assets.count; i++)
        if (strcasecmp(map->assets.items[i].id, id) == 0)
            return &map->assets.items[i];
    return NULL;
}
