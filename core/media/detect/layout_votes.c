#include "core/media/detect/layout_votes.h"

#include "core/image/resize.h"
#include "core/media/detect/depth_map.h"
#include "core/media/detect/epipolar_curves.h"
#include "core/media/detect/similarity.h"
#include "core/media/detect/small_object.h"
#include "core/media/io/limits.h"
#include "core/media/stereo/unpack.h"
#include "core/util/arithmetic.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

static const struct {
    double min_dominance, max_gap_gradient, min_combing, max_same_eye_difference, min_anaglyph_parallax,
        min_anaglyph_share;
    int min_gap_rows, min_anaglyph_matches, appearance_samples;
} tuning = {
    /* Ratio of matched shares. A picture that repeats both ways is a tiling, unless one way matches far better. */
    .min_dominance = 1.5,
    /* Luma levels. Frame packing's gap is blank. */
    .max_gap_gradient = 1,
    /* Rows. A thinner gap cannot be distinguished from the edge of a picture. */
    .min_gap_rows = 4,
    /* Ratio of the difference between adjacent lines to that between alternate ones. It is under 1 in a 2D picture. */
    .min_combing = 1.1,
    /* Ratio of an eye's change over time to its difference from the other eye. */
    .max_same_eye_difference = 0.85,
    /* Share of the width, and patches. The colour channels of a 2D picture match too, but with no parallax. */
    .min_anaglyph_parallax = 0.003,
    .min_anaglyph_matches = 20,
    /* Of the textured patches. It is less than for two eyes, since coloured things look different in each channel. */
    .min_anaglyph_share = 0.2,
    /* That are taken once one of them is suspect. */
    .appearance_samples = 3,
};

struct sample {
    struct vg_packing packing;
    struct vg_size wanted; /* as in vg_source */
    struct vg_layout_sample source;
    const AVFrame *frames[VG_LAYOUT_SAMPLE_FRAMES];
    int read_count;                             /* the last of those that were read is NULL if the sample has ended */
    struct vg_sketch sketches[2 * VG_EYES];     /* the left and right eyes of one moment, then of the next */
    struct vg_extent extents[VG_LAYOUTS];       /* of the eyes, by each layout that was tried */
    enum vg_appearance appearances[VG_LAYOUTS]; /* likewise */
    struct vg_error *error;                     /* once its status is set, every further step does nothing */
};

/* Reads up to that frame. Returns false if the sample ends before it, or on failure. */
static bool has_frame(struct sample *self, int index)
{
    while (self->read_count <= index && !self->error->status &&
           (self->read_count == 0 || self->frames[self->read_count - 1])) {
        self->source.read(self->source.context, self->read_count, &self->frames[self->read_count], self->error);
        self->read_count++;
    }
    return !self->error->status && self->frames[index];
}

/* Unpacks a pair from those two frames, which may be one. Returns NULL if the sample lacks them, if the eyes are too
 * small, or on failure. */
static struct vg_pair *unpack_pair(struct sample *self, const struct vg_packing *packing, int first, int second)
{
    struct vg_eye_format format = vg_packing_format(packing);
    if (vg_min(format.width, format.height) < VG_MIN_EYE_SIDE || !has_frame(self, second))
        return NULL;

    const AVFrame *other = vg_layout_has_frame_per_eye(packing->layout) ? self->frames[second] : NULL;
    struct vg_pair *pair;
    if (vg_pair_from_frames(packing, self->frames[first], other, &pair, self->error))
        return NULL;

    pair->wanted = self->wanted;
    if (!pair->unpack(pair, self->error))
        return pair;

    pair->release(pair);
    return NULL;
}

/* Unpacks by that layout from that frame on. */
static struct vg_pair *unpack_as(struct sample *self, enum vg_layout layout, int frame)
{
    struct vg_packing packing = self->packing;
    packing.layout = layout;
    return unpack_pair(self, &packing, frame, frame + vg_layout_has_frame_per_eye(layout));
}

static struct vg_extent larger_extent(struct vg_extent a, struct vg_extent b)
{
    return (struct vg_extent){ fmax(a.width, b.width), fmax(a.height, b.height) };
}

/* Padding is the same on both sides, so the thinner of two opposite bars counts, and the rest is dark picture. */
static struct vg_extent extent_of(struct vg_rect area, struct vg_eye_format format)
{
    int width = format.width, height = format.height;
    if (area.width == 0)
        return (struct vg_extent){ 0 };

