#include "core/media/clip/reels.h"

#include "core/media/dcp/package.h"
#include "core/media/io/limits.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Relative. It tells 23.976 from 24. */
static const double RATE_TOLERANCE = 1e-4;

struct joiner {
    const struct vg_inspect_params *params;
    struct vg_track_info *track; /* the first reel's description, with the plan of the whole package */
    int indexed_packets;         /* in the reels' files so far, whether they are played or not */
    int played_packets;
    AVRational rate;
};

static double edit_rate_of(const struct vg_track_info *file)
{
    return av_q2d(file->plan.index.rate) / (file->stereo_edit_units ? 2 : 1);
}

/* Checks a reel's file against what the playlist says of it. */
static enum vg_status check_file(const struct vg_track_info *file, const struct vg_playlist_reel *reel,
                                 struct vg_error *error)
{
    const char *name = file->location.name;
    const struct vg_index *index = &file->plan.index;

    if (strcmp(file->container, "mxf") != 0 || strcmp(file->codec, "jpeg2000") != 0 ||
        index->frame_count != index->packet_count)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is not JPEG 2000 in MXF, the only picture that is read in a DCP; give that file by itself",
                       name);

    if (file->stereo_edit_units != reel->stereoscopic)
        return vg_fail(error, VG_UNREADABLE, "%s is %s, but its playlist says %s; export the package again", name,
                       file->stereo_edit_units ? "3D" : "2D", reel->stereoscopic ? "3D" : "2D");

    if (reel->edit_rate > 0 && fabs(edit_rate_of(file) / reel->edit_rate - 1) > RATE_TOLERANCE)
        return vg_fail(error, VG_UNREADABLE,
                       "%s has an edit rate of %.5g, but its playlist says %.5g; export the package again", name,
                       edit_rate_of(file), reel->edit_rate);
    return VG_OK;
}

/* Checks a reel's file against the first reel's. */
static enum vg_status check_alike(const struct joiner *self, const struct vg_track_info *file, struct vg_error *error)
{
    struct vg_frame_shape first = self->track->packing.shapes[0], shape = file->packing.shapes[0];
    const char *difference = NULL;

    if (file->stereo_edit_units != self->track->stereo_edit_units)
        difference = "one is 2D and the other 3D";
    else if (av_cmp_q(file->plan.index.rate, self->rate) != 0)
        difference = "their edit rates differ";
    else if (shape.width != first.width || shape.height != first.height)
        difference = "their pictures differ in size";
    else
        return VG_OK;

    return vg_fail(error, VG_UNSUPPORTED,
                   "%s cannot follow the first reel of %s, since %s; give each reel's MXF file by itself",
                   file->location.name, self->params->location.name, difference);
}

static enum vg_status select_packets(struct joiner *self, const struct vg_track_info *file,
                                     const struct vg_playlist_reel *listed, struct vg_reel *reel,
                                     struct vg_error *error)
{
    int per_unit = file->stereo_edit_units ? 2 : 1, units = file->plan.index.packet_count / per_unit;
    int duration = listed->duration < 0 ? units - listed->entry_point : listed->duration;
    if (duration < 0 || listed->entry_point + duration > units)
        return vg_fail(error, VG_TRUNCATED,
                       "%s has %d frames, but its playlist needs %d; copy or export the package again",
                       file->location.name, units, listed->entry_point + FFMAX(duration, 0));

    reel->first_packet = listed->entry_point * per_unit;
    reel->packet_count = duration * per_unit;
    self->played_packets += reel->packet_count;
    self->indexed_packets += file->plan.index.packet_count;
    if (self->indexed_packets > VG_MAX_CLIP_FRAMES)
        return vg_fail_too_many_frames(error, self->params->location.name);
    return VG_OK;
}

/* The package takes its description from its first reel. Its timecode counts from its own start. */
static void describe_package(struct joiner *self, const struct vg_track_info *file)
{
    struct vg_track_plan plan = self->track->plan;

    *self->track = *file;
    self->track->location = self->params->location;
    self->track->plan = plan;
    self->track->scan = (struct vg_scan){ 0 };
    self->track->tags.timecode[0] = '\0';
    self->rate = file->plan.index.rate;
}

static enum vg_status add_reel(struct joiner *self, const struct vg_playlist_reel *listed, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_inspect_params params = {
        .location = vg_package_file(&self->params->location, listed->path, path),
        .one_track = true,
        .heartbeat = self->params->heartbeat,
    };
    vg_heartbeat_send(params.heartbeat);

    struct vg_track_info file = { 0 };
    int track_count;
    enum vg_status status = vg_inspect_tracks(&params, &file, &track_count, error);

    /* From here the package's plan owns the file's. */
    struct vg_reel *reel = &self->track->plan.reels[self->track->plan.reel_count++];
    reel->track = file.plan;
    snprintf(reel->file, sizeof reel->file, "%s", listed->path);
    if (status || (status = check_file(&file, listed, error)))
        return status;

    if (self->track->plan.reel_count == 1)
        describe_package(self, &file);
    status = check_alike(self, &file, error);
    return status ? status : select_packets(self, &file, listed, reel, error);
}

static enum vg_status join_reels(struct joiner *self, const struct vg_playlist *playlist, struct vg_error *error)
{
    struct vg_track_plan *plan = &self->track->plan;
    *plan = (struct vg_track_plan){
        .kind = VG_TRACK_VIDEO,
        .xyz = true,
        .reels = calloc((size_t)playlist->reels.count, sizeof *plan->reels),
    };
    if (!plan->reels)
        return vg_fail_memory(error);

    for (int i = 0; i < playlist->reels.count; i++)
        if (add_reel(self, &playlist->reels.items[i], error))
            return error->status;

    if (self->played_packets == 0)
        return vg_fail(error, VG_NOT_VIDEO, "the playlist of %s plays no frames; export the package again",
                       self->params->location.name);

    return vg_index_init_uniform(&plan->index, self->played_packets, self->rate, error);
}

enum vg_status vg_inspect_package(const struct vg_inspect_params *params, struct vg_track_info *track,
                                  struct vg_error *error)
{
    struct joiner self = { .params = params, .track = track };
    struct vg_playlist playlist;

    bool failed = vg_package_read(&params->location, &playlist, error) || join_reels(&self, &playlist, error);
    vg_playlist_free(&playlist);
    return failed ? error->status : VG_OK;
}
