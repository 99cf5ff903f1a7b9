#include "core/media/dcp/package.h"

#include "core/media/dcp/xml.h"
#include "core/media/io/limits.h"
#include "core/util/files.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LISTED_NAMES_SIZE = 400 }; /* of the playlists that a message lists */

static const char playlist_root[] = "CompositionPlaylist";

struct vg_location vg_package_file(const struct vg_location *package, const char *file, char path[PATH_MAX])
{
    struct stat info;
    if (stat(package->path, &info) == 0 && S_ISDIR(info.st_mode)) {
        vg_path_join(path, package->path, file);
    } else {
        int folder_length = (int)(basename(package->path) - package->path);
        snprintf(path, PATH_MAX, "%.*s%s", folder_length, package->path, file);
    }
    return vg_location_from_path(path, package->roots);
}

/* SMPTE names the asset map ASSETMAP.xml, and Interop ASSETMAP. Some disk formats change a name's case. If there are
 * several, the last in byte order wins, so that every machine chooses the same. */
static enum vg_status find_asset_map(const struct vg_location *package, char name[NAME_MAX + 1], struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location location = vg_package_file(package, ".", path);
    location.name = package->name;

    DIR *folder;
    enum vg_status status = vg_folder_open(&location, &folder, error);
    if (status)
        return status;

    *name = '\0';
    for (const struct dirent *entry; (entry = readdir(folder));) {
        bool matches = strcasecmp(entry->d_name, "ASSETMAP.xml") == 0 || strcasecmp(entry->d_name, "ASSETMAP") == 0;
        if (matches && strcmp(entry->d_name, name) > 0)
            snprintf(name, NAME_MAX + 1, "%s", entry->d_name);
    }
    closedir(folder);

    if (*name)
        return VG_OK;
    return vg_fail(error, VG_UNREADABLE,
                   "%s has no ASSETMAP beside it; give the path of the whole DCP, or upload its picture's MXF file",
                   package->name);
}

bool vg_is_package(const struct vg_location *location)
{
    char root[VG_XML_NAME_SIZE], name[NAME_MAX + 1];
    struct vg_error ignored;

    enum vg_status status = vg_xml_root(location, root, &ignored);
    if (status == VG_NOT_VIDEO) /* a folder */
        return find_asset_map(location, name, &ignored) == VG_OK;
    return strcmp(root, playlist_root) == 0 || strcmp(root, "AssetMap") == 0 || strcmp(root, "PackingList") == 0;
}

static enum vg_status read_asset_map(const struct vg_location *package, struct vg_asset_map *map,
                                     struct vg_error *error)
{
    char name[NAME_MAX + 1], path[PATH_MAX];
    enum vg_status status = find_asset_map(package, name, error);
    if (status)
        return status;

    struct vg_location location = vg_package_file(package, name, path);
    return vg_asset_map_read(&location, map, error);
}

/* `error` is set only if the file cannot be opened. */
static bool is_playlist(const struct vg_location *location, struct vg_error *error)
{
    char root[VG_XML_NAME_SIZE];
    return vg_xml_root(location, root, error) == VG_OK && strcmp(root, playlist_root) == 0;
}

static bool has_stereoscopic_reel(const struct vg_playlist *playlist)
{
    for (int i = 0; i < playlist->reels.count; i++)
        if (playlist->reels.items[i].stereoscopic)
            return true;
    return false;
}

/* The playlists of a package that are equally good. */
struct candidates {
    int count;
    bool stereoscopic;
    const struct vg_asset *last;
    char names[LISTED_NAMES_SIZE];
};

static enum vg_status add_candidate(struct candidates *candidates, const struct vg_asset *asset,
                                    const struct vg_location *location, struct vg_error *error)
{
    struct vg_playlist playlist;
    enum vg_status status = vg_playlist_read(location, &playlist, error);
    bool stereoscopic = has_stereoscopic_reel(&playlist);
    vg_playlist_free(&playlist);
    if (status || (candidates->stereoscopic && !stereoscopic))
        return status;

    if (stereoscopic && !candidates->stereoscopic)
        *candidates = (struct candidates){ .stereoscopic = true };

    size_t length = strlen(candidates->names);
    snprintf(candidates->names + length, sizeof candidates->names - length, "%s%s", length ? ", " : "", asset->path);
    candidates->last = asset;
    candidates->count++;
    return VG_OK;
}

/* An asset map does not say what its assets are, so each is recognised by its first bytes. One that cannot be opened
 * may be sound or subtitles, and matters only if no playlist is found. */
static enum vg_status read_only_playlist(const struct vg_location *package, const struct vg_asset_map *map,
                                         struct vg_playlist *playlist, struct vg_error *error)
{
    struct candidates candidates = { 0 };
    struct vg_error unopened = { 0 };
    char path[PATH_MAX];

    for (int i = 0, playlists = 0; i < map->assets.count; i++) {
        struct vg_location location = vg_package_file(package, map->assets.items[i].path, path);
        if (!is_playlist(&location, &unopened))
            continue;

        if (++playlists > VG_MAX_PACKAGE_PLAYLISTS)
            return vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d playlists; give the path of one CPL",
                           package->name, VG_MAX_PACKAGE_PLAYLISTS);
        if (add_candidate(&candidates, &map->assets.items[i], &location, error))
            return error->status;
    }

    if (candidates.count == 0 && unopened.status)
        return vg_fail(error, unopened.status, "no composition playlist (CPL) is found in %s, and %s", package->name,
                       unopened.detail);
    if (candidates.count == 0)
        return vg_fail(error, VG_UNREADABLE, "%s has no composition playlist (CPL); copy the whole package again",
                       package->name);
    if (candidates.count > 1)
        return vg_fail(error, VG_UNSUPPORTED, "%s has %d compositions; give the path of one CPL: %s", package->name,
                       candidates.count, candidates.names);

    struct vg_location location = vg_package_file(package, candidates.last->path, path);
    return vg_playlist_read(&location, playlist, error);
}

static enum vg_status find_picture(const struct vg_asset_map *map, struct vg_playlist_reel *reel, int number,
                                   const char *name, struct vg_error *error)
{
    if (reel->encrypted)
        return vg_fail_encrypted(error, name);
    if (!*reel->asset_id)
        return vg_fail(error, VG_NOT_VIDEO, "reel %d of %s has no picture; export the package again", number, name);

    const struct vg_asset *asset = vg_asset_map_find(map, reel->asset_id);
    if (!asset)
        return vg_fail(error, VG_UNREADABLE,
                       "the picture of reel %d of %s is not in its ASSETMAP; if this is a version file (VF), give the "
                       "original version (OV), or a package that holds every reel",
                       number, name);
    if (asset->chunk_count > 1)
        return vg_fail(error, VG_UNSUPPORTED,
                       "the picture of reel %d of %s is split into %d files; export the package to one volume", number,
                       name, asset->chunk_count);

    memcpy(reel->path, asset->path, sizeof reel->path);
    return VG_OK;
}

enum vg_status vg_package_read(const struct vg_location *package, struct vg_playlist *playlist, struct vg_error *error)
{
    *playlist = (struct vg_playlist){ 0 };
    struct vg_asset_map map = { 0 };

    enum vg_status status = read_asset_map(package, &map, error);
    if (!status)
        status = is_playlist(package, &(struct vg_error){ 0 }) ? vg_playlist_read(package, playlist, error)
                                                               : read_only_playlist(package, &map, playlist, error);

    for (int i = 0; !status && i < playlist->reels.count; i++)
        status = find_picture(&map, &playlist->reels.items[i], i + 1, package->name, error);

    free(map.assets.items);
    return status;
}
