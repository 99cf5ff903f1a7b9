#include "core/media/render/render.h"

#include "core/media/clip/identity.h"
#include "core/media/clip/probe.h"
#include "core/media/encode/staging.h"
#include "core/media/io/sequence.h"
#include "core/media/io/warnings.h"
#include "core/media/render/corrector.h"
#include "core/media/render/metadata.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <string.h>

/* FFmpeg's own limit, when it chooses the number. Each thread holds frames of its own. */
enum { MAX_CODEC_THREADS = 16 };

/* Eight channels of 24 bits at 48 kHz. */
enum { SOUND_BYTES_PER_S = 8 * 3 * 48000 };

#define VIEW_PLACEHOLDER "%V"

struct vg_render {
    struct vg_render_params params;
    struct vg_render_source source;
    struct vg_render_target target;
    json_t *notes;

    int output_count; /* 2 if each eye has its own */
    struct vg_staged_output outputs[2];
    struct vg_writer *writers[2];

    int64_t next_time; /* the earliest that the next frame may have, in the target's time base */
    int64_t bytes;
    bool is_published;
};

static int codec_threads(const struct vg_render *self)
{
    return vg_clamp(self->params.threads, 1, MAX_CODEC_THREADS);
}

static int frames_per_output(const struct vg_render *self)
{
    bool alternates = self->target.packing.layout == VG_LAYOUT_FRAME_ALTERNATE;
    return self->source.count * (alternates ? 2 : 1);
}

static enum vg_status name_output(struct vg_render *self, int index, struct vg_error *error)
{
    static const char *const views[VG_EYES] = { "left", "right" };
    const char *given = self->params.outputs[self->params.outputs[1] ? index : 0];
    struct vg_staged_output *output = &self->outputs[index];

    for (const char *at = given, *placeholder; *at; at = placeholder + strlen(VIEW_PLACEHOLDER)) {
        placeholder = strstr(at, VIEW_PLACEHOLDER);
        if (!placeholder) {
            av_strlcat(output->path, at, PATH_MAX);
            break;
        }
        av_strlcatf(output->path, PATH_MAX, "%.*s%s", (int)(placeholder - at), at, views[index]);
    }

    if (vg_file_type_of(output->path) != self->target.type)
        return vg_fail(error, VG_BAD_OPTION, "the two outputs must have one extension");

    output->is_sequence = !self->target.type->muxer && vg_is_sequence(output->path);
    output->first_number = self->target.first_number;
    output->count = frames_per_output(self);
    output->heartbeat = self->params.input->heartbeat;
    if (!self->target.type->muxer && !output->is_sequence && output->count > 1)
        return vg_fail(error, VG_BAD_OPTION,
                       "%s is one picture, and there are %d frames; give a pattern, such as out.%%06d%s",
                       basename(given), output->count, strrchr(given, '.'));
    return VG_OK;
}

static enum vg_status count_outputs(struct vg_render *self, struct vg_error *error)
{
    const char *path = self->params.outputs[0];
    const struct vg_file_type *type = self->target.type;
    bool is_separate = self->target.packing.layout == VG_LAYOUT_SEPARATE;
    self->output_count = self->params.outputs[1] || strstr(path, VIEW_PLACEHOLDER) ? 2 : 1;

    if (self->output_count == 2 && !is_separate)
        return vg_fail(error, VG_BAD_OPTION, "the source is %s, and a render keeps that; give one output, without %%V",
                       vg_layout_name(self->target.packing.layout));
    if (self->output_count == 2 || !is_separate)
        return VG_OK;

    if (!type->muxer || type->has_one_track)
        return vg_fail(error, VG_BAD_OPTION,
                       "the source's eyes are separate, and %s files hold one; put %%V in the name, for left and right",
                       type->title);
    if (self->params.input->clip)
        return VG_OK;
    return vg_warn(self->notes, error, "two-tracks", "the two files of the source are two tracks of one file");
}