    return (struct vg_extent){ 1 - 2.0 * vg_min(area.x, width - area.x - area.width) / width,
                               1 - 2.0 * vg_min(area.y, height - area.y - area.height) / height };
}

/* Notes the extent and the appearance of the eyes that `layout` found. */
static void inspect_eyes(struct sample *self, enum vg_layout layout, const struct vg_pair *pair)
{
    struct vg_packing packing = self->packing;
    packing.layout = layout;
    struct vg_eye_format format = vg_packing_format(&packing);

    self->extents[layout] =
        larger_extent(extent_of(pair->eyes[VG_LEFT].active, format), extent_of(pair->eyes[VG_RIGHT].active, format));
    if (packing.projection == VG_PROJECTION_AUTO)
        vg_appearance_of(&pair->eyes[VG_LEFT], &packing, &self->appearances[layout], self->error);
}

/* Sketches the eyes that `layout` finds from that frame on. Returns false if it finds none. */
static bool sketch_eyes(struct sample *self, enum vg_layout layout, int frame, struct vg_sketch sketches[VG_EYES])
{
    struct vg_pair *pair = unpack_as(self, layout, frame);
    if (!pair)
        return false;

    inspect_eyes(self, layout, pair);
    for (int eye = 0; eye < VG_EYES && !self->error->status; eye++)
        vg_sketch_make(&sketches[eye], &pair->eyes[eye].detail, self->error);

    pair->release(pair);
    return !self->error->status;
}

static struct vg_stereo_similarity try_layout(struct sample *self, enum vg_layout layout)
{
    if (!sketch_eyes(self, layout, 0, self->sketches))
        return (struct vg_stereo_similarity){ .relation = VG_RELATION_BLANK };
    return vg_stereo_similarity_of(&self->sketches[VG_LEFT], &self->sketches[VG_RIGHT]);
}

static bool is_stereo_as(struct sample *self, enum vg_layout layout)
{
    return try_layout(self, layout).relation == VG_RELATION_STEREO;
}

/* The mean absolute difference between pixels that are (dx, dy) apart. Large pictures are subsampled, by an odd step so
 * that the lines of both eyes are met. */
static double mean_gradient(const struct vg_plane *luma, struct vg_rows rows, int dx, int dy)
{
    int64_t sum = 0, count = 0;

    for (int y = rows.first; y + dy < rows.first + rows.count; y += 1 + 2 * (rows.count / 256))
        for (int x = 0; x + dx < luma->width; x += 1 + 2 * (luma->width / 512), count++)
            sum += abs(vg_row(luma, y)[x] - vg_row(luma, y + dy)[x + dx]);
    return count ? (double)sum / (double)count : 0;
}

/* Read as top-bottom, a frame-packed picture has a blank band, and its eyes are offset by half of that band. */
static bool is_frame_packed(struct sample *self, const struct vg_eye *frame, struct vg_stereo_similarity as_top_bottom)
{
    const struct vg_plane *luma = &frame->picture.y;
    struct vg_rows gap = vg_frame_packing_gap(luma->height);
    struct vg_rows middle = { gap.first + gap.count / 4, gap.count / 2 };
    if (gap.count < tuning.min_gap_rows || mean_gradient(luma, middle, luma->width / 8, 0) > tuning.max_gap_gradient)
        return false;

    /* Letterboxed top-bottom eyes have such a band too. HDMI's exact gap, a 24th of an eye, speaks for frame packing,
     * and bars speak against it. With both or neither, the vertical offset decides. */
    bool exact_gap = gap.first == 24 * gap.count, letterboxed = frame->active.y > 0;
    if (exact_gap != letterboxed)
        return exact_gap;

    struct vg_stereo_similarity packed = try_layout(self, VG_LAYOUT_FRAME_PACKED);
    return packed.relation == VG_RELATION_STEREO && fabs(packed.vertical) < fabs(as_top_bottom.vertical) / 2;
}

/* In an ordinary picture, a line is more like its neighbour than like the line after that. */
static bool is_combed(const struct vg_plane *luma, int dx, int dy)
{
    struct vg_rows all = { 0, luma->height };
    return mean_gradient(luma, all, dx, dy) > tuning.min_combing * mean_gradient(luma, all, 2 * dx, 2 * dy);
}

