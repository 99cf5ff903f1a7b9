#include "core/calibrate/table.h"

#include "core/util/list.h"

#include <csv.h>
#include <string.h>

struct table_reader {
    VG_LIST(char *) cells;
    int rows, last_terminator;
    vg_row_visitor *visit;
    void *context;
    enum vg_status status;
    struct vg_error *error;
};

/* The length in bytes of the white space character at `text`, or 0. Pasted text often has no-break spaces. */
static size_t space_length(const char *text)
{
    if (*text == ' ' || *text == '\t')
        return 1;
    return strncmp(text, "\u00a0", 2) == 0 ? 2 : 0;
}

static char *trimmed_copy(const char *text)
{
    while (space_length(text))
        text += space_length(text);

    size_t length = 0;
    for (size_t i = 0; text[i];) {
        size_t space = space_length(text + i);
        i += space ? space : 1;
        length = space ? length : i;
    }
    return strndup(text, length);
}

static void add_cell(void *text, size_t size, void *context)
{
    struct table_reader *reader = context;
    if (reader->status)
        return;

    char *cell = trimmed_copy(size ? text : "");
    if (!cell || !vg_list_add(&reader->cells, cell)) {
        free(cell);
        reader->status = vg_fail_memory(reader->error);
    }
}

static void clear_cells(struct table_reader *reader)
{
    while (reader->cells.count)
        free(reader->cells.items[--reader->cells.count]);
}

static void end_row(int terminator, void *context)
{
    struct table_reader *reader = context;
    bool rest_of_crlf = terminator == '\n' && reader->last_terminator == '\r' && reader->cells.count == 0;
    reader->last_terminator = terminator;

    if (!reader->status && !rest_of_crlf) {
        struct vg_table_row row = { ++reader->rows, reader->cells.items, reader->cells.count };
        reader->status = reader->visit(reader->context, &row, reader->error);
    }

    clear_cells(reader);
}

enum vg_status vg_table_read(const char *text, char separator, vg_row_visitor *visit, void *context,
                             struct vg_error *error)
{
    struct table_reader reader = { .visit = visit, .context = context, .error = error };
    struct csv_parser parser;
    if (csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL))
        return vg_fail_memory(error);

    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, 1 << 16);

    size_t size = strlen(text);
    if (csv_parse(&parser, text, size, add_cell, end_row, &reader) == size)
        csv_fini(&parser, add_cell, end_row, &reader);
    else
        reader.status = vg_fail_memory(error);

    csv_free(&parser);
    clear_cells(&reader);
    free(reader.cells.items);
    return reader.status;
}
