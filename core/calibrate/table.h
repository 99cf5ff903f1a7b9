/* Reads CSV and other delimited text row by row, through libcsv. */
#pragma once

#include "core/util/status.h"

struct vg_table_row {
    int number;   /* from 1, counting empty rows */
    char **cells; /* unquoted and trimmed; valid only during the call to the visitor */
    int count;
};

typedef enum vg_status vg_row_visitor(void *context, const struct vg_table_row *row, struct vg_error *error);

/* Stops at the first visit that fails. */
enum vg_status vg_table_read(const char *text, char separator, vg_row_visitor *visit, void *context,
                             struct vg_error *error);
