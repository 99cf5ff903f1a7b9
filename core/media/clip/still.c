/* One ordinary picture, read by the same steps as a clip. */
#include "core/media/clip/still.h"
#include "core/image/resize.h"
#include "core/media/clip/track_info.h"
#include "core/media/stereo/convert.h"

static enum vg_status copy_picture(struct vg_packing packing, AVFrame **frame, struct vg_picture *picture,
                                   struct vg_error *error)
{
    struct vg_eye_pixels pixels = { 0 };
    struct vg_picture view;
    packing.layout = VG_LAYOUT_SEPARATE;
    packing.one_field = false;
    enum vg_status status = vg_frame_conform(frame, packing.shapes[0], error);
    if (!status && !(status = vg_eye_convert(&packing, VG_LEFT, *frame, &view, &pixels, error)) &&
        !(status = vg_picture_alloc(picture, view.y.width, view.y.height, error)) &&
        (status = vg_picture_resize(&view, picture, error)))
        vg_picture_free(picture);
    vg_eye_pixels_free(&pixels);
    return status;
}

enum vg_status vg_still_read(const char *path, const char *const *roots, struct vg_picture *picture,
                             struct vg_error *error)
{
    struct vg_survey_params params = { .location = vg_location_of(path, roots), .one_track = true };
    struct vg_track_survey survey = { 0 };
    struct vg_track *track = NULL;
    struct vg_track_frame frame = { 0 };
    int count;
    *picture = (struct vg_picture){ 0 };
    enum vg_status status = vg_survey(&params, &survey, &count, error);
    if (!status && !(status = vg_track_open(&params.location, &survey.plan, 1, &track, error)))
        status = vg_track_read(track, 0, &frame, error);
    if (!status && frame.damaged)
        status =
            vg_fail(error, VG_UNREADABLE, "the first frame of %s is damaged; export it again", params.location.name);
    if (!status)
        status = copy_picture(survey.packing, &frame.views[0], picture, error);
    vg_track_frame_free(&frame);
    vg_track_close(track);
    vg_index_free(&survey.plan.index);
    return status;
}