static enum vg_status check_outputs(struct vg_render *self, struct vg_error *error)
{
    const struct vg_input *input = self->params.input;
    struct vg_location sources[2] = { vg_track_location(input, 0), vg_track_location(input, 1) };

    for (int i = 0; i < self->output_count; i++)
        if (name_output(self, i, error) ||
            vg_staging_check(&self->outputs[i], sources, vg_input_source_count(input), self->params.overwrite, error))
            return error->status;

    if (strcmp(self->outputs[0].path, self->outputs[1].path) == 0)
        return vg_fail(error, VG_BAD_OPTION, "the two outputs must have different names");
    return VG_OK;
}

static enum vg_status note_sound(struct vg_render *self, struct vg_error *error)
{
    bool in_first = vg_render_source_has_sound(&self->source, 0);
    bool in_second = vg_render_source_has_sound(&self->source, 1);

    if ((in_first || in_second) && !self->target.type->muxer)
        return vg_warn(self->notes, error, "sound-dropped", "pictures have no sound; the source's is still in step");
    if (in_first && in_second && self->output_count < vg_input_source_count(self->params.input))
        return vg_warn(self->notes, error, "sound-dropped",
                       "only the left file's sound is written; put %%V in the name to keep each file's own");
    return VG_OK;
}

/* The plan's shifts take the place of an adjustment, which a viewer would otherwise add to them. */
static enum vg_status note_spatial_tags(struct vg_render *self, struct vg_error *error)
{
    const json_t *input = json_object_get(self->params.plan, "input");
    double adjustment_percent = json_number_value(json_object_get(input, "disparity_adjustment_percent"));

    if (adjustment_percent != 0 &&
        vg_warn(self->notes, error, "adjustment-dropped",
                "the source's disparity adjustment of %+.2f %% is not written: the corrections' shifts replace it",
                adjustment_percent))
        return error->status;

    if (json_object_get(input, "baseline_mm") || json_object_get(input, "fov_deg"))
        return vg_warn(self->notes, error, "camera-tags-dropped",
                       "the source's baseline and field of view are not written, so the output is not spatial media");
    return VG_OK;
}

enum vg_status vg_render_open(const struct vg_render_params *params, struct vg_render **render, struct vg_error *error)
{
    struct vg_render *self = *render = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    self->params = *params;
    self->notes = json_array();
    if (!self->notes)
        return vg_fail_memory(error);

    bool failed =
        vg_identity_check_plan(params->input, params->plan, error) ||
        vg_render_source_open(&self->source, params->input, params->plan, codec_threads(self), error) ||
        vg_render_target_choose(&self->target, &self->source, params->outputs[0], params->codec, self->notes, error) ||
        count_outputs(self, error) || check_outputs(self, error) || note_sound(self, error) ||
        note_spatial_tags(self, error) || vg_render_note_metadata(&self->source, &self->target, self->notes, error);
    return failed ? error->status : VG_OK;
}

static void close_writers(struct vg_render *self)
{
    for (size_t i = 0; i < VG_COUNT(self->writers); i++) {
        if (self->writers[i])
            self->writers[i]->close(self->writers[i]);
        self->writers[i] = NULL;
    }
}

void vg_render_close(struct vg_render *render)
{
    if (!render)
        return;

    close_writers(render);
    vg_staging_end(&render->outputs[0]);
    vg_staging_end(&render->outputs[1]);
    vg_render_source_close(&render->source);

    json_decref(render->notes);
    free(render);
}

int64_t vg_render_estimate_bytes(const struct vg_render *render)
{
    const struct vg_encoding *encoding = &render->target.encoding;
    double frame_bytes = (double)encoding->frame.width * encoding->frame.height *
                         av_get_bits_per_pixel(av_pix_fmt_desc_get(encoding->frame.pixels)) / 8;
    double bytes = frame_bytes * render->source.count * render->target.frames_per_pair / encoding->codec->compression;

    if (vg_render_source_has_sound(&render->source, 0))
        bytes += SOUND_BYTES_PER_S * vg_render_source_excerpt(&render->source, 0).duration_s;
    return (int64_t)bytes;
}

