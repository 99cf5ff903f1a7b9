#include "core/calibrate/ratings.h"

#include "core/calibrate/table.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

enum rating_column { CLIP, LEFT, RIGHT, SCENE, MOS, COLUMNS };

/* The accepted headings of each column, in order of preference. */
static const char *const headings[COLUMNS][8] = {
    [CLIP] = { "clip", "path", "file", "filename", "video" },
    [LEFT] = { "left", "lefteye" },
    [RIGHT] = { "right", "righteye" },
    [SCENE] = { "scene" },
    [MOS] = { "mos", "meanopinionscore", "rating", "score" },
};

struct ratings_parser {
    struct vg_ratings *ratings;
    int columns[COLUMNS]; /* or -1 */
    int width;            /* of the header; 0 until it is found */
};

#define fail_in_row(error, row, format, ...)                                                                           \
    vg_fail(error, VG_BAD_RATINGS, "row %d: " format, (row)->number, __VA_ARGS__)

/* Compares only letters and digits, and stops at a bracket: "Mean opinion score (1-5)" is "meanopinionscore". */
static bool is_heading(const char *cell, const char *heading)
{
    for (; *cell && *cell != '(' && *cell != '['; cell++)
        if (isalnum((unsigned char)*cell) && tolower((unsigned char)*cell) != *heading++)
            return false;
    return !*heading;
}

/* Returns the column's index or -1. Sets `repeated` if two columns have its heading. */
static int find_column(const struct vg_table_row *row, enum rating_column column, const char **repeated)
{
    int found = -1;
    for (const char *const *heading = headings[column]; *heading && found < 0; heading++) {
        for (int i = 0; i < row->count; i++) {
            if (!is_heading(row->cells[i], *heading))
                continue;
            if (found >= 0)
                *repeated = row->cells[i];
            found = i;
        }
    }
    return found;
}

static char *cell_of(const struct ratings_parser *parser, const struct vg_table_row *row, enum rating_column column)
{
    int index = parser->columns[column];
    return index >= 0 && index < row->count ? row->cells[index] : "";
}

/* No rating scale needs a thousands separator, so a comma is a decimal point. */
static bool read_number(const char *cell, double *number)
{
    char text[64];
    if (snprintf(text, sizeof text, "%s", cell) >= (int)sizeof text)
        return false;

    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';

    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && fabs(*number) < 1e9;
}

static size_t length_without_full_stop(const char *name)
{
    size_t length = strlen(name);
    return length - (length > 1 && name[length - 1] == '.');
}

/* Ignores letter case, a final full stop, and Unicode normalisation. Invalid UTF-8 is compared byte by byte. */
static bool same_scene(const char *a, const char *b)
{
    const uint8_t *left = (const uint8_t *)a;
    const uint8_t *right = (const uint8_t *)b;

    int order;
    if (u8_check(left, strlen(a)) || u8_check(right, strlen(b)) ||
        u8_casecmp(left, length_without_full_stop(a), right, length_without_full_stop(b), NULL, UNINORM_NFKC, &order) !=
            0)
        order = strcmp(a, b);
    return order == 0;
}

/* Finds or adds a scene, and returns its index, or -1 when out of memory. */
static int intern_scene(struct vg_ratings *ratings, const char *name)
{
    for (int i = 0; i < ratings->scenes.count; i++)
        if (same_scene(ratings->scenes.items[i], name))
            return i;

    char *copy = strdup(name);
    if (copy && vg_list_add(&ratings->scenes, copy))
        return ratings->scenes.count - 1;

    free(copy);
    return -1;
}

static bool same_clip(const struct vg_rating *a, const struct vg_rating *b)
{
    return strcmp(a->clip, b->clip) == 0 && strcmp(a->right ? a->right : "", b->right ? b->right : "") == 0;
}

static enum vg_status add_rating(struct vg_ratings *ratings, const struct vg_table_row *row, const char *clip,
                                 const char *right, const char *scene, double mos, struct vg_error *error)
{
    if (ratings->list.count == VG_MAX_RATINGS)
        return fail_in_row(error, row, "a table may rate %d clips", VG_MAX_RATINGS);
    if (!vg_list_add(&ratings->list, (struct vg_rating){ .mos = mos, .row = row->number }))
        return vg_fail_memory(error);

    struct vg_rating *rating = &ratings->list.items[ratings->list.count - 1];
    rating->clip = strdup(clip);
    rating->right = right ? strdup(right) : NULL;
    rating->scene = intern_scene(ratings, scene);
    if (!rating->clip || (right && !rating->right) || rating->scene < 0)
        return vg_fail_memory(error);
    if (ratings->scenes.count > VG_MAX_SCENES)
        return fail_in_row(error, row, "a table may have %d scenes", VG_MAX_SCENES);

    while (!same_clip(&ratings->list.items[rating->first_use], rating))
        rating->first_use++;
    const struct vg_rating *first = &ratings->list.items[rating->first_use];
    if (first->scene != rating->scene)
        return fail_in_row(error, row,
                           "row %d puts %.200s in another scene; a clip must not be both trained and tested on",
                           first->row, clip);
    return VG_OK;
}

