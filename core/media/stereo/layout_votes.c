/* Each layout is tried by unpacking the frame that way, and asking whether the two parts are a stereo pair. */
#include "core/media/stereo/layout_votes.h"

#include "core/image/resize.h"
#include "core/media/io/limits.h"
#include "core/media/stereo/similarity.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

struct glimpse {
    struct vg_packing packing;
    AVFrame *const *frames;
    int count;
    struct vg_pair *whole;                        /* the first frame, not unpacked */
    struct vg_sketch sketches[VG_GLIMPSE_FRAMES]; /* left and right of one moment, then of the next */
    struct vg_error *error;
    enum vg_status status; /* once it is set, every step does nothing */
};

static struct vg_pair *unpack(struct glimpse *self, const struct vg_packing *packing, int frame)
{
    struct vg_pair *pair = NULL;
    const AVFrame *second = packing->layout == VG_LAYOUT_FRAME_ALTERNATE ? self->frames[frame + 1]
                            : packing->layout == VG_LAYOUT_SEPARATE      ? self->frames[frame]
                                                                         : NULL;
    if (self->status || (self->status = vg_pair_from_frames(packing, self->frames[frame], second, &pair, self->error)))
        return NULL;
    if (!(self->status = pair->unpack(pair, self->error)))
        return pair;
    pair->release(pair);
    return NULL;
}

/* Sketches the eyes that `layout` finds from that frame on. False if they are too small, or on failure. */
static bool sketch_eyes(struct glimpse *self, enum vg_layout layout, int frame, struct vg_sketch sketches[VG_EYES])
{
    struct vg_packing packing = self->packing;
    packing.layout = layout;
    struct vg_eye_format format = vg_packing_format(&packing);
    struct vg_pair *pair = vg_min(format.width, format.height) < VG_MIN_EYE_SIDE ? NULL : unpack(self, &packing, frame);
    if (!pair)
        return false;
    for (int eye = 0; eye < VG_EYES && !self->status; eye++)
        self->status = vg_sketch_make(&sketches[eye], &pair->eyes[eye].detail, self->error);
    pair->release(pair);
    return !self->status;
}

static struct vg_likeness try_layout(struct glimpse *self, enum vg_layout layout)
{
    if (!sketch_eyes(self, layout, 0, self->sketches))
        return (struct vg_likeness){ .kinship = VG_KIN_BLANK };
    return vg_likeness_of(&self->sketches[VG_LEFT], &self->sketches[VG_RIGHT]);
}

/* The mean difference between pixels so far apart, over a sample of the picture. */
static double roughness(const struct vg_plane *luma, struct vg_rows rows, int dx, int dy)
{
    int64_t sum = 0, count = 0;
    for (int y = rows.first; y + dy < rows.first + rows.count; y += 1 + 2 * (rows.count / 256))
        for (int x = 0; x + dx < luma->width; x += 1 + 2 * (luma->width / 512), count++)
            sum += abs(vg_row(luma, y)[x] - vg_row(luma, y + dy)[x + dx]);
    return count ? (double)sum / (double)count : 0;
}

/* Read as top-bottom, frame packing has a blank band, and eyes that are half of it apart vertically. */
static bool is_frame_packed(struct glimpse *self, struct vg_likeness as_top_bottom)
{
    const struct vg_plane *luma = &self->whole->eyes[VG_LEFT].picture.y;
    struct vg_rows gap = vg_frame_packing_gap(luma->height);
    struct vg_rows inside = { gap.first + gap.count / 4, gap.count / 2 };
    if (gap.count < 4 || roughness(luma, inside, luma->width / 8, 0) > 1)
        return false;
    /* Letterboxed eyes have such a band too, and then only the standard heights are believed. */
    bool standard = gap.first == 24 * gap.count;
    if (!standard && self->whole->eyes[VG_LEFT].active.y > 0)
        return false;
    if (standard && self->whole->eyes[VG_LEFT].active.y == 0)
        return true;
    struct vg_likeness packed = try_layout(self, VG_LAYOUT_FRAME_PACKED);
    return packed.kinship == VG_KIN_STEREO && fabs(packed.vertical) < fabs(as_top_bottom.vertical) / 2;
}