/* Each of two files keeps its own sound, tags and chapters. One that stands for two has the left's sound, unless only
 * the right has any. */
static void choose_sources(const struct vg_render *self, int output, struct vg_writer_params *params)
{
    const struct vg_render_source *source = &self->source;
    bool has_two_files = !self->params.input->clip;

    params->sources[0] = params->sound = vg_render_source_excerpt(source, has_two_files ? output : 0);
    if (!has_two_files || self->output_count == 2)
        return;

    params->sources[1] = vg_render_source_excerpt(source, 1);
    if (!vg_render_source_has_sound(source, 0))
        params->sound = params->sources[1];
}

static enum vg_status open_writer(struct vg_render *self, int index, struct vg_error *error)
{
    const struct vg_render_target *target = &self->target;
    const struct vg_staged_output *output = &self->outputs[index];
    const struct vg_packet_reader *packets = &self->source.packets[0];

    bool has_two_tracks = target->packing.layout == VG_LAYOUT_SEPARATE && self->output_count == 1;
    struct vg_writer_params params = {
        .path = output->staged_path,
        .name = basename(output->path),
        .type = target->type,
        .encoding = &target->encoding,
        .video = &target->video,
        .threads = codec_threads(self),
        .heartbeat = self->params.input->heartbeat,

        .track_count = has_two_tracks ? 2 : 1,
        .reel_names = { vg_render_source_reel_name(&self->source, index),
                        vg_render_source_reel_name(&self->source, 1) },
        .notes = self->notes,

        .is_sequence = output->is_sequence,
        .first_number = output->first_number,
        .source_picture = packets->codec->codec_id == target->encoding.codec->id ? packets->packet : NULL,
    };
    choose_sources(self, index, &params);

    if (target->type->muxer)
        return vg_movie_writer_open(&params, &self->writers[index], error);
    return vg_picture_writer_open(&params, &self->writers[index], error);
}

enum vg_status vg_render_begin(struct vg_render *render, struct vg_error *error)
{
    for (int i = 0; i < render->output_count; i++)
        if (vg_staging_begin(&render->outputs[i], error) || open_writer(render, i, error))
            return error->status;
    return VG_OK;
}

/* Frames keep the times that they have in the source, whichever frames their pictures come from. */
static enum vg_status write_frames(struct vg_render *self, int index, AVFrame *const frames[2], struct vg_error *error)
{
    const struct vg_render_target *target = &self->target;
    bool alternates = target->packing.layout == VG_LAYOUT_FRAME_ALTERNATE;

    for (int i = 0; i < target->frames_per_pair; i++) {
        if (i == 0 || alternates) {
            double time_s = vg_render_source_time_s(&self->source, self->source.first + index, i);
            frames[i]->pts = FFMAX(llrint(time_s / av_q2d(target->video.time_base)), self->next_time);
            self->next_time = frames[i]->pts + 1;
        } else {
            frames[i]->pts = self->next_time - 1;
        }

        struct vg_writer *writer = self->writers[self->output_count == 2 ? i : 0];
        if (writer->write(writer, alternates || self->output_count == 2 ? 0 : i, frames[i], error))
            return error->status;
    }
    return VG_OK;
}

static enum vg_status write_pair(struct vg_render *self, struct vg_corrector *corrector, int index,
                                 struct vg_error *error)
{
    AVFrame *frames[2] = { 0 };
    bool failed = vg_corrector_run(corrector, index, frames, error) || write_frames(self, index, frames, error);

    av_frame_free(&frames[0]);
    av_frame_free(&frames[1]);
    return failed ? error->status : VG_OK;
}

static enum vg_status finish_outputs(struct vg_render *self, struct vg_error *error)
{
    for (int i = 0; i < self->output_count; i++) {
        if (self->writers[i]->finish(self->writers[i], error))
            return error->status;
        self->bytes += vg_staging_bytes(&self->outputs[i]);
    }
    return VG_OK;
}

