#include "core/correct/correction.h"

#include "core/correct/sphere.h"

static double keystone_scale(const struct vg_correction *correction, double x)
{
    return 1 + 4 * correction->rig[VG_RIG_KEYSTONE] / 100 * x;
}

/* Scales and turns a point that is given from the centre. */
static struct vg_eye_point turn(struct vg_eye_point point, double scale, double clockwise_deg, double aspect)
{
    double cosine = scale * cos(clockwise_deg * (M_PI / 180)), sine = scale * sin(clockwise_deg * (M_PI / 180));
    return (struct vg_eye_point){ point.x * cosine - point.y * sine / aspect,
                                  point.x * sine * aspect + point.y * cosine };
}

/* `apply` is vg_sphere_move or vg_sphere_origin. */
static struct vg_eye_point on_sphere(const struct vg_correction *correction, int eye, struct vg_eye_point point,
                                     struct vg_sphere_point (*apply)(const struct vg_sphere_rotation *,
                                                                     struct vg_sphere_point))
{
    const double *rig = correction->rig;
    double height = correction->vr180_height_deg * (M_PI / 180), width = correction->aspect * height;
    double half_shift = correction->shift_percent / 200 * width;

    struct vg_sphere_rotation rotation = { .shift_yaw = -half_shift };
    if (eye == VG_RIGHT)
        rotation = (struct vg_sphere_rotation){
            .pitch = rig[VG_RIG_VERTICAL] / 100 * height,
            .keystone_yaw = vg_sphere_yaw_of(rig[VG_RIG_KEYSTONE], width, height),
            .roll = rig[VG_RIG_ROTATION] * (M_PI / 180),
            .shift_yaw = half_shift,
        };

    struct vg_sphere_point moved =
        apply(&rotation, (struct vg_sphere_point){ (point.x - 0.5) * width, (point.y - 0.5) * height });
    return (struct vg_eye_point){ 0.5 + moved.a / width, 0.5 + moved.b / height };
}

struct vg_eye_point vg_correction_move(const struct vg_correction *correction, int eye, struct vg_eye_point from)
{
    if (correction->vr180_height_deg > 0)
        return on_sphere(correction, eye, from, vg_sphere_move);

    double half_shift = correction->shift_percent / 200;
    if (eye == VG_LEFT)
        return (struct vg_eye_point){ from.x - half_shift, from.y };

    const double *rig = correction->rig;
    struct vg_eye_point point = { from.x - 0.5, from.y - 0.5 + rig[VG_RIG_VERTICAL] / 100 };
    point.y *= keystone_scale(correction, point.x);
    point = turn(point, 1 + rig[VG_RIG_ZOOM] / 100, rig[VG_RIG_ROTATION], correction->aspect);
    return (struct vg_eye_point){ point.x + 0.5 + half_shift, point.y + 0.5 };
}

struct vg_eye_point vg_correction_origin(const struct vg_correction *correction, int eye, struct vg_eye_point to)
{
    if (correction->vr180_height_deg > 0)
        return on_sphere(correction, eye, to, vg_sphere_origin);

    double half_shift = correction->shift_percent / 200;
    if (eye == VG_LEFT)
        return (struct vg_eye_point){ to.x + half_shift, to.y };

    const double *rig = correction->rig;
    struct vg_eye_point point = { to.x - 0.5 - half_shift, to.y - 0.5 };
    point = turn(point, 1 / (1 + rig[VG_RIG_ZOOM] / 100), -rig[VG_RIG_ROTATION], correction->aspect);
    point.y /= keystone_scale(correction, point.x);
    return (struct vg_eye_point){ point.x + 0.5, point.y + 0.5 - rig[VG_RIG_VERTICAL] / 100 };
}

/* The rig keeps the picture's sides straight, so its corners bound what it exposes. `rig` must have no shift. */
static struct vg_insets border_of(const struct vg_shot_correction *shot, const struct vg_correction *rig)
{
    struct vg_insets border = shot->bars;