/* In any one picture, a line is more like its neighbour than like the line after that. */
static bool is_combed(const struct glimpse *self, int dx, int dy)
{
    const struct vg_plane *luma = &self->whole->eyes[VG_LEFT].detail;
    struct vg_rows all = { 0, luma->height };
    return roughness(luma, all, dx, dy) > 1.1 * roughness(luma, all, 2 * dx, 2 * dy);
}

/* Fields and frames of moving 2D pictures differ too. But there a picture is most like the one just before it, while
 * an eye is most like the same eye a moment later. */
static bool eyes_persist(struct glimpse *self, enum vg_layout layout, int next_frame)
{
    const struct vg_sketch *now = self->sketches;
    struct vg_sketch *next = self->sketches + VG_EYES;
    if (!sketch_eyes(self, layout, next_frame, next))
        return false;
    double same = fmax(vg_sketch_difference(&now[0], &next[0]), vg_sketch_difference(&now[1], &next[1]));
    double other = fmin(vg_sketch_difference(&now[0], &now[1]),
                        fmin(vg_sketch_difference(&now[1], &next[0]), vg_sketch_difference(&now[0], &next[1])));
    return same < 0.85 * other;
}

static enum vg_layout find_interleaving(struct glimpse *self)
{
    if (is_combed(self, 1, 0) && try_layout(self, VG_LAYOUT_COLUMN_INTERLEAVED).kinship == VG_KIN_STEREO)
        return VG_LAYOUT_COLUMN_INTERLEAVED;
    if (is_combed(self, 0, 1) && try_layout(self, VG_LAYOUT_ROW_INTERLEAVED).kinship == VG_KIN_STEREO &&
        (self->count > 1 ? eyes_persist(self, VG_LAYOUT_ROW_INTERLEAVED, 1) : !self->packing.one_field))
        return VG_LAYOUT_ROW_INTERLEAVED;
    if (self->count == VG_GLIMPSE_FRAMES && try_layout(self, VG_LAYOUT_FRAME_ALTERNATE).kinship == VG_KIN_STEREO &&
        eyes_persist(self, VG_LAYOUT_FRAME_ALTERNATE, 2))
        return VG_LAYOUT_FRAME_ALTERNATE;
    return VG_LAYOUT_AUTO;
}

/* Turns Y, Cb and Cr into red, green and blue, in place and in video range. */
static void to_primaries(const struct vg_plane planes[3])
{
    for (int y = 0; y < planes->height; y++)
        for (int x = 0; x < planes->width; x++) {
            int luma = vg_row(&planes[0], y)[x], cb = vg_row(&planes[1], y)[x] - 128,
                cr = vg_row(&planes[2], y)[x] - 128;
            int primaries[] = { luma + 380 * cr / 256, luma - (66 * cb + 148 * cr) / 256, luma + 454 * cb / 256 };
            for (int i = 0; i < 3; i++)
                vg_row(&planes[i], y)[x] = (uint8_t)vg_clamp(primaries[i], 0, 255);
        }
}

/* Green is one eye, and red or blue is the other. */
static bool is_anaglyph(struct glimpse *self)
{
    const struct vg_picture *picture = &self->whole->eyes[VG_LEFT].picture;
    const struct vg_plane *from[] = { &picture->y, &picture->cb, &picture->cr };
    struct vg_plane planes[3] = { 0 };
    int width = vg_min(picture->cb.width, VG_SKETCH_WIDTH), height = vg_min(picture->cb.height, VG_SKETCH_HEIGHT);
    for (int i = 0; i < 3 && !self->status; i++)
        if (!(self->status = vg_plane_alloc(&planes[i], width, height, self->error)))
            self->status = vg_plane_resize(from[i], &planes[i], self->error);
    if (!self->status)
        to_primaries(planes);
    for (int i = 0; i < 3; i++) {
        if (!self->status)
            self->status = vg_sketch_make(&self->sketches[i], &planes[i], self->error);
        vg_plane_free(&planes[i]);
    }
    for (int other = 0; other < 3 && !self->status; other += 2) {
        struct vg_likeness likeness = vg_likeness_of(&self->sketches[1], &self->sketches[other]);
        if (likeness.kinship == VG_KIN_STEREO && likeness.parallax > 0.003 && likeness.matches >= 20)
            return true;
    }
    return false;
}