/* The fields and frames of moving 2D video differ too. But there a picture is most like the one just before it, while
 * an eye is most like the same eye a moment later. The first moment's sketches come from try_layout. */
static bool eyes_persist(struct sample *self, enum vg_layout layout, int next_frame)
{
    struct vg_sketch *now = self->sketches, *next = self->sketches + VG_EYES;
    if (!sketch_eyes(self, layout, next_frame, next))
        return false;

    double same_eye = fmax(vg_sketch_difference(&now[0], &next[0]), vg_sketch_difference(&now[1], &next[1]));
    double other_eye = fmin(vg_sketch_difference(&now[0], &now[1]),
                            fmin(vg_sketch_difference(&now[1], &next[0]), vg_sketch_difference(&now[0], &next[1])));
    return same_eye < tuning.max_same_eye_difference * other_eye;
}

/* Tries the layouts whose eyes alternate by column, row or frame. Returns VG_LAYOUT_AUTO if none fits. */
static enum vg_layout find_interleaving(struct sample *self, const struct vg_plane *luma)
{
    if (is_combed(luma, 1, 0) && is_stereo_as(self, VG_LAYOUT_COLUMN_INTERLEAVED))
        return VG_LAYOUT_COLUMN_INTERLEAVED;

    /* In a single frame of a moving clip, two fields cannot be distinguished from two eyes. */
    if (is_combed(luma, 0, 1) && is_stereo_as(self, VG_LAYOUT_ROW_INTERLEAVED) &&
        (self->source.is_still ? !self->packing.interlaced : eyes_persist(self, VG_LAYOUT_ROW_INTERLEAVED, 1)))
        return VG_LAYOUT_ROW_INTERLEAVED;

    if (is_stereo_as(self, VG_LAYOUT_FRAME_ALTERNATE) && eyes_persist(self, VG_LAYOUT_FRAME_ALTERNATE, 2))
        return VG_LAYOUT_FRAME_ALTERNATE;

    return VG_LAYOUT_AUTO;
}

/* Turns Y, Cb and Cr into red, green and blue, in place and in video range. The weights, in 256ths, lie midway between
 * BT.601 and BT.709. The source may be either, and with BT.709's own weights the eyes of a BT.601 anaglyph leak into
 * each other's channels, so that some are not recognised. */
static void separate_channels(const struct vg_plane planes[3])
{
    for (int y = 0; y < planes->height; y++)
        for (int x = 0; x < planes->width; x++) {
            int luma = vg_row(&planes[0], y)[x];
            int cb = vg_row(&planes[1], y)[x] - 128, cr = vg_row(&planes[2], y)[x] - 128;

            vg_row(&planes[0], y)[x] = av_clip_uint8(luma + 380 * cr / 256);
            vg_row(&planes[1], y)[x] = av_clip_uint8(luma - (66 * cb + 148 * cr) / 256);
            vg_row(&planes[2], y)[x] = av_clip_uint8(luma + 454 * cb / 256);
        }
}

/* Leaves sketches of the red, green and blue channels in `sketches`. Returns false on failure. */
static bool sketch_channels(struct sample *self, const struct vg_picture *picture)
{
    const struct vg_plane *from[] = { &picture->y, &picture->cb, &picture->cr };
    struct vg_plane planes[3] = { 0 };
    int width = vg_min(picture->cb.width, VG_SKETCH_WIDTH), height = vg_min(picture->cb.height, VG_SKETCH_HEIGHT);

    for (int i = 0; i < 3 && !self->error->status; i++)
        if (!vg_plane_alloc(&planes[i], width, height, self->error))
            vg_plane_resize(from[i], &planes[i], self->error);
    if (!self->error->status)
        separate_channels(planes);

    for (int i = 0; i < 3; i++) {
        if (!self->error->status)
            vg_sketch_make(&self->sketches[i], &planes[i], self->error);
        vg_plane_free(&planes[i]);
    }
    return !self->error->status;
}

static bool are_anaglyph_eyes(const struct vg_sketch *green, const struct vg_sketch *other)
{
    struct vg_stereo_similarity similarity = vg_stereo_similarity_of(green, other);
    return similarity.share >= tuning.min_anaglyph_share && similarity.parallax > tuning.min_anaglyph_parallax &&
           similarity.matches >= tuning.min_anaglyph_matches;
}