static enum vg_status read_rating(const struct ratings_parser *parser, const struct vg_table_row *row,
                                  struct vg_error *error)
{
    const char *right = cell_of(parser, row, RIGHT);
    const char *left = cell_of(parser, row, LEFT);
    bool has_eyes = *left && *right;
    const char *clip = has_eyes ? left : cell_of(parser, row, CLIP);
    const char *scene = cell_of(parser, row, SCENE);
    const char *rating = cell_of(parser, row, MOS);
    if (!*clip && !*left && !*right && !*scene && !*rating)
        return VG_OK;

    for (int i = parser->width; i < row->count; i++)
        if (*row->cells[i])
            return fail_in_row(error, row,
                               "\"%.40s\" is under no heading; put quotes round a cell that has the separator "
                               "in it, such as \"3,5\"",
                               row->cells[i]);
    if (!*clip || !*scene)
        return fail_in_row(error, row, "it names no %s; fill that in, or remove the row", *clip ? "scene" : "clip");

    double mos;
    if (!read_number(rating, &mos))
        return fail_in_row(error, row, "the rating \"%.40s\" is not a number; correct it, or remove the row", rating);
    return add_rating(parser->ratings, row, clip, has_eyes ? right : NULL, scene, mos, error);
}

/* Any row may be a header: the rows above the first are titles and notes, and concatenated tables repeat it. */
static enum vg_status read_row(void *context, const struct vg_table_row *row, struct vg_error *error)
{
    struct ratings_parser *parser = context;
    int columns[COLUMNS];
    const char *repeated = NULL;
    for (enum rating_column column = 0; column < COLUMNS; column++)
        columns[column] = find_column(row, column, &repeated);

    bool has_eyes = columns[LEFT] >= 0 && columns[RIGHT] >= 0;
    bool is_header = (columns[CLIP] >= 0 || has_eyes) && columns[SCENE] >= 0 && columns[MOS] >= 0;
    if (!is_header)
        return parser->width ? read_rating(parser, row, error) : VG_OK;
    if (repeated)
        return fail_in_row(error, row, "two columns are headed \"%.40s\"; rename the one that is not meant", repeated);

    memcpy(parser->columns, columns, sizeof columns);
    parser->width = row->count;
    return VG_OK;
}

double vg_ratings_range(const struct vg_ratings *ratings)
{
    double min = INFINITY;
    double max = -INFINITY;
    for (int i = 0; i < ratings->list.count; i++) {
        min = fmin(min, ratings->list.items[i].mos);
        max = fmax(max, ratings->list.items[i].mos);
    }
    return max - min;
}

enum vg_status vg_ratings_parse(struct vg_ratings *ratings, const char *text, struct vg_error *error)
{
    /* Try each separator until one yields a header. */
    struct ratings_parser parser = { .ratings = ratings };
    for (const char *separator = ",;\t|"; *separator && !parser.width; separator++)
        if (vg_table_read(text, *separator, read_row, &parser, error))
            return error->status;

    if (!parser.width)
        return vg_fail(error, VG_BAD_RATINGS,
                       "no row is a header; head the columns clip (or left and right), scene and mos, and save as CSV");
    if (ratings->scenes.count < VG_MIN_SCENES)
        return vg_fail(error, VG_BAD_RATINGS,
                       "too few scenes: it has %d, and fitting k on some to test it on others takes at least %d",
                       ratings->scenes.count, VG_MIN_SCENES);
    if (vg_ratings_range(ratings) == 0)
        return vg_fail(error, VG_BAD_RATINGS,
                       "every rating is %g, and nothing correlates with a constant; check the mos column",
                       ratings->list.items[0].mos);
    return VG_OK;
}

void vg_ratings_free(struct vg_ratings *ratings)
{
    for (int i = 0; i < ratings->list.count; i++) {
        free(ratings->list.items[i].clip);
        free(ratings->list.items[i].right);
    }

    for (int i = 0; i < ratings->scenes.count; i++)
        free(ratings->scenes.items[i]);
    free(ratings->list.items);
    free(ratings->scenes.items);
    *ratings = (struct vg_ratings){ 0 };
}