static void vote(struct glimpse *self, struct vg_ballot *ballot)
{
    struct vg_likeness across = try_layout(self, VG_LAYOUT_SBS), down = try_layout(self, VG_LAYOUT_TB);
    if (across.kinship == VG_KIN_BLANK && down.kinship == VG_KIN_BLANK)
        return;
    /* A picture that repeats both ways is a tiling, unless one way is far the better. */
    bool sbs =
        across.kinship >= VG_KIN_IDENTICAL && (down.kinship < VG_KIN_IDENTICAL || across.share > 1.5 * down.share);
    bool tb =
        down.kinship >= VG_KIN_IDENTICAL && (across.kinship < VG_KIN_IDENTICAL || down.share > 1.5 * across.share);
    ballot->showing++;
    if ((sbs && across.kinship == VG_KIN_IDENTICAL) || (tb && down.kinship == VG_KIN_IDENTICAL)) {
        ballot->identical_halves++;
        return;
    }
    if (sbs) {
        ballot->votes[VG_LAYOUT_SBS]++;
        return;
    }
    struct vg_packing whole = { .layout = VG_LAYOUT_SEPARATE,
                                .shapes = { self->packing.shapes[0], self->packing.shapes[0] } };
    if (!(self->whole = unpack(self, &whole, 0)))
        return;
    enum vg_layout layout = !tb                           ? find_interleaving(self)
                            : is_frame_packed(self, down) ? VG_LAYOUT_FRAME_PACKED
                                                          : VG_LAYOUT_TB;
    if (layout)
        ballot->votes[layout]++;
    else
        ballot->anaglyph += is_anaglyph(self);
    self->whole->release(self->whole);
}

enum vg_status vg_ballot_add(struct vg_ballot *ballot, const struct vg_packing *packing, AVFrame *const *frames,
                             int count, struct vg_error *error)
{
    struct glimpse glimpse = { .packing = *packing, .frames = frames, .count = count, .error = error };
    vote(&glimpse, ballot);
    return glimpse.status;
}

static enum vg_layout leader(const struct vg_ballot *ballot)
{
    enum vg_layout best = VG_LAYOUT_SBS;
    for (int layout = VG_LAYOUT_SBS; layout < VG_LAYOUT_SEPARATE; layout++)
        if (ballot->votes[layout] > ballot->votes[best])
            best = layout;
    return best;
}

bool vg_ballot_is_clear(const struct vg_ballot *ballot)
{
    int votes = ballot->votes[leader(ballot)];
    return votes >= 2 && 3 * votes >= 2 * ballot->showing;
}

/* Slates, bars and titles are often 2D, so a layout needs no majority; but one glimpse among many may be chance. */
enum vg_layout vg_ballot_winner(const struct vg_ballot *ballot)
{
    int votes = ballot->votes[leader(ballot)], against = ballot->showing - ballot->identical_halves;
    return votes > 0 && (votes > 1 ? 8 : 3) * votes >= against ? leader(ballot) : VG_LAYOUT_AUTO;
}

enum vg_status vg_ballot_refuse(const struct vg_ballot *ballot, const char *name, struct vg_error *error)
{
    if (ballot->showing == 0)
        return vg_fail(error, VG_NOT_STEREO,
                       "%s has no stereo tag, and its pictures are too blank to tell stereo from 2D; give layout, such "
                       "as sbs or tb",
                       name);
    if (2 * ballot->identical_halves >= ballot->showing)
        return vg_fail(error, VG_NOT_STEREO,
                       "%s looks 2D: its two halves are the same picture, with no stereo depth; give layout=sbs or tb "
                       "to measure it anyway",
                       name);
    if (3 * ballot->anaglyph >= ballot->showing)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s looks like an anaglyph, which mixes the eyes by colour; export them side by side or as two "
                       "files",
                       name);
    return vg_fail(error, VG_NOT_STEREO,
                   "%s looks 2D: no stereo layout fits its pictures. If it is one eye, give left and right. If it is "
                   "packed, give layout (sbs, tb, frame-packed, frame-alternate, row-interleaved or "
                   "column-interleaved), and flip_left or flip_right for a mirror rig",
                   name);
}