/* In an anaglyph, green is one eye, and red or blue is the other. */
static bool is_anaglyph(struct sample *self, const struct vg_picture *picture)
{
    const struct vg_sketch *red = &self->sketches[0], *green = &self->sketches[1], *blue = &self->sketches[2];
    return sketch_channels(self, picture) && (are_anaglyph_eyes(green, red) || are_anaglyph_eyes(green, blue));
}

static bool has_depth_map_as(struct sample *self, enum vg_layout layout)
{
    struct vg_pair *pair = unpack_as(self, layout, 0);
    if (!pair)
        return false;

    bool found;
    vg_depth_map_find(pair->eyes, layout == VG_LAYOUT_SBS, &found, self->error);
    pair->release(pair);
    return found;
}

static bool has_small_object_as(struct sample *self, enum vg_layout layout)
{
    struct vg_pair *pair = unpack_as(self, layout, 0);
    if (!pair)
        return false;

    bool found;
    vg_small_object_find(&pair->eyes[VG_LEFT].detail, &pair->eyes[VG_RIGHT].detail, &found, self->error);
    pair->release(pair);
    return found;
}

/* Whether the halves of one split match each other, and those of the other split do so far less. */
static bool dominates(struct vg_stereo_similarity split, struct vg_stereo_similarity other)
{
    return split.relation >= VG_RELATION_IDENTICAL &&
           (other.relation < VG_RELATION_IDENTICAL || split.share > tuning.min_dominance * other.share);
}

/* Returns the layout that the sample votes for, or VG_LAYOUT_AUTO, and counts the other outcomes in `votes`. */
static enum vg_layout classify(struct sample *self, struct vg_layout_votes *votes)
{
    struct vg_stereo_similarity as_sbs = try_layout(self, VG_LAYOUT_SBS), as_tb = try_layout(self, VG_LAYOUT_TB);
    if (as_sbs.relation == VG_RELATION_BLANK && as_tb.relation == VG_RELATION_BLANK)
        return VG_LAYOUT_AUTO;
    votes->non_blank++;

    bool sbs = dominates(as_sbs, as_tb), tb = dominates(as_tb, as_sbs);
    bool identical =
        (sbs && as_sbs.relation == VG_RELATION_IDENTICAL) || (tb && as_tb.relation == VG_RELATION_IDENTICAL);
    if (identical && !has_small_object_as(self, sbs ? VG_LAYOUT_SBS : VG_LAYOUT_TB)) {
        votes->identical_halves++;
        return VG_LAYOUT_AUTO;
    }
    if (sbs)
        return VG_LAYOUT_SBS;

    /* The remaining tests look at the whole frame. */
    struct vg_packing whole_frame = vg_packing_whole_frame(&self->packing);
    struct vg_pair *pair = unpack_pair(self, &whole_frame, 0, 0);
    if (!pair)
        return VG_LAYOUT_AUTO;

    const struct vg_eye *frame = &pair->eyes[VG_LEFT];
    enum vg_layout layout = tb ? VG_LAYOUT_TB : find_interleaving(self, &frame->detail);
    if (tb && is_frame_packed(self, frame, as_tb))
        layout = VG_LAYOUT_FRAME_PACKED;
    if (!layout && is_anaglyph(self, &frame->picture))
        votes->anaglyph++;
    if (!layout && (has_depth_map_as(self, VG_LAYOUT_SBS) || has_depth_map_as(self, VG_LAYOUT_TB)))
        votes->depth_map++;

    pair->release(pair);
    return layout;
}

/* Returns the packing's own layout if the sample shows a picture, or else VG_LAYOUT_AUTO. */
static enum vg_layout confirm_picture(struct sample *self, struct vg_layout_votes *votes)
{
    enum vg_layout layout = self->packing.layout;

    /* One eye shows whether there is a picture, so a second frame is not decoded. A small picture is much quicker to
     * convert. */
    self->wanted = (struct vg_size){ VG_EPIPOLAR_SIDE, VG_EPIPOLAR_SIDE };
    struct vg_pair *pair = unpack_pair(self, &self->packing, 0, 0);
    if (!pair)
        return VG_LAYOUT_AUTO;

    inspect_eyes(self, layout, pair);
    pair->release(pair);

    bool looks_spherical = self->appearances[layout] == VG_LOOKS_VR180 || self->appearances[layout] == VG_LOOKS_360;
    if (!vg_extent_is_picture(self->extents[layout]) && !looks_spherical)
        return VG_LAYOUT_AUTO;

