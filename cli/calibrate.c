/* `vergence calibrate`: measures rated clips, and compares their comfort scores with viewers' ratings. */
#include "api/json/json.h"
#include "api/options/pipeline.h"
#include "api/options/viewing.h"
#include "cli/calibrate_result.h"
#include "cli/shared/arguments.h"
#include "cli/shared/command.h"
#include "cli/shared/output.h"
#include "cli/shared/terminal.h"
#include "cli/shared/text_file.h"
#include "core/calibrate/plot.h"
#include "core/judge/verdict/summary.h"
#include "core/measure/pipeline/range.h"

#include <limits.h>
#include <string.h>

#define DEFAULT_PLOT "calibration.svg"

enum { MAX_TABLE_MEGABYTES = 16, ROW_LABEL_SIZE = 256 };

static const struct vg_flag flags[] = {
    { "json", NULL, "print the result and every clip's zones as JSON" },
    { "plot", "FILE", "where the scatter plot goes (default: " DEFAULT_PLOT ")" },
    { "train", "N", "how many scenes each split trains on (default: two thirds)" },
    { "threads", "N", "how many cores to use (default: all)" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence calibrate [OPTION]... RATINGS.csv\n"
             "Fits k to viewers' ratings, and tells how well the score then predicts them on other scenes.\n"
             "The table has the columns clip (or left and right), scene and mos. Paths start from its folder.",
    .scopes = VG_SCOPE_MEASURE | VG_SCOPE_JUDGE,
    .flags = flags,
};

struct calibrate_command {
    struct vg_arguments arguments;
    const char *table;
    struct vg_viewing viewing;
    int threads, training_scenes;

    struct vg_ratings ratings;
    json_t *plans; /* by rating */
    int64_t frames_done, frames_total;
    struct vg_totals *totals;
    struct vg_progress progress;
};

/* `input` points into `paths`. */
struct rated_clip {
    char paths[2][PATH_MAX];
    struct vg_input input;
};

/* A relative path starts from the table's folder. */
static const char *resolve_path(char path[PATH_MAX], const char *table, const char *name)
{
    int folder_length = *name == '/' ? 0 : (int)(basename(table) - table);
    snprintf(path, PATH_MAX, "%.*s%s", folder_length, table, name);
    return path;
}

static void locate_clip(struct rated_clip *clip, const struct calibrate_command *command,
                        const struct vg_rating *rating)
{
    clip->input = vg_options_input(command->arguments.options);
    clip->input.name = rating->clip;

    const char *first = resolve_path(clip->paths[0], command->table, rating->clip);
    if (rating->right) {
        clip->input.left = first;
        clip->input.right = resolve_path(clip->paths[1], command->table, rating->right);
    } else {
        clip->input.clip = first;
    }
}

static const char *row_label(char label[ROW_LABEL_SIZE], const struct vg_rating *rating)
{
    snprintf(label, ROW_LABEL_SIZE, "row %d (%s)", rating->row, rating->clip);
    return label;
}

static enum vg_status fail_in_row(const struct vg_rating *rating, struct vg_error *error)
{
    char label[ROW_LABEL_SIZE];
    return vg_error_prefix(error, row_label(label, rating));
}

static void warn_in_row(const struct vg_rating *rating, const char *detail)
{
    char label[ROW_LABEL_SIZE];
    fputs("vergence: warning: ", stderr);
    vg_print_text(row_label(label, rating), stderr);
    fputs(": ", stderr);
    vg_print_text(detail, stderr);
    fputc('\n', stderr);
}

/* Every clip is probed before any is measured, so that a wrong path in the last row does not waste an hour. */
static enum vg_status probe_clip(struct calibrate_command *command, int index, struct vg_error *error)
{
    const struct vg_rating *rating = &command->ratings.list.items[index];
    struct rated_clip clip;
    locate_clip(&clip, command, rating);

    json_t *plan = json_null();
    if (rating->first_use == index && vg_clip_probe(&clip.input, NULL, NULL, &plan, error))
        return fail_in_row(rating, error);

    if (vg_input_is_vr180(json_object_get(plan, "input"))) {
        json_decref(plan);
        vg_error_set(error, VG_BAD_RATINGS, "the clip is VR180, and the score is fitted for a flat screen");
        return fail_in_row(rating, error);
    }

    const json_t *warnings = json_object_get(plan, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        warn_in_row(rating, vg_json_get_text(json_array_get(warnings, i), "detail"));

    command->frames_total += json_integer_value(json_object_get(plan, "count"));
    return json_array_append_new(command->plans, plan) ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status add_frame(void *context, const struct vg_record *record,
                                const struct vg_packed_pictures *pictures, struct vg_error *error)
{
    (void)pictures;
    (void)error;

    struct calibrate_command *command = context;
    vg_totals_add(command->totals, record);
    vg_progress_update(&command->progress, ++command->frames_done);
    return VG_OK;
}

static enum vg_status measure_clip(struct calibrate_command *command, int index, struct vg_error *error)
{
    struct vg_rating *rating = &command->ratings.list.items[index];
    if (rating->first_use != index) {
        rating->zones = command->ratings.list.items[rating->first_use].zones;
        return VG_OK;
    }

    struct rated_clip clip;
    locate_clip(&clip, command, rating);

    /* Viewers saw the clip with its own disparity adjustment. */
    const json_t *plan = json_array_get(command->plans, index);
    vg_totals_reset(command->totals);
    command->totals->viewing = vg_viewing_from_options(command->arguments.options, json_object_get(plan, "input"));

    struct vg_pipeline_params pipeline = vg_options_pipeline(command->arguments.options, add_frame, command);
    pipeline.threads = command->threads;
    if (vg_measure(&clip.input, plan, 0, pipeline, error))
        return fail_in_row(rating, error);

    struct vg_summary summary = vg_totals_summary(command->totals);
    if (summary.scored == 0) {
        vg_error_set(error, VG_BAD_RATINGS, "no frame can be measured; vergence analyze tells why");
        return fail_in_row(rating, error);
    }

    if (2 * summary.scored < summary.frames)
        warn_in_row(rating, "most of its frames cannot be measured, and its score is that of the rest");
    rating->zones = summary.zones;
    return VG_OK;
}

static enum vg_status measure_clips(struct calibrate_command *command, struct vg_error *error)
{
    command->plans = json_array();
    command->totals = vg_totals_new(&command->viewing);
    enum vg_status status = command->plans && command->totals ? VG_OK : vg_fail_memory(error);
    for (int i = 0; !status && i < command->ratings.list.count; i++)
        status = probe_clip(command, i, error);

    command->progress = vg_progress_start(command->frames_total);
    for (int i = 0; !status && i < command->ratings.list.count; i++)
        status = measure_clip(command, i, error);
    vg_progress_end(&command->progress);

    return status;
}

static enum vg_status read_inputs(struct calibrate_command *command, struct vg_error *error)
{
    const struct vg_arguments *arguments = &command->arguments;
    if (arguments->operand_count != 1)
        return vg_fail(error, VG_BAD_OPTION, "give one table of ratings, with the columns clip, scene and mos");

    command->table = arguments->operands[0];
    command->viewing = vg_viewing_from_options(arguments->options, NULL);
    if (vg_is_headset(&command->viewing))
        return vg_fail(error, VG_BAD_OPTION, "the score is fitted for a flat screen; give one, and not a headset");

    char *text;
    bool failed = vg_text_read(vg_location_from_path(command->table, NULL), MAX_TABLE_MEGABYTES, &text, error) ||
                  vg_ratings_parse(&command->ratings, text, error);
    free(text);
    if (failed)
        return vg_error_prefix(error, basename(command->table));

    int scenes = command->ratings.scenes.count;
    command->threads = vg_core_count();
    command->training_scenes = vg_training_scenes(scenes);
    if (vg_arguments_count(arguments, "threads", VG_MAX_THREADS, &command->threads, error))
        return error->status;
    return vg_arguments_count(arguments, "train", scenes - 1, &command->training_scenes, error);
}

static enum vg_status save_plot(const struct calibrate_command *command, const struct vg_calibration *calibration,
                                struct vg_error *error)
{
    const char *plot = vg_json_get_text(command->arguments.flags, "plot");
    const char *path = plot ? plot : DEFAULT_PLOT;
    FILE *file = fopen(path, "we");
    if (!file)
        return vg_fail_errno(error, "cannot write the plot to %s", path);

    vg_calibration_plot(&command->ratings, calibration, file);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return vg_fail_errno(error, "cannot write the plot to %s", path);

    if (!json_object_get(command->arguments.flags, "json"))
        printf("\nScatter plot: %s\n", path);
    return VG_OK;
}

/* The figures go out first, so that a plot that cannot be written does not lose them. */
static enum vg_status write_result(const struct calibrate_command *command, struct vg_error *error)
{
    struct vg_calibration calibration;
    if (vg_calibrate(&command->ratings, command->training_scenes, command->viewing.k, &calibration, error))
        return error->status;

    if (!json_object_get(command->arguments.flags, "json"))
        vg_calibration_print(&command->ratings, &calibration, &command->viewing, stdout);
    else if (vg_json_write_new(vg_calibration_json(&command->ratings, &calibration, &command->viewing), stdout, error))
        return error->status;

    return save_plot(command, &calibration, error) ? error->status : vg_output_flush(error);
}

int vg_command_calibrate(int argc, char **argv)
{
    struct calibrate_command command = { 0 };
    struct vg_error error;
    bool failed = vg_arguments_parse(&command.arguments, &syntax, argc, argv, &error) ||
                  read_inputs(&command, &error) || measure_clips(&command, &error) || write_result(&command, &error);

    free(command.totals);
    json_decref(command.plans);
    vg_ratings_free(&command.ratings);
    vg_arguments_free(&command.arguments);
    return failed ? vg_exit_with(&error) : VG_EXIT_PASS;
}
