#include "core/verify/model/obj.h"

#include "core/util/arithmetic.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\f\v"
#define MAX_COORDINATE 1e12

struct obj_parser {
    struct vg_model *model;
    struct vg_error *error;
    char *rest; /* of the statement */
    int line;   /* where the statement starts */

    /* A vertex may be used before it is defined, so references and circles are checked at the end. */
    int max_reference, max_reference_line;
    VG_LIST(int) circle_lines;
};

#define fail_at_line(parser, format, ...)                                                                              \
    vg_fail((parser)->error, VG_BAD_MODEL, "line %d: " format, (parser)->line, __VA_ARGS__)

/* Returns NULL at the end of the statement, or at a comment. */
static char *next_word(struct obj_parser *parser)
{
    char *word = strtok_r(NULL, BLANKS, &parser->rest);
    return word && *word != '#' ? word : NULL;
}

/* A weight or a colour may follow the coordinates. */
static enum vg_status parse_vertex(struct obj_parser *parser)
{
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        char *word = next_word(parser);
        if (!word)
            return fail_at_line(parser, "a vertex needs 3 coordinates, and this one has %d", i);
        char *end;
        xyz[i] = strtod(word, &end);
        if ((*end && *end != '#') || !(fabs(xyz[i]) <= MAX_COORDINATE))
            return fail_at_line(parser, "\"%.40s\" is not a coordinate; write a number such as -1.25, within 1e12",
                                word);
    }

    if (parser->model->vertices.count == VG_MAX_VERTICES)
        return fail_at_line(parser, "a model may have %d vertices; export a simpler one", VG_MAX_VERTICES);
    if (!vg_list_add(&parser->model->vertices, (struct vg_vec){ xyz[0], xyz[1], xyz[2] }))
        return vg_fail_memory(parser->error);
    return VG_OK;
}

/* Accepts v, v/vt, v//vn or v/vt/vn. A negative number counts back from the latest vertex. */
static enum vg_status parse_reference(struct obj_parser *parser, const char *word, int *vertex)
{
    char *end;
    long number = strtol(word, &end, 10);
    if (end == word || (*end && *end != '/' && *end != '#') || number == 0 || number > VG_MAX_VERTICES)
        return fail_at_line(parser, "\"%.40s\" is not a vertex's number; they count from 1", word);

    int count = parser->model->vertices.count;
    if (number < -count)
        return fail_at_line(parser, "vertex %ld does not exist: only %d come before this line", number, count);

    *vertex = (int)(number < 0 ? count + number : number - 1);
    if (*vertex >= parser->max_reference) {
        parser->max_reference = *vertex + 1;
        parser->max_reference_line = parser->line;
    }
    return VG_OK;
}

/* Appends the statement's vertices to the model's corners. */
static enum vg_status parse_corners(struct obj_parser *parser, const char *what, int min_count, struct vg_face *range)
{
    struct vg_model *model = parser->model;
    *range = (struct vg_face){ .first = model->corners.count };
    for (const char *word; (word = next_word(parser)); range->count++) {
        int vertex;
        if (parse_reference(parser, word, &vertex))
            return VG_BAD_MODEL;
        if (model->corners.count == VG_MAX_CORNERS)
            return fail_at_line(parser, "a model's faces and lines may have %d corners in all; export a simpler one",
                                VG_MAX_CORNERS);
        if (!vg_list_add(&model->corners, vertex))
            return vg_fail_memory(parser->error);
    }

    if (range->count < min_count)
        return fail_at_line(parser, "%s needs %d vertices, and this one has %d", what, min_count, range->count);
    return VG_OK;
}

static enum vg_status parse_face(struct obj_parser *parser)
{
    struct vg_face face;
    if (parse_corners(parser, "a face", 3, &face))
        return parser->error->status;
    if (face.count > VG_MAX_FACE_CORNERS)
        return fail_at_line(parser, "a face may have %d corners; triangulate it", VG_MAX_FACE_CORNERS);
    return vg_list_add(&parser->model->faces, face) ? VG_OK : vg_fail_memory(parser->error);
}

static enum vg_status parse_line(struct obj_parser *parser)
{
    struct vg_face range;
    if (parse_corners(parser, "a line", 2, &range))
        return parser->error->status;

    const int *corners = parser->model->corners.items + range.first;
    for (int i = 1; i < range.count; i++)
        if (!vg_list_add(&parser->model->edges, (struct vg_model_edge){ .ends = { corners[i - 1], corners[i] } }))
            return vg_fail_memory(parser->error);
    return VG_OK;
}