    for (int corner = 0; corner < 4 && vg_shot_corrects_rig(shot); corner++) {
        bool is_right = corner % 2, is_bottom = corner / 2;
        struct vg_eye_point from = {
            is_right ? 1 - shot->bars.right / 100 : shot->bars.left / 100,
            is_bottom ? 1 - shot->bars.bottom / 100 : shot->bars.top / 100,
        };
        struct vg_eye_point to = vg_correction_move(rig, VG_RIGHT, from);

        double *across = is_right ? &border.right : &border.left, *down = is_bottom ? &border.bottom : &border.top;
        *across = fmax(*across, 100 * (is_right ? 1 - to.x : to.x));
        *down = fmax(*down, 100 * (is_bottom ? 1 - to.y : to.y));
    }

    border.left += shot->widest_shift_percent / 2;
    border.right += shot->widest_shift_percent / 2;
    return border;
}

struct vg_correction vg_correction_at(const struct vg_corrections *plan, int64_t frame, double aspect)
{
    struct vg_correction correction = { .is_none = true, .gain = { 1, 1, 1 }, .aspect = aspect };
    const struct vg_shot_correction *shot = vg_corrections_find(plan, frame);
    if (!shot)
        return correction;

    struct vg_key key = vg_corrections_key_at(plan, shot, frame);
    bool is_cropped = shot->widest_shift_percent != 0 || vg_shot_corrects_rig(shot) ||
                      key.mask_percent[VG_SIDE_LEFT] != 0 || key.mask_percent[VG_SIDE_RIGHT] != 0;
    correction.is_none =
        !is_cropped && !shot->swap_eyes && !shot->right_offset_frames && !vg_shot_corrects_colour(shot);

    correction.swap_eyes = shot->swap_eyes;
    for (int axis = 0; axis < VG_RIG_AXES; axis++)
        correction.rig[axis] = shot->rig[axis];
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        correction.gain[channel] = shot->gain[channel];
    if (!is_cropped)
        return correction;

    correction.border = correction.crop[VG_LEFT] = correction.crop[VG_RIGHT] = border_of(shot, &correction);
    correction.shift_percent = key.shift_percent;
    correction.crop[VG_LEFT].left += correction.mask_percent[VG_SIDE_LEFT] = key.mask_percent[VG_SIDE_LEFT];
    correction.crop[VG_RIGHT].right += correction.mask_percent[VG_SIDE_RIGHT] = key.mask_percent[VG_SIDE_RIGHT];
    return correction;
}

/* Whether one slip of the right eye runs from a shot on into the next. */
static bool slips_together(const struct vg_shot_correction *earlier, const struct vg_shot_correction *later)
{
    return earlier->last + 1 == later->first && earlier->right_offset_frames == later->right_offset_frames &&
           earlier->swap_eyes == later->swap_eyes && !earlier->cuts_in_sync && !later->cuts_in_sync;
}

void vg_correction_sources(const struct vg_corrections *plan, int64_t frame, int64_t frame_count,
                           int64_t sources[VG_EYES])
{
    sources[VG_LEFT] = sources[VG_RIGHT] = frame;
    const struct vg_shot_correction *shot = vg_corrections_find(plan, frame);
    if (!shot || !shot->right_offset_frames)
        return;

    /* Only as much of the run of shots is followed as the offset can reach. */
    const struct vg_shot_correction *start = shot, *end = shot, *shots = plan->shots.items;
    int offset = shot->right_offset_frames;
    while (start > shots && start->first > frame - abs(offset) && slips_together(start - 1, start))
        start--;
    while (end + 1 < shots + plan->shots.count && end->last < frame + abs(offset) && slips_together(end, end + 1))
        end++;

    int64_t first = start->first, last = end->last < frame_count ? end->last : frame_count - 1;
    if (last - first < abs(offset)) /* the eyes share no moment */
        return;

    int64_t right = frame + offset;
    if (right < first)
        right = first;
    else if (right > last)
        right = last;
    sources[VG_LEFT] = right - offset;
    sources[VG_RIGHT] = right;
}
