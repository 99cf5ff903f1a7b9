#include "core/media/dcp/playlist.h"

#include "core/media/dcp/xml.h"
#include "core/media/io/limits.h"

#include <stdio.h>
#include <string.h>

#define REEL "CompositionPlaylist/ReelList/Reel"

struct reader {
    const char *name;
    struct vg_playlist *playlist;
    struct vg_playlist_reel reel; /* the one being read */
    int intrinsic_duration;       /* of its picture; -1 if not given */
};

static void start_reel(struct reader *self)
{
    self->reel = (struct vg_playlist_reel){ .duration = -1 };
    self->intrinsic_duration = -1;
}

static enum vg_status refuse_value(const struct reader *self, const char *field, struct vg_error *error)
{
    return vg_fail(error, VG_UNREADABLE, "reel %d of %s has an invalid %s; export the package again",
                   self->playlist->reels.count + 1, self->name, field);
}

static enum vg_status read_count(const struct reader *self, const char *field, const char *text, int *count,
                                 struct vg_error *error)
{
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < 0)
        return refuse_value(self, field, error);
    if (value > VG_MAX_CLIP_FRAMES)
        return vg_fail_too_many_frames(error, self->name);

    *count = (int)value;
    return VG_OK;
}

/* A rate is a numerator and a denominator, as "24 1". */
static enum vg_status read_edit_rate(struct reader *self, const char *text, struct vg_error *error)
{
    char *end;
    long long numerator = strtoll(text, &end, 10), denominator = strtoll(end, &end, 10);
    if (*end || numerator < 1 || denominator < 1)
        return refuse_value(self, "EditRate", error);

    self->reel.edit_rate = (double)numerator / (double)denominator;
    return VG_OK;
}

static enum vg_status read_picture_field(struct reader *self, const char *field, const char *text,
                                         struct vg_error *error)
{
    struct vg_playlist_reel *reel = &self->reel;

    if (strcmp(field, "Id") == 0)
        snprintf(reel->asset_id, sizeof reel->asset_id, "%s", text);
    if (strcmp(field, "KeyId") == 0)
        reel->encrypted = *text;
    if (strcmp(field, "EditRate") == 0)
        return read_edit_rate(self, text, error);
    if (strcmp(field, "IntrinsicDuration") == 0)
        return read_count(self, field, text, &self->intrinsic_duration, error);
    if (strcmp(field, "EntryPoint") == 0)
        return read_count(self, field, text, &reel->entry_point, error);
    if (strcmp(field, "Duration") == 0)
        return read_count(self, field, text, &reel->duration, error);
    return VG_OK;
}

static enum vg_status add_reel(struct reader *self, struct vg_error *error)
{
    struct vg_playlist_reel reel = self->reel;
    if (reel.duration < 0 && self->intrinsic_duration >= 0) {
        reel.duration = self->intrinsic_duration - reel.entry_point;
        if (reel.duration < 0)
            return refuse_value(self, "EntryPoint", error);
    }

    if (self->playlist->reels.count == VG_MAX_PACKAGE_REELS)
        return vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d reels; give each reel's MXF file",
                       self->name, VG_MAX_PACKAGE_REELS);

    start_reel(self);
    return vg_list_add(&self->playlist->reels, reel) ? VG_OK : vg_fail_memory(error);
}

/* What follows `prefix` in `path`, or NULL. */
static const char *after(const char *path, const char *prefix)
{
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

static enum vg_status visit(void *context, const char *path, const char *text, struct vg_error *error)
{
    struct reader *self = context;
    const char *mono_field = after(path, REEL "/AssetList/MainPicture/");
    const char *stereo_field = after(path, REEL "/AssetList/MainStereoscopicPicture/");

    if (mono_field || stereo_field) {
        self->reel.stereoscopic = stereo_field;
        return read_picture_field(self, stereo_field ? stereo_field : mono_field, text, error);
    }

    return strcmp(path, REEL) == 0 ? add_reel(self, error) : VG_OK;
}

enum vg_status vg_playlist_read(const struct vg_location *location, struct vg_playlist *playlist,
                                struct vg_error *error)
{
    *playlist = (struct vg_playlist){ 0 };
    struct reader self = { .name = location->name, .playlist = playlist };
    start_reel(&self);

    enum vg_status status = vg_xml_read(location, visit, &self, error);
    if (!status && playlist->reels.count == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s has no reels: it may be an IMF playlist, and only a DCP's is read; give the MXF file of "
                       "each eye",
                       location->name);
    return status;
}

void vg_playlist_free(struct vg_playlist *playlist)
{
    free(playlist->reels.items);
    *playlist = (struct vg_playlist){ 0 };
}