/* "#vg ...", which other programs read as a comment. */
static enum vg_status parse_extension(struct obj_parser *parser)
{
    const char *word = next_word(parser);
    if (!word || strcasecmp(word, "circle") != 0)
        return fail_at_line(parser, "\"#vg %.40s\" is unknown; write \"#vg circle A B C\"", word ? word : "");

    struct vg_face range;
    if (parse_corners(parser, "a circle", 3, &range))
        return parser->error->status;
    if (range.count != 3)
        return fail_at_line(parser, "a circle is given by 3 vertices on it, and this one has %d", range.count);

    const int *corners = parser->model->corners.items + range.first;
    struct vg_circle circle = { .vertices = { corners[0], corners[1], corners[2] }, .vertex_count = 3 };
    if (!vg_list_add(&parser->model->circles, circle) || !vg_list_add(&parser->circle_lines, parser->line))
        return vg_fail_memory(parser->error);
    return VG_OK;
}

static enum vg_status reject_free_form(struct obj_parser *parser)
{
    return fail_at_line(parser, "%s", "free-form curves and surfaces are not read; export them as polygons or lines");
}

static const struct {
    const char *keyword;
    enum vg_status (*parse)(struct obj_parser *parser);
} statements[] = {
    { "v", parse_vertex },      { "f", parse_face },          { "l", parse_line },          { "fo", parse_face },
    { "#vg", parse_extension }, { "curv", reject_free_form }, { "surf", reject_free_form },
};

/* These say nothing about where an edge is. */
static const char *const ignored[] = {
    "vt",    "vn",     "g",        "o",        "s",   "usemtl", "mtllib", "p",     "vp",         "vc",        "mg",
    "lod",   "bevel",  "c_interp", "d_interp", "deg", "usemap", "maplib", "ctech", "shadow_obj", "trace_obj", "stech",
    "curv2", "cstype", "bmat",     "step",     "end", "parm",   "trim",   "hole",  "scrv",       "sp",        "con",
};

static enum vg_status parse_statement(struct obj_parser *parser, char *statement)
{
    const char *keyword = strtok_r(statement, BLANKS, &parser->rest);
    if (!keyword)
        return VG_OK;

    for (size_t i = 0; i < VG_COUNT(statements); i++)
        if (strcasecmp(keyword, statements[i].keyword) == 0)
            return statements[i].parse(parser);
    for (size_t i = 0; i < VG_COUNT(ignored); i++)
        if (strcasecmp(keyword, ignored[i]) == 0)
            return VG_OK;

    if (*keyword == '#')
        return VG_OK;
    return fail_at_line(parser, "\"%.40s\" is not a statement of Wavefront OBJ; export the model as OBJ", keyword);
}

/* Terminates the statement at `text`, and returns the next one or NULL. A backslash continues a statement on the next
 * line. In a comment or a name it is more likely to end a Windows path, so only geometry statements may continue. */
static char *split_statement(char *text, int *lines)
{
    bool may_continue = strchr("vflcsp", text[strspn(text, BLANKS)]);
    for (char *end = text;;) {
        end += strcspn(end, "\r\n");
        if (!*end)
            return NULL;
        int newline_length = end[0] == '\r' && end[1] == '\n' ? 2 : 1;
        ++*lines;
        if (!may_continue || end == text || end[-1] != '\\') {
            *end = '\0';
            return end + newline_length;
        }
        memset(end - 1, ' ', newline_length + 1);
    }
}

static enum vg_status resolve_references(struct obj_parser *parser)
{
    struct vg_model *model = parser->model;
    parser->line = parser->max_reference_line;
    if (parser->max_reference > model->vertices.count)
        return fail_at_line(parser, "vertex %d does not exist: the model has %d", parser->max_reference,
                            model->vertices.count);

    for (int i = 0; i < parser->circle_lines.count; i++) {
        parser->line = parser->circle_lines.items[i];
        if (!vg_circle_fit(&model->circles.items[i], model->vertices.items))
            return fail_at_line(parser, "%s",
                                "these vertices lie on a line; give three that are spread round the circle");
    }
    return VG_OK;
}

enum vg_status vg_obj_parse(struct vg_model *model, char *text, struct vg_error *error)
{
    struct obj_parser parser = { .model = model, .error = error };
    enum vg_status status = VG_OK;
    for (int next_line = 1; text && !status;) {
        char *statement = text;
        parser.line = next_line;
        text = split_statement(statement, &next_line);
        status = parse_statement(&parser, statement);
    }

    if (!status)
        status = resolve_references(&parser);
    free(parser.circle_lines.items);
    return status;
}