    votes->non_blank++;
    return layout;
}

/* Matching the eyes costs more than the other cues, so it waits until the layout is known. */
static enum vg_appearance settle_appearance(struct sample *self, enum vg_layout layout)
{
    if (self->appearances[layout] != VG_LOOKS_UNCLEAR)
        return self->appearances[layout];

    struct vg_pair *pair = unpack_as(self, layout, 0);
    if (!pair)
        return VG_LOOKS_UNCLEAR;

    enum vg_appearance appearance;
    vg_epipolar_curves_appearance(pair->eyes, &appearance, self->error);
    pair->release(pair);
    return appearance;
}

enum vg_status vg_layout_votes_add(struct vg_layout_votes *votes, const struct vg_packing *packing,
                                   struct vg_layout_sample frames, struct vg_error *error)
{
    struct sample sample = { .packing = *packing, .source = frames, .error = error };
    error->status = VG_OK;

    enum vg_layout layout = votes->layout_known ? confirm_picture(&sample, votes) : classify(&sample, votes);
    if (layout) {
        votes->by_layout[layout]++;
        votes->stereo++;
        votes->suspect += sample.appearances[layout] != VG_LOOKS_FLAT;
        votes->by_appearance[settle_appearance(&sample, layout)]++;
        votes->extents[layout] = larger_extent(votes->extents[layout], sample.extents[layout]);
    }
    return error->status;
}

static enum vg_layout leading_layout(const struct vg_layout_votes *votes)
{
    enum vg_layout best = VG_LAYOUT_SBS;
    for (int layout = VG_LAYOUT_SBS; layout < VG_LAYOUT_SEPARATE; layout++)
        if (votes->by_layout[layout] > votes->by_layout[best])
            best = layout;
    return best;
}

/* A clear lead is at least two votes, and two thirds of the samples that are not blank. */
bool vg_layout_votes_suffice(const struct vg_layout_votes *votes, enum vg_layout tagged)
{
    int lead = votes->by_layout[leading_layout(votes)];
    bool layout_is_clear = (lead >= 2 && 3 * lead >= 2 * votes->non_blank) || (tagged && votes->by_layout[tagged]);

    /* One picture may be a title in VR180, or a round matte in a flat film. */
    return layout_is_clear && (votes->suspect == 0 || votes->stereo >= tuning.appearance_samples);
}

/* Slates, colour bars and titles are often 2D, so an eighth of the samples is enough. A single vote may be chance, so
 * it must be a third of them. */
enum vg_layout vg_layout_votes_winner(const struct vg_layout_votes *votes)
{
    enum vg_layout layout = leading_layout(votes);
    int lead = votes->by_layout[layout], samples = votes->non_blank - votes->identical_halves;

    bool wins = (lead == 1 && samples <= 3) || (lead > 1 && samples <= 8 * lead);
    return wins ? layout : VG_LAYOUT_AUTO;
}

enum vg_status vg_layout_votes_refuse(const struct vg_layout_votes *votes, const char *name, struct vg_error *error)
{
    if (votes->non_blank == 0)
        return vg_fail(error, VG_NOT_STEREO,
                       "%s has no stereo tag, and its pictures are too blank to tell stereo from 2D; give layout, such "
                       "as sbs or tb",
                       name);

    if (2 * votes->identical_halves >= votes->non_blank)
        return vg_fail(error, VG_NOT_STEREO,
                       "%s looks 2D: its two halves are the same picture, with no stereo depth; give layout=sbs or tb "
                       "to measure it anyway",
                       name);

    if (3 * votes->anaglyph >= votes->non_blank)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s looks like an anaglyph, which mixes the eyes by colour; export them side by side or as two "
                       "files",
                       name);

    if (3 * votes->depth_map >= votes->non_blank)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s looks like a picture with its depth map (2D plus depth), which holds no second eye; render "
                       "the left and right eyes from it, and give those",
                       name);

    return vg_fail(error, VG_NOT_STEREO,
                   "%s looks 2D: no stereo layout fits its pictures. If it is one eye, give left and right. If it is "
                   "packed, give layout (sbs, tb, frame-packed, frame-alternate, row-interleaved or "
                   "column-interleaved), and flip_left or flip_right for a mirror rig",
                   name);
}