enum vg_status vg_render_write(struct vg_render *render, const struct vg_corrections *corrections,
                               vg_render_progress *progress, void *context, struct vg_error *error)
{
    const struct vg_render_params *params = &render->params;
    struct vg_corrector corrector = { &render->source, &render->target, corrections, params->scale_to_fill,
                                      .threads = vg_max(params->threads, 1) };

    enum vg_status status = VG_OK;
    for (int i = 0; !status && i < render->source.count; i++)
        if (write_pair(render, &corrector, i, error) || progress(context, i + 1, render->source.count, error))
            status = error->status;
    if (!status)
        status = finish_outputs(render, error);

    /* Measuring the result can use their memory. */
    vg_corrector_free(&corrector);
    vg_frame_reader_close(&render->source.frames);
    close_writers(render);

    /* A source that was replaced meanwhile also explains a failure to read it. */
    if (status == VG_INTERRUPTED || !vg_identity_check_plan(params->input, params->plan, error))
        return status;
    return error->status;
}

struct vg_input vg_render_result(const struct vg_render *render)
{
    const char *paths[2];
    for (int i = 0; i < 2; i++)
        paths[i] = render->is_published ? render->outputs[i].path : render->outputs[i].staged_path;

    /* The shape of the pixels is given, as not every file has a tag for it. A guess is left to be made again. */
    const json_t *described = json_object_get(render->params.plan, "input");
    bool is_guess = json_object_get(described, "other_pixel_aspect");

    enum vg_layout layout = render->target.packing.layout;
    bool has_two_files = render->output_count == 2;
    return (struct vg_input){
        .clip = has_two_files ? NULL : paths[0],
        .left = has_two_files ? paths[0] : NULL,
        .right = has_two_files ? paths[1] : NULL,
        .layout = layout == VG_LAYOUT_SEPARATE ? VG_LAYOUT_AUTO : layout,
        .projection = render->params.input->projection,
        .frame_rate = render->target.type->muxer ? 0 : av_q2d(render->target.video.rate),
        .pixel_aspect = is_guess ? 0 : json_number_value(json_object_get(described, "pixel_aspect")),
    };
}

enum vg_status vg_render_probe_result(const struct vg_render *render, json_t **plan, struct vg_error *error)
{
    struct vg_input input = vg_render_result(render);
    input.heartbeat = render->params.input->heartbeat;

    *plan = NULL;
    if (vg_clip_probe(&input, input.heartbeat.alive, input.heartbeat.context, plan, error))
        return vg_fail(error, error->status, "what was written cannot be read: %s", error->detail);

    json_int_t found = json_integer_value(json_object_get(*plan, "count"));
    if (found != render->source.count)
        return vg_fail(error, VG_MISSING_FRAME, "what was written has %lld of the %d frames; choose another codec",
                       found, render->source.count);
    return VG_OK;
}

json_t *vg_render_describe(const struct vg_render *render)
{
    const struct vg_encoding *encoding = &render->target.encoding;
    const struct vg_staged_output *output = &render->outputs[0];

    /* clang-format off */
    return json_pack("{ss ss si ss sI sO so* so*}",
                     "codec", encoding->codec->name,
                     "pixel_format", av_get_pix_fmt_name(encoding->frame.pixels),
                     "bit_depth", vg_pixel_traits_of(encoding->frame.pixels).depth,
                     "layout", vg_layout_name(render->target.packing.layout),
                     "bytes", (json_int_t)render->bytes,
                     "notes", render->notes,
                     "first_number", output->is_sequence ? json_integer(output->first_number) : NULL,
                     "count", output->is_sequence ? json_integer(output->count) : NULL);
    /* clang-format on */
}

const char *vg_render_output(const struct vg_render *render, int index)
{
    return index < render->output_count ? render->outputs[index].path : NULL;
}

enum vg_status vg_render_publish(struct vg_render *render, struct vg_error *error)
{
    if (vg_staging_publish(render->outputs, render->output_count, render->params.overwrite, error))
        return error->status;

    render->is_published = true;
    return VG_OK;
}
